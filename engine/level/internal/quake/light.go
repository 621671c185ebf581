package quake

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// This file reads light entities, by the keys that the manual of ericw-tools' light describes.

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

// firstNumber reads the first of the keys that the entity has.
func (e *mapEntity) firstNumber(fallback float64, keys ...string) float64 {
	for _, key := range slices.Backward(keys) {
		fallback = e.number(key, fallback)
	}
	return fallback
}

// switchedOn reads a key that is 1 for yes and -1 for no. Anything else leaves the fallback.
func (e *mapEntity) switchedOn(key string, fallback bool) bool {
	value := e.number(key, 0)
	return value > 0 || value == 0 && fallback
}

// lightScale returns what takes a map's value of light to a stored one, in which 1 shows a texture as it is.
func lightScale(worldspawn *mapEntity) float64 {
	// Compilers scale light by _range and store it in a byte, whose half is 1. Engines add a thirty-second.
	const defaultRange, storedPerByte = 0.5, 2.0 / 255 * 33 / 32
	return max(0, worldspawn.number("_range", defaultRange)) * storedPerByte
}

// falloffs has those of a light's delay key.
var falloffs = [...]quakelight.Falloff{
	quakelight.Linear, quakelight.Inverse, quakelight.InverseSquare,
	quakelight.Constant, quakelight.Minimum, quakelight.SoftInverseSquare,
}

// styles has the patterns of Quake's style key. Each starts at m if it has one, so a still picture shows it as set.
var styles = [...]string{
	1:  "mmnmmommommnonmmonqnmmo",
	2:  "mnopqrstuvwxyzyxwvutsrqponmlkjihgfedcbaabcdefghijkl",
	3:  "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
	4:  "ma",
	5:  "mnopqrstuvwxyzyxwvutsrqponmlkjjkl",
	6:  "monqnmomnmomomnon",
	7:  "mmmaaaabcdefgmmmmaaaammmaamm",
	8:  "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
	9:  "zzzzzzzzaaaaaaaa",
	10: "mmamammmmammamamaaamammma",
	11: "mnopqrrqponmlkjihgfedcbaabcdefghijkl",
}

// light adds a light entity to the world.
func (v *converter) light(e *mapEntity) {
	light, ok := v.readLight(e)
	switch {
	case !ok:
	case e.text("_surface") != "":
		v.surfaceLights = append(v.surfaceLights, surfaceLight{e, light})
	case light.Intensity < 0:
		v.lateLights = append(v.lateLights, light)
	default:
		v.world.Lights = append(v.world.Lights, light)
	}
}

// readLight returns false for a light that has no brightness.
func (v *converter) readLight(e *mapEntity) (light desc.Light, ok bool) {
	const defaultBrightness, startsOff = 300, 1
	brightness := e.number("light", defaultBrightness)
	if numbers := e.numbers("_light"); len(numbers) == 1 || len(numbers) == 4 { // Half-Life's: [r g b] brightness
		brightness = numbers[len(numbers)-1]
	}
	light = desc.Light{
		At:        e.origin().Mgl(),
		Color:     e.color("_color", "color", "_light"),
		Intensity: brightness * lightScale(v.worldspawn),
		Sun:       e.number("_sun", 0) != 0 || e.class() == "light_environment",
		Pattern:   patternOf(e),
		Quake:     v.quakeLamp(e, "_dirt"),
	}
	if name := e.text("targetname"); name != "" {
		light.Name = entityName(name, v.Stem())
		light.Off = e.flag(startsOff)
	}
	light.Quake.Bounce = max(0, e.number("_bouncescale", 1))
	isStyled := light.Name != "" || light.Pattern != ""
	if isStyled && !v.worldspawn.switchedOn("_bouncestyled", false) {
		light.Quake.Bounce = 0
	}
	if !light.Sun {
		v.readFalloff(e, &light, math.Abs(brightness))
	}
	v.aim(e, &light)
	return light, brightness != 0
}

// quakeLamp returns what lamps and suns have in common. A sun has no more.
func (v *converter) quakeLamp(e *mapEntity, dirtKey string) quakelight.Lamp {
	const defaultAngleScale = 0.5
	angleScale := v.worldspawn.firstNumber(defaultAngleScale, "_anglescale", "_anglesense")
	if own := e.firstNumber(-1, "_anglescale", "_anglesense"); own >= 0 && own <= 1 {
		angleScale = own
	}
	return quakelight.Lamp{
		Falloff: quakelight.Constant,
		Wrap:    1 - max(0, min(angleScale, 1)),
		Dirt:    e.switchedOn(dirtKey, v.worldspawn.switchedOn("_dirt", false)),
		Bounce:  1,
	}
}

func patternOf(e *mapEntity) string {
	if pattern := strings.ToLower(e.text("pattern")); pattern != "" && desc.IsPattern(pattern) { // Half-Life's
		return pattern
	}
	if style := e.number("style", 0); style >= 0 && style < float64(len(styles)) {
		return styles[int(style)]
	}
	return ""
}

// readFalloff sets a light's falloff and range. Distances here are in Quake's units.
func (v *converter) readFalloff(e *mapEntity, light *desc.Light, brightness float64) {
	const (
		unitDistance = 128     // at which the inverse falloffs give the light's own value
		faintest     = 0.25    // the value at which those are cut off, an eighth of what a byte can store
		furthest     = 1 << 15 // past any map's size
	)
	positiveOr := func(value, fallback float64) float64 {
		if value > 0 {
			return value
		}
		return fallback
	}
	fade := positiveOr(e.number("wait", 0), 1) * positiveOr(v.worldspawn.number("_dist", 0), 1)
	light.Quake.Falloff = quakelight.Linear
	if delay := e.number("delay", 0); delay >= 0 && delay < float64(len(falloffs)) {
		light.Quake.Falloff = falloffs[int(delay)]
	}

	core := unitDistance / fade
	var reach float64
	switch light.Quake.Falloff {
	case quakelight.Linear:
		reach = positiveOr(e.number("_falloff", 0), brightness/fade)
	case quakelight.Inverse:
		reach = min(core*brightness/faintest, furthest)
	case quakelight.InverseSquare, quakelight.SoftInverseSquare:
		reach = min(core*math.Sqrt(brightness/faintest), furthest)
	default:
		reach = furthest
	}
	light.Range = reach / quakeUnit
	light.Quake.Core = core / reach
}

// aim sets the direction of a spot or a sun, and a spot's cone.
func (v *converter) aim(e *mapEntity, light *desc.Light) {
	const defaultSunPitch = -60 // degrees
	direction := v.spotDirection(e)
	switch {
	case direction != geom.Vec{}:
		light.Toward = direction.Mgl()
		setCone(e, light)
	case light.Sun:
		light.Toward = heading(e.yaw()+90, e.number("pitch", defaultSunPitch)).Mgl()
	}
}

func setCone(e *mapEntity, light *desc.Light) {
	const defaultCone = 40 // degrees
	light.Cone = min(cmp.Or(math.Abs(e.number("angle", 0)), defaultCone), 360)
	light.Quake.SoftCone = max(0, min(e.number("_softangle", 0), light.Cone))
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
