package level

import (
	"cmp"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// Quake's compilers bake light by formulas of their own. These are the nearest
// that our falloff comes to them, judged by eye.

// color reads three numbers that go up to 1 or up to 255.
func (e *mapEntity) color(keys ...string) mesh.RGB {
	for _, key := range keys {
		if n := e.numbers(key); len(n) >= 3 && slices.Max(n[:3]) > 0 {
			scale := 1.0
			if slices.Max(n[:3]) > 1 {
				scale = max(255, slices.Max(n[:3]))
			}
			return geom.Vec{X: n[0], Y: n[1], Z: n[2]}.Max(geom.Vec{}).Mul(1 / scale).Narrow()
		}
	}
	return mesh.White
}

func (v *converter) light(e *mapEntity) {
	brightness := e.number("light", 300)
	if n := e.numbers("_light"); len(n) == 1 || len(n) == 4 {
		brightness = n[len(n)-1]
	}
	if brightness <= 0 || e.text("_surface") != "" { // darkness, and a template for the compiler
		return
	}
	reach, strength := brightness, 2.4*brightness/300
	switch e.number("delay", 0) {
	case 1:
		reach = 3 * brightness
	case 2, 5:
		reach, strength = 30*math.Sqrt(brightness), 1.2*strength
	case 3, 4:
		reach, strength = 1000, strength/2
	}
	light := Light{
		At: e.origin().Mgl(), Color: e.color("_color", "color", "_light"), Intensity: min(strength, 5),
		Range: min(1.15*reach/max(0.1, cmp.Or(e.number("wait", 0), 1)), 1200) / quakeUnit,
	}
	toward := geom.Vec{}
	if target := v.named[e.text("target")]; target != nil {
		toward = target.origin().Sub(e.origin())
	} else if mangle := e.vec("mangle"); e.text("mangle") != "" {
		toward = heading(mangle.X, mangle.Y)
	}
	if toward != (geom.Vec{}) {
		light.Toward, light.Cone = toward.Mgl(), max(10, min(1.3*cmp.Or(math.Abs(e.number("angle", 0)), 40), 360))
	}
	if light.Sun = e.number("_sun", 0) != 0 || e.class() == "light_environment"; light.Sun && toward == (geom.Vec{}) {
		light.Toward = heading(e.yaw()+90, e.number("pitch", -60)).Mgl()
	}
	v.world.Lights = append(v.world.Lights, light)
}

// weather reads the sun, the ambient light and the fog.
func (v *converter) weather(world *mapEntity) {
	if sun := world.number("_sunlight", 0); sun > 0 {
		mangle := cmp.Or(world.vec("_sunlight_mangle"), world.vec("_sun_mangle"), geom.Vec{Y: -90})
		v.world.Lights = append(v.world.Lights, Light{
			Toward: heading(mangle.X, mangle.Y).Mgl(), Color: world.color("_sunlight_color", "_sun_color"), Intensity: min(sun/150, 3), Sun: true,
		})
	}
	if v.file.air.Sky = v.sky; v.world.Lights != nil {
		// Compilers bounce light and fill it in from the sky, which a brighter ambient stands in for.
		least := cmp.Or(world.number("_minlight", 0), world.number("_ambient", 0), world.number("light", 0))
		grey := float32(min(0.85, 0.58+max(0, least)/300+max(0, world.number("_sunlight2", 0))/2000))
		v.file.air.Ambient = &mesh.RGB{grey, grey, grey}
	}
	fog := world.numbers("fog")
	if fog == nil {
		fog = append(world.numbers("fog_density"), world.numbers("fog_colour")...)
	}
	if len(fog) > 0 && fog[0] > 1e-4 {
		// Engines thicken it as the square of density·distance/64. Ours is even, and matches at about a third.
		fog = append(fog, 0.3, 0.3, 0.3)
		color := geom.Vec{X: fog[1], Y: fog[2], Z: fog[3]}.Max(geom.Vec{}).Min(geom.Vec{X: 1, Y: 1, Z: 1})
		v.file.air.Fog = &Fog{color.Narrow(), 2.5 * 64 / fog[0] / quakeUnit}
	}
}
