package cull

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/occlusion"
)

// Where there is little to hide, the culler must get out of the way. So each
// occluder costs a credit, each hidden box earns one, and the credit to start
// with follows from how much there is to gain.
const (
	firstCredit        = 64
	trianglesForCredit = 1500
	maxCells           = 2000
)

// minSolidAngle is an occluder's area over its distance squared, below which it is not worth adding.
const minSolidAngle = 0.002

type choice struct {
	occluder *occlusion.Occluder
	distance float64
}

// occlude adds those of a node's occluders that are worth it, the nearest first.
func (c *Culler) occlude(node uint32, center, half geom.Vec) {
	gap := geom.Around(center, half).Nearest(geom.Vec{})
	nearest := gap.Dot(gap)
	if c.credit <= 0 || c.buffer.Cells() > maxCells || 4*half.Dot(half) < minSolidAngle*nearest {
		return
	}
	stretch := 1.0
	if !c.shifted {
		stretch = c.place.Stretch()
	}
	c.chosen = c.chosen[:0]
	occluders := c.scene.occluders(c.id, node, stretch)
	for i := range occluders {
		o := &occluders[i]
		area := o.Area * stretch * stretch
		if area < minSolidAngle*nearest {
			break
		}
		if o.OneSided && o.Normal.Dot(c.localEye.Sub(o.Center)) <= 0 {
			continue
		}
		at, half := c.fromObject(o.Center, o.Half)
		distance := at.Dot(at)
		if area >= minSolidAngle*distance && c.inFrustum(at, half) && c.hasWorldBehind(at, c.place.Normal(o.Normal)) {
			c.chosen = append(c.chosen, choice{o, distance})
		}
	}
	slices.SortFunc(c.chosen, func(a, b choice) int { return cmp.Compare(a.distance, b.distance) })
	for _, chosen := range c.chosen {
		if c.buffer.Version > 0 && c.buffer.Hides(c.fromObject(chosen.occluder.Center, chosen.occluder.Half)) {
			continue
		}
		before := c.buffer.Version
		c.buffer.Add(chosen.occluder, &c.place, stretch)
		if c.buffer.Version != before {
			c.list.Stats.Occluders++
			c.credit--
		}
	}
}

// hasWorldBehind reports whether there is room for anything behind a plane, as there is not under the ground.
func (c *Culler) hasWorldBehind(point, normal geom.Vec) bool {
	if normal.Dot(point) < 0 {
		normal = normal.Mul(-1)
	}
	const margin = 1.001 // without it, rounding would put the ground behind itself
	furthest := normal.Dot(c.world.Centre()) + normal.Abs().Dot(c.world.Half())
	return furthest > margin*normal.Dot(point)
}

// inFrustum reports whether a box may be in front of all the view's planes.
func (c *Culler) inFrustum(center, half geom.Vec) bool {
	for i := range c.planes {
		if p := &c.planes[i]; p.Height(center) < -p.Normal.Abs().Dot(half) {
			return false
		}
	}
	return true
}
