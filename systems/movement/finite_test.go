package movement_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

func TestANumberThatIsNotFiniteIsAnErrorThatNamesItsField(t *testing.T) {
	for name, field := range map[string]func(*ecs.Entry) *float64{
		"Camera.Yaw":       func(e *ecs.Entry) *float64 { return &c.Camera.Get(e).Yaw },
		"Camera.Pitch":     func(e *ecs.Entry) *float64 { return &c.Camera.Get(e).Pitch },
		"Camera.Roll":      func(e *ecs.Entry) *float64 { return &c.Camera.Get(e).Roll },
		"Camera.Height":    func(e *ecs.Entry) *float64 { return &c.Camera.Get(e).Height },
		"Walker.Speed":     func(e *ecs.Entry) *float64 { return &c.Walker.Get(e).Speed },
		"Walker.RunSpeed":  func(e *ecs.Entry) *float64 { return &c.Walker.Get(e).RunSpeed },
		"Walker.TurnSpeed": func(e *ecs.Entry) *float64 { return &c.Walker.Get(e).TurnSpeed },
	} {
		for _, value := range []float64{math.NaN(), math.Inf(-1)} {
			g := playtest.New(t, playtest.World("POLYGON 4\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9"))
			*field(g.Player()) = value
			want := fmt.Sprintf("%s: its %s is %v", c.Describe(g.Player()), name, value)
			if err := g.Step(engine.TickLength); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}
