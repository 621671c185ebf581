package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/engine/text"
	"github.com/warren/warren/systems/camera"
)

type shotCommand struct {
	worldFlags
	pictureFlags
	Output string `short:"o" required:"" placeholder:"FILE.png" help:"The picture or, with --path, a folder for 0000.png, 0001.png, ..."`
	Pose   *pose  `xor:"view" placeholder:"\"X Y Z YAW PITCH\"" help:"Where the eye is. By default it is the player's."`
	Path   string `xor:"view" placeholder:"FILE" help:"A file with one pose on each line."`
	Input  string `placeholder:"FILE" help:"An input script to play first."`
}

func (t *shotCommand) Run(s *session) error {
	input, err := s.script(t.Input)
	var poses []script.Pose
	if err == nil && t.Path != "" {
		poses, err = s.path(t.Path)
	}
	if err != nil {
		return err
	}
	return s.with(&launch{world: &t.worldFlags, picture: &t.pictureFlags, input: input}, func(app *engine.App) error {
		if err := playUnseen(app, input.Script.Ticks()); err != nil {
			return err
		}
		if t.Pose != nil {
			camera.Hold(app.World, script.Pose(*t.Pose))
		}
		if poses == nil {
			return shoot(app, t.Output)
		}
		err := os.MkdirAll(t.Output, 0o777)
		for i := 0; i < len(poses) && err == nil; i++ {
			camera.Hold(app.World, poses[i])
			err = shoot(app, filepath.Join(t.Output, fmt.Sprintf("%04d.png", i)))
		}
		return err
	})
}

func (s *session) path(name string) ([]script.Pose, error) {
	poses, problems := script.LoadPath(text.Disk, name)
	return poses, s.warn(problems)
}

// playUnseen runs ticks with nothing to draw on.
func playUnseen(app *engine.App, ticks int) (err error) {
	display := c.Display.Get(app.World)
	size := display.Size
	for display.Size = size.Mul(0); ticks > 0 && err == nil; ticks-- {
		err = app.Step(engine.TickLength)
	}
	display.Size = size
	return err
}

func shoot(app *engine.App, name string) error {
	if err := app.Step(0); err != nil {
		return err
	}
	picture, err := c.Frame.Get(app.World).Screenshot()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return errors.Join(err, os.WriteFile(name, encoded.Bytes(), 0o666))
}
