package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
)

type simCommand struct {
	worldFlags
	playFlags
	Input string `required:"" placeholder:"FILE" help:"The input script."`
	Trace bool   `help:"Print a line for every tick, and not only the last."`
}

func (*simCommand) Help() string {
	return `Each line of a script is a number of ticks, then what is held during them:

	30 forward run
	1 jump look=-90,5`
}

func (m *simCommand) Run(s *session) error {
	l := &launch{world: m.worldFlags, play: m.playFlags, inputFile: m.Input}
	out := bufio.NewWriter(s.out)
	err := s.with(l, func(app *engine.App) error {
		for range l.script.Ticks() {
			if err := app.Step(engine.TickLength); err != nil {
				return err
			}
			if m.Trace {
				if err := printState(out, app); err != nil {
					return err
				}
			}
		}
		if m.Trace {
			return nil
		}
		return printState(out, app)
	})
	return errors.Join(err, out.Flush())
}

type playerState struct {
	Tick     int        `json:"tick"`
	Feet     mgl64.Vec3 `json:"feet"`
	Eye      mgl64.Vec3 `json:"eye"`
	Yaw      float64    `json:"yaw"`
	Pitch    float64    `json:"pitch"`
	Grounded bool       `json:"grounded"`
}

func printState(out io.Writer, app *engine.App) error {
	e, ok := c.Player.First(app.World)
	if !ok {
		return errors.New("the world has no player")
	}
	camera, grounded := c.Camera.Get(e), !e.HasComponent(c.Body) || c.Body.Get(e).Grounded
	line, err := json.Marshal(playerState{app.Clock.Tick, c.Position(e), c.Eye(e).Origin.Mgl(), camera.Yaw + 0, camera.Pitch + 0, grounded})
	if err != nil {
		return err
	}
	for _, field := range *c.Reports.Get(app.World) {
		name, _ := json.Marshal(field.Name) // any string can be
		value, err := field.JSON()
		if err != nil {
			return fmt.Errorf("the field %s: %w", name, err)
		}
		line = fmt.Appendf(line[:len(line)-1], ",%s:%s}", name, value)
	}
	_, err = out.Write(append(line, '\n'))
	return err
}
