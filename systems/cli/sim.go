package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/internal/registry"
	"github.com/warren/warren/systems/save"
)

type simCommand struct {
	worldFlags
	playFlags
	Input    string `placeholder:"FILE" help:"The input script. With none, no time passes."`
	Trace    bool   `help:"Print a line for every tick, and not only the last."`
	Save     string `placeholder:"FILE" help:"Save the game when the script ends."`
	Entities bool   `help:"Also print where every named entity is."`
}

func (*simCommand) Help() string {
	return `Each line of a script is a number of ticks, then what is held during them:

	30 forward run
	1 jump look=-90,5`
}

func (m *simCommand) Run(s *session) error {
	l := &launch{world: m.worldFlags, play: m.playFlags, inputFile: m.Input}
	if m.Save != "" {
		folder, _ := filepath.Split(m.Save)
		err := checkFolder(folder + ".")
		if !isEmptyFile(m.Save) {
			err = cmp.Or(err, save.Check(m.Save))
		}
		if err != nil {
			return err
		}
		if exists(folder + ".") { // if not, saving makes it
			l.outputs = oneOutput(saveKind, m.Save)
		}
	}
	return s.with(l, func(app *engine.App) error {
		out := bufio.NewWriter(s.out)
		err := errors.Join(m.play(out, app, l.script.Ticks()), out.Flush())
		if err != nil || m.Save == "" {
			return err
		}
		if isEmptyFile(m.Save) { // as from mktemp. A game would take it for a save that was cut off.
			_ = os.Remove(m.Save) // or else Write says what is wrong
		}
		return save.Write(app.World, m.Save)
	})
}

func isEmptyFile(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

func (m *simCommand) play(out io.Writer, app *engine.App, ticks int) error {
	if ticks == 0 {
		if err := app.Step(0); err != nil { // it places what start-up systems made
			return err
		}
		return m.printState(out, app)
	}
	for tick := 1; tick <= ticks; tick++ {
		if err := app.Step(engine.TickLength); err != nil {
			return err
		}
		if !m.Trace && tick < ticks {
			continue
		}
		if err := m.printState(out, app); err != nil {
			return err
		}
	}
	return nil
}

type simState struct {
	Tick     int                    `json:"tick"`
	Feet     mgl64.Vec3             `json:"feet"`
	Eye      mgl64.Vec3             `json:"eye"`
	Yaw      float64                `json:"yaw"`
	Pitch    float64                `json:"pitch"`
	Grounded bool                   `json:"grounded"`
	Level    *string                `json:"level,omitzero"`
	Entities map[string]entityState `json:"entities,omitzero"`
}

func (m *simCommand) printState(out io.Writer, app *engine.App) error {
	player, ok := c.Player.First(app.World)
	if !ok {
		return errors.New("the world has no player")
	}
	camera := c.Camera.Get(player)
	state := simState{
		Tick:     app.Clock.Tick,
		Feet:     c.Position(player),
		Eye:      c.Eye(player).Position(),
		Yaw:      camera.Yaw + 0, // adding 0 turns -0 into 0
		Pitch:    camera.Pitch + 0,
		Grounded: !player.HasComponent(c.Body) || c.Body.Get(player).Grounded,
	}
	isLevel := func(field registry.ReportField) bool { return field.Name == "level" }
	if !slices.ContainsFunc(*registry.Reports.Get(app.World), isLevel) { // a game's own field of that name wins
		state.Level = &c.Level.Get(app.World).Name
	}
	if m.Entities {
		state.Entities = namedEntities(app.World)
	}
	line, err := json.Marshal(state)
	if err != nil {
		return err
	}
	for _, field := range *registry.Reports.Get(app.World) {
		name, _ := json.Marshal(field.Name) // any string can be
		value, err := field.JSON()
		if err != nil {
			return fmt.Errorf("the field %s: %w", name, err)
		}
		unclosed := line[:len(line)-len("}")]
		line = fmt.Appendf(unclosed, ",%s:%s}", name, value)
	}
	_, err = out.Write(append(line, '\n'))
	return err
}
