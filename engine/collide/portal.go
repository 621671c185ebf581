package collide

import (
	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Portal is an opening that bodies and rays pass through.
type Portal struct {
	Entity ecs.Entity
	geom.Opening
	Passage geom.Affine // from behind it to in front of its exit
}

// Crossing says how a body went through a portal.
type Crossing struct {
	Portal  ecs.Entity // Null if it did not
	Passage geom.Affine
	Exit    geom.Plane
	pivot   float64
}

// Carry returns where feet end up. A body stays upright, and turns about its eye.
func (c *Crossing) Carry(feet geom.Vec) geom.Vec {
	return c.Passage.Point(feet.Add(geom.Up(c.pivot))).Sub(geom.Up(c.pivot))
}

// mostHops is how many portals a ray goes through.
const mostHops = 64

// SetPortals replaces the portals, and keeps the slice.
func (w *World) SetPortals(portals []Portal) {
	w.portals, w.portalItems = portals, w.portalItems[:0]
	for i := range portals {
		w.portalItems = append(w.portalItems, bvh.Item{Bounds: bvh.Enclose(portals[i].Bounds()), ID: uint32(i)})
	}
	w.portalTree = bvh.Shape{Leaf: 1}.Build(w.portalTree[:0], w.portalItems)
}

func (w *World) eachPortal(box geom.Box, visit func(*Portal)) {
	if len(w.portalTree) > 0 {
		bounds := bvh.Enclose(box)
		w.portalTree.Overlapping(0, &bounds, func(leaf *bvh.Node) { visit(&w.portals[w.portalItems[leaf.First].ID]) })
	}
}

// entered returns the first portal that a move goes into, and how much of the move that takes.
func (w *World) entered(from, to geom.Vec) (first *Portal, share float64) {
	w.eachPortal(geom.Box{Min: from.Min(to), Max: from.Max(to)}, func(p *Portal) {
		if t, ok := p.Entered(from, to); ok && (first == nil || t < share) {
			first, share = p, t
		}
	})
	return first, share
}

// follow casts a ray through any portals on its way. A wall that is flush with one does not stop it.
func (w *World) follow(from, way geom.Vec, distance float64, ignore ecs.Entity) (hit Hit, ok bool) {
	gone := 0.0
	for range mostHops {
		if hit, ok = w.ray(from, way, distance-gone, ignore, true); len(w.portals) == 0 {
			return hit, ok
		}
		length := min(distance-gone, w.portalTree[0].Box().Centre().Sub(from).Len()+2*w.portalTree[0].Box().Half().Len())
		p, share := w.entered(from, from.AddScaled(way, length))
		if p == nil || ok && p.Plane().Height(geom.V(hit.Point)) > p.Slack() {
			break
		}
		step := share*length + min(p.Slack()/-p.Frame.Z.Dot(way), 100*p.Slack())
		from, way, gone, ok = p.Passage.Point(from.AddScaled(way, step)), p.Passage.Direction(way), gone+step, false
	}
	hit.Distance += gone
	return hit, ok
}

// pivot returns the height of the point whose crossing a portal takes the body with it.
func (b *Body) pivot() float64 { return b.Eye - b.Stoop }

// cross takes a body through the portal, if any, that lay on its last move.
func (w *World) cross(b *Body, from, to geom.Vec) geom.Vec {
	p, _ := w.entered(from.Add(geom.Up(b.pivot())), to.Add(geom.Up(b.pivot())))
	if p == nil {
		return to
	}
	now := Crossing{p.Entity, p.Passage, geom.PlaneAt(p.Passage.Point(p.Frame.Origin), p.Passage.Direction(p.Frame.Z).Mul(-1)), b.pivot()}
	to = now.Carry(to)
	if b.Crossing.Portal != ecs.Null {
		now.Passage = p.Passage.Mul(&b.Crossing.Passage)
	}
	b.Crossing, b.Memory.Drift = now, p.Passage.Direction(b.Memory.Drift)
	b.Velocity, b.Wish = p.Passage.Direction(geom.V(b.Velocity)).Mgl(), p.Passage.Direction(geom.V(b.Wish)).Mgl()
	if p.Passage.Y.Y > 1-1e-9 { // upright, so what height it has gained is rounding
		b.Velocity[1] = min(b.Velocity[1], max(0, b.Velocity[1]-1e-9*b.Height))
	}
	return to
}

// splice changes a body's surroundings to what they seem to be: behind a portal
// lies the other side, and not the wall that the portal is on.
func (w *World) splice(s *surroundings, p *Portal, box geom.Box, pick *selection) {
	sides, front := p.Sides(), p.Plane()
	front.Offset -= p.Slack()
	// The floor that runs up to the portal lies on its rim, and must be kept on both sides.
	for i := range sides {
		sides[i].Offset -= p.Slack()
	}
	own := s.triangles
	s.own, s.triangles = own, s.own[:0]
	for i := range own {
		rest := s.spare[0][:0]
		rest = append(rest, own[i].corners[:]...)
		if front.Height(rest[0]) > 0 && front.Height(rest[1]) > 0 && front.Height(rest[2]) > 0 {
			s.triangles = append(s.triangles, own[i])
			continue
		}
		for _, inward := range [...]geom.Plane{front.Flipped(), sides[0], sides[1], sides[2], sides[3]} {
			s.spare[1] = geom.Clip(s.spare[1][:0], rest, inward.Flipped(), 0)
			s.addPolygon(own[i].entity, s.spare[1])
			s.spare[1] = geom.Clip(s.spare[1][:0], rest, inward, 0)
			rest = append(rest[:0], s.spare[1]...)
		}
		s.spare[0] = rest
	}

	back, beyond := p.Passage.Inverse(), p.Plane().Flipped()
	beyond.Offset -= p.Slack()
	w.eachTriangle(p.Passage.Box(box), func(from *solid, a, b, c geom.Vec) {
		if pick.takes(from) {
			s.spare[0] = append(s.spare[0][:0], back.Point(a), back.Point(b), back.Point(c))
			s.spare[1] = geom.Clip(s.spare[1][:0], s.spare[0], beyond, 0)
			for _, inward := range sides {
				inward.Offset += 2*p.Slack() + s.Step*max(0, inward.Normal.Y)
				s.spare[0] = geom.Clip(s.spare[0][:0], s.spare[1], inward, 0)
				s.spare[0], s.spare[1] = s.spare[1], s.spare[0]
			}
			s.addPolygon(from.entity, s.spare[1])
		}
	})
}

func (s *surroundings) addPolygon(entity ecs.Entity, convex []geom.Vec) {
	for i := 2; i < len(convex); i++ {
		s.add(entity, convex[0], convex[i-1], convex[i])
	}
}
