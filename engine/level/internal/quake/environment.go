package quake

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// readEnvironment sets the sun, the sky, the fog, and what the map says about all of its light.
func (v *converter) readEnvironment() {
	worldspawn := v.worldspawn
	if sunlight := worldspawn.firstNumber(0, "_sunlight", "_sun_light"); sunlight > 0 {
		straightDown := geom.Vec{Y: -90}
		mangle := cmp.Or(worldspawn.vec("_sunlight_mangle"), worldspawn.vec("_sun_mangle"), straightDown)
		v.world.Lights = append(v.world.Lights, desc.Light{
			Toward:    heading(mangle.X, mangle.Y).Mgl(),
			Color:     worldspawn.color("_sunlight_color", "_sun_color"),
			Intensity: sunlight * lightScale(worldspawn),
			Sun:       true,
			Quake:     v.quakeLamp(worldspawn, "_sunlight_dirt"),
		})
	}
	v.world.Lights = append(v.world.Lights, v.lateLights...)

	environment := &v.Contents.Environment
	light := quakeLightOf(worldspawn)
	anyLightAsks := slices.ContainsFunc(v.world.Lights, func(l desc.Light) bool { return l.Quake.Dirt })
	light.Dirt = dirtOf(worldspawn, anyLightAsks)
	if v.world.Lights != nil || light.Sky != [3]float32{} || light.Ground != [3]float32{} {
		environment.Ambient = &mesh.RGB{}
		environment.QuakeLight = &light
	}
	environment.Sky = v.sky
	environment.Fog = fogOf(worldspawn)
}

// storedLight returns a color times a map's value of light.
func storedLight(worldspawn *mapEntity, color [3]float32, value float64) mesh.RGB {
	return geom.Widen(&color).Mul(max(0, value) * lightScale(worldspawn)).Narrow()
}

// minLightOf returns the least light on an entity's own faces.
func minLightOf(e, worldspawn *mapEntity) mesh.RGB {
	color := e.color("_minlight_color", "_mincolor")
	if e != worldspawn {
		return storedLight(worldspawn, color, e.number("_minlight", 0))
	}
	value := e.firstNumber(0, "_minlight", "light", "_ambient")
	if e.dialect != nil && e.game() != gameQuake {
		// Later games light their maps with glowing textures too, which are described outside the map.
		const standIn = 100
		value = max(value, standIn)
	}
	return storedLight(worldspawn, color, value)
}

func quakeLightOf(worldspawn *mapEntity) quakelight.World {
	// The compiler's sky is many suns, spread evenly over the angles. This much of their sum reaches a floor.
	const skyShare = 0.78
	sky := func(key string, colorKeys ...string) [3]float32 {
		return storedLight(worldspawn, worldspawn.color(colorKeys...), skyShare*worldspawn.number(key, 0))
	}
	light := quakelight.World{
		MinLight: minLightOf(worldspawn, worldspawn),
		Sky:      sky("_sunlight2", "_sunlight2_color", "_sunlight_color2"),
		Ground:   sky("_sunlight3", "_sunlight3_color", "_sunlight_color3"),
		Gamma:    max(0, worldspawn.number("_gamma", 0)),
	}
	if worldspawn.number("_bounce", 0) > 0 {
		light.Bounce = max(0, worldspawn.number("_bouncescale", 1))
		light.BounceColor = max(0, min(worldspawn.number("_bouncecolorscale", 0), 1))
	}
	return light
}

// dirtOf returns the settings of ambient occlusion, or zero if no light is dimmed by it.
func dirtOf(worldspawn *mapEntity, anyLightAsks bool) quakelight.Dirt {
	const defaultDepth = 128
	everywhere := worldspawn.switchedOn("_dirt", false)
	dirt := quakelight.Dirt{
		Depth:      max(1, worldspawn.number("_dirtdepth", defaultDepth)) / quakeUnit,
		Scale:      max(0, worldspawn.number("_dirtscale", 1)),
		Gain:       max(0, worldspawn.number("_dirtgain", 1)),
		OnMinLight: worldspawn.switchedOn("_minlight_dirt", everywhere),
		OnSky:      worldspawn.switchedOn("_sunlight2_dirt", everywhere),
		OnBounce:   everywhere,
	}
	if !everywhere && !dirt.OnMinLight && !dirt.OnSky && !anyLightAsks {
		return quakelight.Dirt{}
	}
	return dirt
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
