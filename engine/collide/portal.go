package collide

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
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

	eyeHeight float64
}

// Carry returns where feet end up. A body stays upright, and turns about its eye.
func (c *Crossing) Carry(feet geom.Vec) geom.Vec {
	return c.Passage.Point(feet.Add(geom.Up(c.eyeHeight))).Sub(geom.Up(c.eyeHeight))
}

// maxHops is how many portals a ray goes through.
const maxHops = 64

// SetPortals replaces the portals, and keeps the slice.
func (w *World) SetPortals(portals []Portal) {
	w.portals = portals
	w.portalItems = w.portalItems[:0]
	for i := range portals {
		w.wakeNear(portals[i].Bounds())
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

// rayThroughPortals casts a ray through any portals on its way. A wall that is flush with one does not stop it.
func (w *World) rayThroughPortals(from, direction geom.Vec, distance float64, ignore ecs.Entity) (hit Hit, ok bool) {
	const grazing = 0.01 // the sine below which a ray would have to go too far to leave a wall
	traveled := 0.0
	for range maxHops {
		hit, ok = w.ray(from, direction, distance-traveled, ignore, true)
		if len(w.portals) == 0 {
			return hit, ok
		}
		all := w.portalTree[0].Box()
		length := min(distance-traveled, all.Centre().Sub(from).Len()+all.Max.Sub(all.Min).Len())
		p, share := w.entered(from, from.AddScaled(direction, length))
		if p == nil || ok && p.Plane().Height(geom.V(hit.Point)) > p.Slack() {
			break
		}
		// Going a little further takes it past a wall that is flush with the exit.
		step := float64(share*length) + p.Slack()/max(grazing, -p.Frame.Z.Dot(direction))
		from = p.Passage.Point(from.AddScaled(direction, step))
		direction = p.Passage.Direction(direction)
		traveled += step
		ok = false
	}
	hit.Distance += traveled
	return hit, ok
}

// stance is what says where a body's eye is.
type stance struct {
	feet         geom.Vec
	crouchOffset float64
}

// crossPortal takes a body through the portal, if any, that its eye has passed since an earlier stance. It returns
// the feet, and whether there was one. With no room at the exit, the body goes back to that stance.
//
// Whatever moves a body must call it: an eye that gets behind a portal without crossing has left the world.
func (w *World) crossPortal(e ecs.Entity, b *Body, from stance, feet geom.Vec) (geom.Vec, bool) {
	if len(w.portals) == 0 {
		return feet, false
	}
	eyeBefore := from.feet.Add(geom.Up(b.Eye - from.crouchOffset))
	eye := b.eyeAt(feet)
	p, share := w.entered(eyeBefore, eye)
	if p == nil {
		return feet, false
	}
	exit := geom.PlaneAt(p.Passage.Point(p.Frame.Origin), p.Passage.Direction(p.Frame.Z).Mul(-1))
	crossing := Crossing{Portal: p.Entity, Passage: p.Passage, Exit: exit, eyeHeight: b.eyeHeight()}
	// Rounding must not leave either of these behind the exit.
	threshold := p.Passage.Point(eyeBefore.Lerp(eye, share)).AddScaled(exit.Normal, b.negligible())
	feet = crossing.Carry(feet)
	feet = feet.AddScaled(exit.Normal, max(0, b.negligible()-exit.Height(b.eyeAt(feet))))
	// The body stays upright, so out of a portal that is turned over it may be in the floor or the wall.
	feet, ok := w.roomInSight(e, b, feet, threshold)
	if !ok {
		b.CrouchOffset = from.crouchOffset
		b.Velocity = mgl64.Vec3{}
		return from.feet, true
	}
	if b.Crossing.Portal != ecs.Null {
		crossing.Passage = p.Passage.Mul(&b.Crossing.Passage)
	}
	b.Crossing = crossing
	b.turnWith(&p.Passage, exit.Normal)
	return feet, true
}

// turnWith turns a body's velocities with a portal that it has gone through.
func (b *Body) turnWith(passage *geom.Affine, exitNormal geom.Vec) {
	const (
		rounding   = 1e-9 // a portal that tilts the vertical by less than this keeps it
		rimMargins = 5    // by how much the feet clear the rim of a portal in the floor
	)
	rising := b.Velocity[1]
	b.Velocity = passage.Direction(geom.V(b.Velocity)).Mgl()
	b.Wish = passage.Direction(geom.V(b.Wish)).Mgl()
	b.Memory.Drift = passage.Direction(b.Memory.Drift)
	if passage.Y.Y > 1-rounding {
		b.Velocity[1] = rising // any gain from rounding would lift it off the ground
	} else {
		b.Grounded = false
		b.Ground = ecs.Null
		b.StepSmoothing = 0
	}
	// Too slow out of a floor, it would fall back in before its feet were out, again and again.
	if !b.Flying && exitNormal.Y >= b.minFloorNormal() {
		b.Velocity[1] = max(b.Velocity[1], b.speedToRise(b.Eye+float64(rimMargins*b.collisionMargin())))
	}
}

// inSight reports whether the line between two points meets no solid and enters no portal.
func (w *World) inSight(from, to geom.Vec) bool {
	if p, _ := w.entered(from, to); p != nil {
		return false
	}
	// A wall that is flush with a portal may lie a little in front of it, and does not count.
	w.eachPortal(geom.Box{Min: from, Max: from}.Grown(to.Sub(from).Len()), func(p *Portal) {
		if height := p.Plane().Height(from); height >= 0 && height <= p.Slack() {
			from = from.AddScaled(p.Frame.Z, p.Slack())
			to = to.AddScaled(p.Frame.Z, p.Slack())
		}
	})
	_, blocked := w.ray(from, to.Sub(from).Unit(), to.Sub(from).Len(), ecs.Null, false)
	return !blocked
}

// splice changes a body's surroundings to what they seem to be: behind a portal
// lies the other side, and not the wall that the portal is on.
func (w *World) splice(s *surroundings, p *Portal, box geom.Box, filter *selection) {
	w.usedDistantState = true
	s.spliced = true
	// The floor that runs up to the portal lies on its rim, and must be kept on both sides.
	sides := p.Sides()
	for i := range sides {
		sides[i].Offset -= p.Slack()
	}
	front := p.Plane()
	front.Offset -= p.Slack()
	s.cutHole(front, &sides)

	behind := p.Plane().Flipped()
	behind.Offset -= p.Slack()
	for i := range sides {
		// Beyond the sill, the floor may be a step lower.
		sides[i].Offset += 2*p.Slack() + float64(s.Step*max(0, sides[i].Normal.Y))
	}
	back := p.Passage.Inverse()
	w.eachTriangle(p.Passage.Box(box), filter, func(entity ecs.Entity, a, b, c geom.Vec) {
		s.scratch[0] = append(s.scratch[0][:0], back.Point(a), back.Point(b), back.Point(c))
		s.clipScratch(behind)
		for _, inward := range sides {
			s.clipScratch(inward)
		}
		s.addPolygon(entity, s.scratch[0])
	})
}

// cutHole removes whatever is behind a plane and in front of all four sides.
func (s *surroundings) cutHole(front geom.Plane, sides *[4]geom.Plane) {
	whole := s.triangles
	s.triangles, s.spareTriangles = s.spareTriangles[:0], whole
	for i := range whole {
		t := &whole[i]
		if front.Height(t.corners[0]) > 0 && front.Height(t.corners[1]) > 0 && front.Height(t.corners[2]) > 0 {
			s.triangles = append(s.triangles, *t)
			continue
		}
		s.scratch[0] = append(s.scratch[0][:0], t.corners[:]...)
		for _, inward := range [...]geom.Plane{front.Flipped(), sides[0], sides[1], sides[2], sides[3]} {
			s.scratch[1] = geom.Clip(s.scratch[1][:0], s.scratch[0], inward.Flipped(), 0)
			s.addPolygon(t.entity, s.scratch[1])
			s.clipScratch(inward)
		}
	}
}

// clipScratch keeps the part of the polygon in scratch[0] that is in front of a plane.
func (s *surroundings) clipScratch(plane geom.Plane) {
	s.scratch[1] = geom.Clip(s.scratch[1][:0], s.scratch[0], plane, 0)
	s.scratch[0], s.scratch[1] = s.scratch[1], s.scratch[0]
}

func (s *surroundings) addPolygon(entity ecs.Entity, convex []geom.Vec) {
	for i := 2; i < len(convex); i++ {
		s.add(entity, convex[0], convex[i-1], convex[i])
	}
}
