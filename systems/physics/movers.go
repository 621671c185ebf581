package physics

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// movedSolid is a solid, and the entity whose move took it along: itself, or one above it.
type movedSolid struct{ root, solid *ecs.Entry }

// pushed is where a mover would put a body.
type pushed struct {
	body    *ecs.Entry
	feet    geom.Vec
	carried bool
}

func moved(e *ecs.Entry, tick int) bool {
	return e.HasComponent(c.Motion) && c.Motion.Get(e).Tick == tick && !c.Motion.Get(e).From.Equal(c.Placed.Peek(e))
}

// eachBodyNear calls visit for the bodies that a solid may have touched on its way.
func (s *state) eachBodyNear(solid *ecs.Entry, visit func(ecs.Entity)) {
	bounds := c.Triangles.Peek(solid).Mesh.Bounds()
	centre, half, from, to := bounds.Centre(), bounds.Half(), &c.Motion.Get(solid).From, c.Placed.Peek(solid)
	start, end := from.Point(centre), to.Point(centre)
	s.solids.BodiesNear(start.Lerp(end, 0.5), from.Half(half).Max(to.Half(half)).AddScaled(end.Sub(start).Abs(), 0.5), visit)
}

func (s *state) pushAll() {
	s.roots = s.roots[:0]
	for _, m := range s.moved {
		s.eachBodyNear(m.solid, func(ecs.Entity) {
			if !slices.Contains(s.roots, m.root) {
				s.roots = append(s.roots, m.root)
			}
		})
	}
	for _, root := range s.roots {
		s.push(root)
	}
}

// push carries and shoves the bodies near what has moved or, if one is trapped, takes the move back.
func (s *state) push(mover *ecs.Entry) {
	w, root := mover.World, mover.Entity()
	s.pushed = s.pushed[:0]
	for _, m := range s.moved {
		if m.root == mover {
			s.eachBodyNear(m.solid, func(body ecs.Entity) {
				if p := (pushed{body: w.Entry(body)}); !slices.Contains(s.pushed, p) {
					s.pushed = append(s.pushed, p)
				}
			})
		}
	}
	if c.Motion.Get(mover).From.Det() == 0 {
		return
	}
	back := c.Motion.Get(mover).From.Inverse()
	move := c.Placed.Peek(mover).Mul(&back)
	for i := range s.pushed {
		p, fits := &s.pushed[i], true
		if p.feet = feet(p.body); !c.Within(p.body, mover) { // a child has been moved already
			b := c.Body.Get(p.body)
			p.carried = s.solids.Carries(root, b)
			p.feet, fits = s.solids.Push(p.body.Entity(), b, p.feet, root, &move, engine.TickSeconds)
		}
		if !fits {
			s.undo(mover)
			c.Blocked.Publish(w, c.Contact{Entity: root, Body: p.body.Entity()})
			return
		}
	}
	for _, p := range s.pushed {
		c.MoveTo(p.body, p.feet.Mgl())
		if p.carried && p.body.HasComponent(c.Camera) {
			turn := move.Yaw()
			c.Camera.Get(p.body).Yaw += turn
			c.Camera.Get(p.body).Swing.Yaw += turn
		}
	}
}

func (s *state) undo(mover *ecs.Entry) {
	local := c.Motion.Get(mover).From
	if p := c.Parent(mover); p != nil {
		above := c.Placed.Peek(p).Inverse()
		local = above.Mul(&local)
	}
	c.Transform.Get(mover).Matrix = local.Mat4()
	for _, m := range s.moved {
		if m.root == mover {
			s.solids.SetSolid(m.solid.Entity(), mover.Entity(), c.Triangles.Peek(m.solid).Mesh, &c.Motion.Get(m.solid).From)
		}
	}
	s.solids.Commit()
}
