package cli

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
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

// playFlags are taken by the commands that play the game.
//
//nolint:lll // a struct tag cannot be split
type playFlags struct {
	Load  string `placeholder:"FILE" help:"Start from a saved game. The world is its first level, and the save says which level it is in."`
	Debug bool   `help:"Turn on a game's keys for flying, blending, filtering, wireframe and frozen culling."`
}

// pictureFlags are taken by every command that draws.
//
//nolint:lll // a struct tag cannot be split
type pictureFlags struct {
	Size   size     `placeholder:"WxH" help:"The picture's size (default 1280x720; bench: 640x360)."`
	FOV    *float64 `name:"fov" placeholder:"DEGREES" help:"The vertical field of view (default 60)."`
	Filter *string  `enum:"nearest,linear,trilinear,anisotropic" placeholder:"KIND" help:"Texture filtering: ${enum} (default: what suits the driver)."`
	Lamp   bool     `help:"Carry a light, to see the shape of a model that has none."`
	MSAA   *int     `name:"msaa" placeholder:"N" help:"Samples for each pixel; 0 is off (default 4, or 0 on a software rasteriser)."`
	Cull   *string  `enum:"none,frustum,all" placeholder:"KIND" help:"What to leave undrawn: ${enum} (default all). The picture is the same."`
}

// Validate is called by the parser.
func (f *pictureFlags) Validate() error {
	const minFOV, maxFOV = 1, 170
	if f.FOV != nil && !(*f.FOV >= minFOV && *f.FOV <= maxFOV) { // written so as to refuse NaN
		return fmt.Errorf("--fov must be from %d to %d degrees, not %g", minFOV, maxFOV, *f.FOV)
	}
	if f.MSAA != nil && *f.MSAA < 0 {
		return fmt.Errorf("--msaa must be 0 or more, not %d", *f.MSAA)
	}
	return nil
}

// flagsPlugin adds the start-up system "cli.flags". It comes last, so that the flags
// win over whatever the game and the player's settings chose.
type flagsPlugin struct{ *launch }

func (flagsPlugin) Name() string { return "cli.flags" }

func (p flagsPlugin) Build(app *engine.App) error {
	if p.play.Debug {
		c.Controls.Get(app.World).Debug = true
	}
	app.Add(engine.System{Name: "cli.flags", Stage: engine.Startup, Run: p.apply})
	return nil
}

func (p flagsPlugin) apply(app *engine.App) error {
	if p.world.NoBob {
		for e := range c.Player.Iter(app.World) {
			if e.HasComponent(c.WalkBob) {
				c.WalkBob.Get(e).Height = 0
			}
		}
	}
	if p.picture == nil {
		return nil
	}
	graphics := c.Graphics.Get(app.World)
	filter := p.filter
	if p.world.Classic {
		filter = c.Nearest
	}
	if filter != c.BestFilter {
		graphics.Filter = filter
		graphics.Samples = 1
	}
	p.picture.applyToGraphics(graphics)
	p.picture.applyToCameras(app.World)
	return nil
}

var (
	cullModes = map[string]render.CullMode{
		"none": render.CullNone, "frustum": render.CullFrustum, "all": render.CullAll,
	}
	filters = map[string]c.Filter{
		"nearest": c.Nearest, "linear": c.Linear, "trilinear": c.Trilinear, "anisotropic": c.Anisotropic,
	}
)

func (f *pictureFlags) applyToGraphics(graphics *c.GraphicsData) {
	if f.Cull != nil {
		graphics.Cull = cullModes[*f.Cull]
	}
	if f.Filter != nil {
		graphics.Filter = filters[*f.Filter]
	}
	if f.MSAA != nil {
		graphics.Samples = max(1, *f.MSAA)
	}
}

func (f *pictureFlags) applyToCameras(w ecs.World) {
	const lampHeight, lampRange = 0.85, 24 // in eye heights
	eye := c.Level.Get(w).Eye
	lamp := c.LightData{At: mgl64.Vec3{0, lampHeight * eye, 0}, Color: mesh.White, Intensity: 1, Range: lampRange * eye}
	for e := range c.Camera.Iter(w) {
		if f.Lamp {
			c.Light.SetValue(e, lamp)
		}
		if f.FOV != nil {
			c.Camera.Get(e).FOV = *f.FOV
		}
	}
}

type size image.Point

func (s *size) UnmarshalText(value []byte) error {
	const maxSide = 16384
	w, h, _ := strings.Cut(strings.ToLower(string(value)), "x")
	s.X, _ = strconv.Atoi(w) // what is no number is 0, and refused below
	s.Y, _ = strconv.Atoi(h)
	if min(s.X, s.Y) < 1 || max(s.X, s.Y) > maxSide {
		return fmt.Errorf("%q should be like 640x480, each side from 1 to %d", value, maxSide)
	}
	return nil
}

type pose script.Pose

func (p *pose) UnmarshalText(value []byte) error {
	parsed, err := script.ParsePose(string(value))
	*p = pose(parsed)
	return err
}
