package cli

import (
	"errors"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
)

type walkCommand struct {
	worldFlags
	playFlags
	pictureFlags
	Input  string `placeholder:"FILE" help:"An input script to watch first. You take over when it ends."`
	Record string `placeholder:"FILE" help:"Keep the input, as a script that sim and shot replay."`

	inGame bool // the program is a game, and not the warren tool
}

func (w *walkCommand) Help() string {
	const (
		keys = `WASD or the arrows move, the mouse and Page Up and Down look, ` +
			`Shift runs, Space jumps, C crouches and E uses.
F1 or F11 is full screen, F12 a screenshot, Tab frees the mouse and Esc quits.
`
		debugKeys = "V flies, F changes the texture filter, B blends, F4 freezes culling and F5 shows wireframe."
	)
	if w.inGame {
		return "Keys, unless the game or your settings change them: " + keys + "With --debug, " + debugKeys
	}
	return "Keys: " + keys + debugKeys
}

func (w *walkCommand) Run(s *session) error {
	w.Debug = w.Debug || !w.inGame
	l := &launch{
		world: w.worldFlags, play: w.playFlags, picture: &w.pictureFlags, window: true,
		inputFile: w.Input, outputs: oneOutput(scriptKind, w.Record),
	}
	record := &recording{path: w.Record}
	if w.Record != "" {
		l.record = record
	}
	err := s.with(l, func(app *engine.App) error {
		ctx, stop := interruptible()
		defer stop()
		if w.Record != "" {
			if err := app.Step(0); err != nil { // a game that cannot draw one frame has failed to start
				return err
			}
			if err := record.start(c.Controls.Get(app.World).Actions()); err != nil {
				return err
			}
		}
		return app.Run(ctx)
	})
	return errors.Join(err, record.close())
}
