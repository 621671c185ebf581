package cli

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/internal/safefile"
)

//nolint:lll // a struct tag cannot be split
type shotCommand struct {
	worldFlags
	playFlags
	pictureFlags
	clipFlags
	Output string `short:"o" required:"" placeholder:"FILE" help:"A .png or .jpg or, with --path, a folder for 0000.png, 0001.png, ..."`
	Pose   *pose  `xor:"view" placeholder:"\"X Y Z YAW PITCH\"" help:"Where the eye is. By default it is the player's."`
	Path   string `xor:"view" placeholder:"FILE" help:"A file with one pose on each line."`
	Input  string `placeholder:"FILE" help:"An input script to play first."`
}

func (t *shotCommand) Run(s *session) error {
	l := &launch{world: t.worldFlags, play: t.playFlags, picture: &t.pictureFlags, inputFile: t.Input, pathFile: t.Path}
	if t.Output == "" {
		return usageError{errors.New("--output needs a name")}
	}
	if err := t.check(); err != nil {
		return err
	}
	if t.Path != "" {
		return t.shootPath(s, l)
	}
	encode, err := encoderFor(t.Output)
	if err != nil {
		return err
	}
	l.outputs = oneOutput(pictureKind, t.Output)
	return s.with(l, func(app *engine.App) error {
		if err := t.prepare(app, l); err != nil {
			return err
		}
		if t.Pose != nil {
			camera.Hold(app.World, script.Pose(*t.Pose))
		}
		return shoot(app, t.Output, encode)
	})
}

func (t *shotCommand) shootPath(s *session, l *launch) error {
	poses, err := s.loadPath(t.Path)
	if err != nil {
		return err
	}
	if err := checkFolder(t.Output); err != nil {
		return err
	}
	names := make([]string, len(poses))
	for i := range names {
		names[i] = inFolder(t.Output, fmt.Sprintf("%04d.png", i))
	}
	if exists(t.Output) {
		l.outputs = outputs{pictureKind, names}
	}
	return s.with(l, func(app *engine.App) error {
		if err := t.prepare(app, l); err != nil {
			return err
		}
		if err := os.MkdirAll(t.Output, 0o777); err != nil {
			return err
		}
		for i, name := range names {
			camera.Hold(app.World, poses[i])
			if err := shoot(app, name, encodePNG); err != nil {
				return err
			}
		}
		return nil
	})
}

// prepare plays the input script, and then poses the models.
func (t *shotCommand) prepare(app *engine.App, l *launch) error {
	if err := playUnseen(app, l.script.Ticks()); err != nil {
		return err
	}
	return t.pose(app.World)
}

func (s *session) loadPath(name string) ([]script.Pose, error) {
	poses, problems := script.LoadPath(text.Disk, name)
	return poses, s.warn(problems)
}

// playUnseen runs ticks with nothing to draw on.
func playUnseen(app *engine.App, ticks int) error {
	display := c.Display.Get(app.World)
	size := display.Size
	defer func() { display.Size = size }()
	display.Size = image.Point{}
	for range ticks {
		if err := app.Step(engine.TickLength); err != nil {
			return err
		}
	}
	return nil
}

func shoot(app *engine.App, name string, encode encoder) error {
	c.Graphics.Get(app.World).Settle = true
	if err := app.Step(0); err != nil {
		return err
	}
	picture, err := c.Frame.Get(app.World).Screenshot()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := encode(&encoded, picture); err != nil {
		return err
	}
	return safefile.Write(name, encoded.Bytes())
}

type encoder func(io.Writer, image.Image) error

// encoderFor picks the format that a name asks for. With no extension, as in /dev/stdout, it is PNG.
func encoderFor(name string) (encoder, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png", "":
		return encodePNG, nil
	case ".jpg", ".jpeg":
		return encodeJPEG, nil
	}
	return nil, usageError{fmt.Errorf("cannot write %s: a picture's name ends in .png, .jpg or .jpeg", name)}
}

func encodePNG(w io.Writer, picture image.Image) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}

func encodeJPEG(w io.Writer, picture image.Image) error {
	const quality = 92
	return jpeg.Encode(w, picture, &jpeg.Options{Quality: quality})
}
