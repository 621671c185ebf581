package lightmap

import (
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/quakelight"
)

// Quake's light bounces once, and its compilers take it to be even over patches of a surface. So
// the light of each patch that a path ends on is worked out once, from all lamps, and kept.

// patchKey names one of the equal triangles that a side of a face is divided into.
type patchKey struct {
	object int32
	face   uint32
	u, v   uint16
	upper  bool // of the two triangles in that cell
	back   bool
}

type patch struct {
	light rgb
	reach geom.Box // around the rays to the lamps
}

const (
	// patchSide is about the length of a patch's sides.
	patchSide = 8 * quakelight.TexelSize
	// maxPatches bounds the memory of each worker's patches.
	maxPatches = 1 << 17
	// maxPatchStrength bounds a lamp's light on a patch. Right beside one it has no limit, and would leave a blotch.
	maxPatchStrength = 8
)

// checkPatches forgets the patches if anything has changed.
func (g *gatherer) checkPatches() {
	b := g.baker
	changes := len(b.lastingLog.since(g.patchedAt)) + len(b.lamps.steadyLog.since(g.patchedAt))
	if g.patches == nil || changes > 0 || len(g.patches) > maxPatches {
		g.patches = map[patchKey]patch{}
	}
	g.patchedAt = b.now
}

// patchLight returns the light of Quake's lamps around the last hit, on the side that has a normal.
func (g *gatherer) patchLight(normal geom.Vec) rgb {
	place := &g.object.Place
	a, b, c := g.object.Mesh.Corners(g.face)
	toB, toC := place.Direction(b.Sub(a)), place.Direction(c.Sub(a))
	divisions := min(math.Ceil(math.Sqrt(toB.Cross(toC).Len())/patchSide), math.MaxUint16)
	u, uPart := math.Modf(max(0, g.u*divisions))
	v, vPart := math.Modf(max(0, g.v*divisions))
	key := patchKey{g.id, g.face, uint16(u), uint16(v), uPart+vPart > 1, g.fromBehind}

	found, known := g.patches[key]
	if !known {
		toCenter := 1.0 / 3
		if key.upper {
			toCenter = 2.0 / 3
		}
		center := place.Point(a).AddScaled(toB, (u+toCenter)/divisions).AddScaled(toC, (v+toCenter)/divisions)
		found = g.lightPatch(center.AddScaled(normal, liftPerScale*g.baker.scale), normal)
		// Rays from a moving object or a probe see different occluders, so their results are not cached.
		if !g.baker.motion.isMoving(g.surface.object) && g.surface.probeOf == nil {
			g.patches[key] = found
		}
	}
	g.reach = g.reach.Union(found.reach)
	return found.light
}

func (g *gatherer) lightPatch(center, normal geom.Vec) patch {
	p := patch{reach: geom.Box{Min: center, Max: center}}
	g.lamps = g.baker.lamps.reaching(emptied(g.lamps), p.reach)
	for _, l := range g.lamps {
		light := &l.steady
		if !light.IsQuake() {
			continue
		}
		c := candidate{light, float32(min(light.strength(center, normal), maxPatchStrength) * light.Quake.Bounce)}
		if c.weight() > 0 && g.sees(center, light, &p.reach) {
			accumulate(&p.light, &light.Color, c.strength)
		}
	}
	return p
}
