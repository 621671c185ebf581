package lightmap

import (
	"image"

	"github.com/warren/warren/engine/geom"
)

// Probe is the light on something from six directions, which is known as an ambient cube: along
// +X, -X, +Y, -Y, +Z and -Z of its own space. Each is red, green and blue in linear light, and padding.
// Like a lightmap that is not complete, it lacks the direct light of ordinary lamps.
type Probe [6][4]float32

func (p *placedBlock) probeSide() *side {
	if p.probe == nil {
		p.probe = &side{block: p}
	}
	return p.probe
}

// probePoints returns the corner of the probed triangles that is furthest in each direction, and the box around
// them all. A rigged mesh's corners are never still, so it has its middle for each.
func (p *placedBlock) probePoints() (furthest [6]geom.Vec, bounds geom.Box) {
	if p.isRigged() {
		bounds = p.baker.scene.Objects[p.object].LocalBounds()
		middle := bounds.Centre()
		return [...]geom.Vec{middle, middle, middle, middle, middle, middle}, bounds
	}
	bounds = geom.NoBox()
	for i := range p.charts {
		if !p.charts[i].probed {
			continue
		}
		for _, corner := range p.block.charts[i].corners {
			position := corner.position()
			for k := range furthest {
				if bounds.Empty() || position.Dot(probeDirection(k)) > furthest[k].Dot(probeDirection(k)) {
					furthest[k] = position
				}
			}
			bounds = bounds.With(position)
		}
	}
	return furthest, bounds
}

// buildProbe gives a side one surface of one texel for each direction. That lies just within the corner of the
// probed triangles which is furthest that way, so it is neither inside the model nor beyond what the model touches.
func buildProbe(s *side) {
	const inset, texelShare = 1.0 / 16, 1.0 / 32 // of the way to the center; of the model's size
	furthest, bounds := s.block.probePoints()
	stretch := s.block.place.Stretch()
	texel := max(singlePrecision, min(texelShare*bounds.Half().Len(), s.block.baker.texelSize()/stretch))
	s.built = make([]*surface, len(furthest))
	for k := range furthest {
		normal := probeDirection(k)
		u, v := normal.Tangents()
		origin := furthest[k].Lerp(bounds.Centre(), inset)
		lattice := geom.Affine{X: u.Mul(texel), Y: v.Mul(texel), Z: normal.Mul(texel), Origin: origin}
		face := newSurface(s, lattice, image.Pt(1, 1))
		face.probeOf = s.block
		var everything rasterizer
		everything.begin(nil, face.area())
		everything.fill(&face.open)
		s.built[k] = face
	}
}

func probeDirection(k int) geom.Vec {
	axis := [...]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}[k/2]
	return axis.Mul(float64(1 - k%2*2))
}

// ignoresObject reports whether an object keeps no light from a surface. A character's parts have their probes within
// one another, and within what it wears. So no probe is shadowed by a rigged mesh, and no rigged mesh's by a small thing.
func (s *surface) ignoresObject(id int32) bool {
	if s.probeOf == nil {
		return false
	}
	b := s.probeOf.baker
	return b.scene.Objects[id].IsRigged() || s.probeOf.isRigged() && b.isSmall(id)
}

// isProbed reports whether a face of the object is lit by the block's probe.
func (p *placedBlock) isProbed(face uint32) bool {
	b := p.block
	if face < b.first || face >= b.first+b.count {
		return false
	}
	chart := b.places[face-b.first].chart
	return chart != noChart && p.charts[chart].probed
}

// Probe returns the light of a draw whose Source is FromProbe.
func (d *Draw) Probe() (probe Probe) {
	if d.side == nil {
		return probe
	}
	b := d.side.block.baker
	for k, face := range d.side.surfaces {
		texel := b.Atlas.row(face.at.Y)[face.at.X]
		for i := range b.Floor {
			probe[k][i] = toLinear(b.Floor[i] + float32(texel[i])*(Span/255.0))
		}
	}
	return probe
}

// SharesProbe reports whether two such draws have the same one.
func (d *Draw) SharesProbe(other *Draw) bool { return d.side == other.side }
