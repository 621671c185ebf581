package quake

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// Quake's compilers bake light by formulas of their own. The factors in this
// file bring our falloff as near to them as it comes, judged by eye.

// color reads the first of the keys that has three numbers, which go up to 1 or up to 255.
func (e *mapEntity) color(keys ...string) mesh.RGB {
	for _, key := range keys {
		numbers := e.numbers(key)
		if len(numbers) < 3 {
			continue
		}
		brightest := slices.Max(numbers[:3])
		if brightest <= 0 {
			continue
		}
		scale := 1.0
		if brightest > 1 {
			scale = max(255, brightest)
		}
		return e.vec(key).Max(geom.Vec{}).Mul(1 / scale).Narrow()
	}
	return mesh.White
}

// The values of a light's delay key, which chooses its falloff. The default, 0, is linear.
const (
	falloffInverse        = 1
	falloffInverseSquare  = 2
	falloffNone           = 3
	falloffLocalMinlight  = 4
	falloffInverseSquare2 = 5
)

// light adds a light entity to the world.
func (v *converter) light(e *mapEntity) {
	const (
		defaultBrightness = 300
		defaultIntensity  = 2.4 // ours, for the default brightness

		// What the falloffs other than the linear one do to a light's reach and intensity.
		inverseReach           = 3
		inverseSquareReach     = 30
		inverseSquareIntensity = 1.2
		unlimitedReach         = 1000

		rangePerReach    = 1.15
		conePerAngle     = 1.3
		minDistanceScale = 0.1
	)
	brightness := e.number("light", defaultBrightness)
	if numbers := e.numbers("_light"); len(numbers) == 1 || len(numbers) == 4 { // Half-Life's: [r g b] brightness
		brightness = numbers[len(numbers)-1]
	}
	isTemplate := e.text("_surface") != "" // which the compiler copies over a texture
	if brightness <= 0 || isTemplate {
		return
	}

	reach := brightness // in Quake's units
	intensity := defaultIntensity * brightness / defaultBrightness
	switch e.number("delay", 0) {
	case falloffInverse:
		reach = inverseReach * brightness
	case falloffInverseSquare, falloffInverseSquare2:
		reach = inverseSquareReach * math.Sqrt(brightness)
		intensity *= inverseSquareIntensity
	case falloffNone, falloffLocalMinlight:
		reach = unlimitedReach
		intensity /= 2
	}
	const maxIntensity, maxReach = 5, 1200
	distanceScale := max(minDistanceScale, cmp.Or(e.number("wait", 0), 1))
	light := desc.Light{
		At:        e.origin().Mgl(),
		Color:     e.color("_color", "color", "_light"),
		Intensity: min(intensity, maxIntensity),
		Range:     min(rangePerReach*reach/distanceScale, maxReach) / quakeUnit,
		Sun:       e.number("_sun", 0) != 0 || e.class() == "light_environment",
	}

	const defaultCone, narrowestCone, defaultSunPitch = 40, 10, -60 // in degrees
	if direction := v.spotDirection(e); direction != (geom.Vec{}) {
		cone := cmp.Or(math.Abs(e.number("angle", 0)), defaultCone)
		light.Toward = direction.Mgl()
		light.Cone = max(narrowestCone, min(conePerAngle*cone, 360))
	} else if light.Sun {
		light.Toward = heading(e.yaw()+90, e.number("pitch", defaultSunPitch)).Mgl()
	}
	v.world.Lights = append(v.world.Lights, light)
}

// spotDirection returns where a light is aimed, or zero if it shines all round.
func (v *converter) spotDirection(e *mapEntity) geom.Vec {
	if target := v.named[e.text("target")]; target != nil {
		return target.origin().Sub(e.origin())
	}
	if e.text("mangle") == "" {
		return geom.Vec{}
	}
	mangle := e.vec("mangle")
	return heading(mangle.X, mangle.Y)
}

// readEnvironment sets the sun, the sky, the ambient light and the fog.
func (v *converter) readEnvironment(worldspawn *mapEntity) {
	const sunlightPerIntensity, maxSunIntensity = 150, 3
	if sunlight := worldspawn.number("_sunlight", 0); sunlight > 0 {
		straightDown := geom.Vec{Y: -90}
		mangle := cmp.Or(worldspawn.vec("_sunlight_mangle"), worldspawn.vec("_sun_mangle"), straightDown)
		v.world.Lights = append(v.world.Lights, desc.Light{
			Toward:    heading(mangle.X, mangle.Y).Mgl(),
			Color:     worldspawn.color("_sunlight_color", "_sun_color"),
			Intensity: min(sunlight/sunlightPerIntensity, maxSunIntensity),
			Sun:       true,
		})
	}
	if v.world.Lights != nil {
		v.Contents.Environment.Ambient = ambientOf(worldspawn)
	}
	v.Contents.Environment.Sky = v.sky
	v.Contents.Environment.Fog = fogOf(worldspawn)
}

// ambientOf stands in for the light that compilers bounce, and fill in from the sky.
func ambientOf(worldspawn *mapEntity) *mesh.RGB {
	const darkest, brightest = 0.58, 0.85
	const minlightScale, skylightScale = 300, 2000 // the values of each that would add 1 to the ambient light
	minlight := cmp.Or(worldspawn.number("_minlight", 0), worldspawn.number("_ambient", 0),
		worldspawn.number("light", 0))
	skylight := worldspawn.number("_sunlight2", 0)
	gray := float32(min(darkest+max(0, minlight)/minlightScale+max(0, skylight)/skylightScale, brightest))
	return &mesh.RGB{gray, gray, gray}
}

// fogOf reads a density and a color. It returns nil if there is no fog.
func fogOf(worldspawn *mapEntity) *desc.Fog {
	const thinnest, defaultGray = 1e-4, 0.3
	numbers := worldspawn.numbers("fog")
	if numbers == nil {
		numbers = append(worldspawn.numbers("fog_density"), worldspawn.numbers("fog_colour")...)
	}
	if len(numbers) == 0 || numbers[0] <= thinnest {
		return nil
	}
	density := numbers[0]
	color := mesh.RGB{defaultGray, defaultGray, defaultGray}
	for i, part := range numbers[1:min(len(numbers), 4)] {
		color[i] = float32(max(0, min(part, 1)))
	}
	// Engines thicken it as the square of density·distance/64. Ours thickens evenly, and matches at about a third.
	const rangeAtUnitDensity = 2.5 * 64
	return &desc.Fog{Color: color, Range: rangeAtUnitDensity / density / quakeUnit}
}
