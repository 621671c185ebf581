package physics

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// mover is an entity that has moved in this tick, and the solids that went with it.
type mover struct {
	root   *ecs.Entry
	solids []*ecs.Entry
	swept  geom.Box
}

// pushed is where a mover would put a body.
type pushed struct {
	body    *ecs.Entry
	feet    geom.Vec
	carried bool
}

func moved(e *ecs.Entry, tick int) bool {
	return e.HasComponent(c.Motion) && c.Motion.Get(e).Tick == tick && !c.Motion.Get(e).From.Equal(c.Placed.Peek(e))
}

// note records a solid that has moved with a root.
func (s *state) note(root, solid *ecs.Entry) {
	i, known := s.byRoot[root.Entity()]
	if !known {
		i = len(s.movers)
		s.byRoot[root.Entity()], s.movers = i, slices.Grow(s.movers, 1)[:i+1]
		s.movers[i] = mover{root, s.movers[i].solids[:0], geom.NoBox()}
	}
	m, bounds := &s.movers[i], c.Triangles.Peek(solid).Mesh.Bounds()
	m.solids = append(m.solids, solid)
	m.swept = m.swept.Union(c.Placed.Peek(solid).Box(bounds)).Union(c.Motion.Get(solid).From.Box(bounds))
}

// push carries and shoves the bodies near a mover or, if one is trapped, takes the mover back.
func (s *state) push(m *mover) {
	w, root := m.root.World, m.root.Entity()
	s.pushed = s.pushed[:0]
	s.solids.BodiesNear(m.swept, func(body ecs.Entity) { s.pushed = append(s.pushed, pushed{body: w.Entry(body)}) })
	if len(s.pushed) == 0 || c.Motion.Get(m.root).From.Det() == 0 {
		return
	}
	back := c.Motion.Get(m.root).From.Inverse()
	move := c.Placed.Peek(m.root).Mul(&back)
	for i := range s.pushed {
		p, fits := &s.pushed[i], true
		if p.feet = feet(p.body); !c.Within(p.body, m.root) { // a child has been moved already
			b := c.Body.Get(p.body)
			p.carried = s.solids.Carries(root, b)
			p.feet, fits = s.solids.Push(p.body.Entity(), b, p.feet, root, &move, engine.TickSeconds)
		}
		if !fits {
			s.undo(m)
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

func (s *state) undo(m *mover) {
	local := c.Motion.Get(m.root).From
	if p := c.Parent(m.root); p != nil {
		above := c.Placed.Peek(p).Inverse()
		local = above.Mul(&local)
	}
	c.Transform.Get(m.root).Matrix = local.Mat4()
	for _, e := range m.solids {
		s.solids.SetSolid(e.Entity(), m.root.Entity(), c.Triangles.Peek(e).Mesh, &c.Motion.Get(e).From)
	}
	s.solids.Commit()
}
