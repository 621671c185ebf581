package cli

import (
	"errors"
	"os"

	"github.com/warren/warren/engine"
)

type walkCommand struct {
	worldFlags
	pictureFlags
	Input  string `placeholder:"FILE" help:"An input script to watch first. You take over when it ends."`
	Record string `placeholder:"FILE" help:"Keep the input, as a script that sim and shot replay."`
}

func (*walkCommand) Help() string {
	return `Keys: WASD or the arrows move, the mouse and Page Up and Down look, Shift runs, Space jumps, C crouches, E uses, V flies.
F changes the texture filter, B blends, F4 freezes culling, F5 shows wireframe.
F1 or F11 is full screen, F12 a screenshot, Tab frees the mouse and Esc quits.`
}

func (w *walkCommand) Run(s *session) error {
	input, err := s.script(w.Input)
	if err != nil {
		return err
	}
	l := &launch{world: &w.worldFlags, picture: &w.pictureFlags, window: true, input: input}
	var recording lateFile
	if w.Record != "" {
		l.input.Record = &recording
	}
	err = s.with(l, func(app *engine.App) (err error) {
		if w.Record != "" {
			if recording.File, err = os.Create(w.Record); err != nil {
				return err
			}
		}
		ctx, stop := interruptible()
		defer stop()
		return app.Run(ctx)
	})
	if recording.File != nil {
		err = errors.Join(err, recording.Close())
	}
	return err
}

// lateFile is opened only once the game has started, so that a failed start
// leaves an earlier recording as it was.
type lateFile struct{ *os.File }
