//go:build cgo

package render

import (
	"errors"
	"image"

	"github.com/warren/warren/engine/internal/gpu"
)

// screen is where a frame is drawn before it is shown or read.
type screen struct {
	device   *gpu.Device
	picture  *gpu.Target // one sample a pixel
	canvas   *gpu.Target // the picture itself, or an antialiased target that is merged into it
	samples  int
	onWindow *gpu.Target
}

// prepare binds a canvas of the size, making one if need be.
func (s *screen) prepare(size image.Point, samples int) error {
	if s.canvas == nil || s.canvas.Size != size || s.samples != samples {
		if err := s.resize(size, samples); err != nil {
			return err
		}
	}
	s.canvas.Bind()
	return nil
}

func (s *screen) resize(size image.Point, samples int) (err error) {
	if s.canvas != s.picture {
		s.canvas.Delete()
	}
	s.picture.Delete()
	s.samples = samples
	s.onWindow = s.device.Window(size)
	s.picture, err = s.device.NewTarget(gpu.TargetDesc{Size: size})
	s.canvas = s.picture
	if err == nil && samples > 1 {
		s.canvas, err = s.device.NewTarget(gpu.TargetDesc{Size: size, Samples: samples})
	}
	return err
}

// resolve leaves the picture finished and bound.
func (s *screen) resolve() {
	if s.canvas != s.picture {
		s.canvas.CopyTo(s.picture)
	}
}

// present copies the picture to the window.
func (s *screen) present() { s.picture.CopyTo(s.onWindow) }

func (s *screen) read() (*image.RGBA, error) {
	if s.picture == nil {
		return nil, errors.New("no frame has been drawn yet")
	}
	return s.picture.Read(), s.device.Err()
}
