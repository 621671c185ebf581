package culling

import (
	"cmp"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/render"
)

// defaultRange is a light's, in eye heights.
const defaultRange = 8

const (
	lettersPerSecond = 10
	// letterRounding keeps a tick that falls exactly on a change of letter from showing the one before.
	letterRounding = 1e-9
)

// worldLight returns an entity's light as it is in this frame.
func (s *syncer) worldLight(e *ecs.Entry) render.Light {
	local, transform := c.Light.Peek(e), renderTransform(e)
	light := render.Light{
		At:     transform.Point(geom.V(local.At)),
		Toward: cmp.Or(transform.Direction(geom.V(local.Toward)).Unit(), geom.Up(-1)),
		Range:  cmp.Or(local.Range*transform.Stretch(), defaultRange*s.scale),
		Cone:   local.Cone,
		Sun:    local.Sun,
		Quake:  local.Quake,

		InverseSquare: local.InverseSquare && !local.Sun,
		InnerCone:     local.InnerCone,
	}
	if local.Off { // it stays in the scene, which is still a lit one, and keeps its shadows
		return light
	}
	color := [3]float32(local.Color)
	if !light.IsQuake() {
		color = local.Color.Linear()
	}
	steady := geom.Widen(&color).Mul(local.Intensity)
	light.Steady = steady.Narrow()
	light.Dip = float32(1 - dimmest(local.Pattern))
	light.Color = steady.Mul(brightness(local.Pattern, s.letter)).Narrow()
	return light
}

// brightness returns what a pattern multiplies a light by, when so many letters have gone by.
func brightness(pattern string, letters int) float64 {
	if pattern == "" {
		return 1
	}
	letter := max('a', min(pattern[letters%len(pattern)], 'z'))
	return float64(letter-'a') / ('m' - 'a')
}

// dimmest returns the least that a pattern multiplies a light by.
func dimmest(pattern string) float64 {
	least := brightness(pattern, 0)
	for i := range len(pattern) {
		least = min(least, brightness(pattern, i))
	}
	return least
}
