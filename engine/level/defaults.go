package level

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// The light of a glTF world that has none of its own. The ambient is strong, since it is all that a closed room gets.
var (
	defaultAmbient = mesh.RGB{0.64, 0.66, 0.7}
	defaultSlope   = mgl64.Vec3{0.22, 0.36, 0.1}
	defaultSky     = Sky{Color: mesh.RGB{0.36, 0.56, 0.85}, Horizon: mesh.RGB{0.8, 0.86, 0.92}}
	defaultSun     = Light{Sun: true, Toward: mgl64.Vec3{-0.36, -0.8, -0.48}, Color: mesh.RGB{1, 0.97, 0.91}, Intensity: 0.8}
)

// addGLTFDefaults gives a world whose first file is glTF a tone map and, if it has no light at all, daylight.
func addGLTFDefaults(environment *Environment, hasLights bool) {
	if environment.ToneMap == nil {
		environment.ToneMap = &ToneMap{}
	}
	if hasLights || environment.Ambient != nil {
		return
	}
	environment.Ambient = new(defaultAmbient)
	environment.AmbientSlope = new(defaultSlope)
	environment.Sun = new(defaultSun)
	if environment.Sky == nil {
		environment.Sky = new(defaultSky)
	}
}

// isLoneModel reports whether a world is a thing to look at, such as a character or a barrel, and no place to stand in.
func (l *Level) isLoneModel() bool {
	// The widths, in eye heights, of the largest prop and of the most that a character carries.
	const widestProp, widestGear = 1.5, 2.5
	rigid, hasRig := geom.NoBox(), false
	l.walk(func(_ *File, s *Sector, _ *Scope, world *geom.Affine) {
		switch {
		case s.Mesh == nil:
		case s.Mesh.Rig != nil:
			hasRig = true
		default:
			rigid = rigid.Union(world.Box(s.Mesh.Bounds()))
		}
	})
	if rigid.Empty() {
		return true
	}
	size := rigid.Max.Sub(rigid.Min)
	width := max(size.X, size.Z)
	if hasRig {
		return width <= widestGear*l.Eye
	}
	isFloor := size.Y < width/2
	return width <= widestProp*l.Eye && !isFloor
}

// startInFront returns a start from which all of a lone model is in view. A glTF model faces +Z.
func (l *Level) startInFront() *Start {
	const distancePerRadius, nearest = 2.2, 0.3 // for a view of 60 degrees; eye heights, which clears the body
	bounds := l.Summary().Bounds
	distance := max(distancePerRadius*bounds.Half().Len(), bounds.Half().Z+nearest*l.Eye)
	feet := bounds.Centre().Add(geom.Vec{Y: -l.Eye, Z: distance})
	return desc.NewStart(feet.Mgl(), 0, true, 0)
}
