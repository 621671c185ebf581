package level

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/mesh"
)

// The light of a glTF world that has none of its own. The ambient is strong, since it is all that a closed room gets.
var (
	defaultAmbient = mesh.RGB{0.64, 0.66, 0.7}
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
	environment.Sun = new(defaultSun)
	if environment.Sky == nil {
		environment.Sky = new(defaultSky)
	}
}
