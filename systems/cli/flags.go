package cli

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/mesh"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/script"
)

// worldFlags are taken by every command that reads a world.
type worldFlags struct {
	World   []string `arg:"" optional:"" help:"World files, or folders of them. They load into one world."`
	Texture string   `placeholder:"FILE" help:"The picture on triangles that name no material."`
	ZUp     bool     `name:"z-up" help:"Turn a model that was made with Z up upright."`
	Classic bool     `help:"Lesson 10 as taught: its speeds, bob, lens and filtering, with no collision."`
	NoBob   bool     `help:"Keep the eye steady while walking."`
}

// pictureFlags are taken by every command that draws.
type pictureFlags struct {
	Size   size     `placeholder:"WxH" help:"The picture's size (default 1280x720; bench: 640x360)."`
	FOV    *float64 `name:"fov" placeholder:"DEGREES" help:"The vertical field of view (default 60)."`
	Filter *string  `enum:"nearest,linear,trilinear,anisotropic" placeholder:"KIND" help:"Texture filtering: ${enum} (default: what suits the driver)."`
	Lamp   bool     `help:"Carry a light, to see the shape of a model that has none."`
	MSAA   *int     `name:"msaa" placeholder:"N" help:"Samples for each pixel; 0 is off (default 4, or 0 on a software rasteriser)."`
	Cull   string   `enum:"none,frustum,all" default:"all" placeholder:"KIND" help:"What to leave undrawn: ${enum} (default all). The picture is the same."`
}

func (f *pictureFlags) check() error {
	if f.FOV != nil && !(*f.FOV >= 1 && *f.FOV <= 170) {
		return usageError{fmt.Errorf("--fov must be from 1 to 170 degrees, not %g", *f.FOV)}
	}
	if f.MSAA != nil && *f.MSAA < 0 {
		return usageError{fmt.Errorf("--msaa must be 0 or more, not %d", *f.MSAA)}
	}
	return nil
}

// plugin applies the flags over whatever the game's own plugins chose.
func (f *pictureFlags) plugin(plain c.Filter) engine.Plugin {
	return engine.Func("flags", func(app *engine.App) error {
		app.Add(engine.System{Name: "flags", Stage: engine.Startup, Run: func(app *engine.App) error {
			graphics := c.Graphics.Get(app.World)
			graphics.Cull = map[string]cull.Mode{"frustum": cull.Frustum, "none": cull.None}[f.Cull]
			if plain != c.BestFilter {
				graphics.Filter, graphics.Samples = plain, 1
			}
			if f.Filter != nil {
				graphics.Filter = map[string]c.Filter{"nearest": c.Nearest, "linear": c.Linear, "trilinear": c.Trilinear, "anisotropic": c.Anisotropic}[*f.Filter]
			}
			if f.MSAA != nil {
				graphics.Samples = max(1, *f.MSAA)
			}
			for e := range c.Camera.Iter(app.World) {
				if eye := c.Level.Get(app.World).Eye; f.Lamp {
					c.Light.SetValue(e, c.LightData{At: mgl64.Vec3{0, 0.85 * eye, 0}, Color: mesh.White, Intensity: 1, Range: 24 * eye})
				}
				if f.FOV != nil {
					c.Camera.Get(e).FOV = *f.FOV
				}
			}
			return nil
		}})
		return nil
	})
}

type size image.Point

func (s *size) UnmarshalText(value []byte) error {
	const most = 16384
	w, h, _ := strings.Cut(strings.ToLower(string(value)), "x")
	s.X, _ = strconv.Atoi(w) // what is no number is 0, and refused below
	s.Y, _ = strconv.Atoi(h)
	if min(s.X, s.Y) < 1 || max(s.X, s.Y) > most {
		return fmt.Errorf("%q should be like 640x480, each side from 1 to %d", value, most)
	}
	return nil
}

type pose script.Pose

func (p *pose) UnmarshalText(value []byte) error {
	parsed, err := script.ParsePose(string(value))
	*p = pose(parsed)
	return err
}
