// Package transform works out where entities are: components.Placed from the
// hierarchy of components.Transform, and components.Drawn between the last two
// ticks. It visits only what has changed.
package transform

import (
	"fmt"
	"slices"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the systems "transform.start", "transform.before-physics",
// "transform.after-physics" and "transform".
type Plugin struct{}

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	h := &hierarchy{changes: ecs.NewChanges(components.Transform)}
	inTick := func(app *engine.App) error { return h.settle(app, false) }
	start := engine.System{Name: "transform.start", Stage: engine.Startup, Run: inTick}
	if app.Has("scene") {
		start.After = []string{"scene.spawn"}
	}
	app.Add(start,
		engine.System{Name: "transform.before-physics", Stage: engine.Physics, Run: inTick},
		engine.System{Name: "transform.after-physics", Stage: engine.PostTick, Run: inTick},
		engine.System{Name: "transform", Stage: engine.Transform, Run: h.frame})
	return nil
}

type hierarchy struct {
	changes *ecs.Changes
	nodes   []*node // by Entity.Index
	spare   []node
	moving  []*node // whose Drawn is not yet their Placed
	tick    int
}

// node is what is remembered of an entity that has a Transform.
type node struct {
	entry                         *ecs.Entry // nil once it has gone
	local                         *components.TransformData
	placed                        *geom.Affine // nil until it is first placed
	parent, child, next, previous *node
	motion                        *components.MotionData
	listed                        bool // in moving
}

// settle brings Placed up to date. Outside a tick, changes are jumps.
func (h *hierarchy) settle(app *engine.App, jump bool) error {
	h.tick = app.Clock.Tick
	for e := range h.changes.Drain(app.World) {
		if !e.HasComponent(components.Transform) {
			h.forget(e)
			continue
		}
		n, err := h.attach(e)
		if err != nil {
			return err
		}
		h.place(n, jump)
	}
	return nil
}

// find returns an entity's node, making it if need be.
func (h *hierarchy) find(e *ecs.Entry) *node {
	i := e.Entity().Index()
	if i >= len(h.nodes) {
		h.nodes = slices.Grow(h.nodes, i+1-len(h.nodes))[:i+1]
	}
	if n := h.nodes[i]; n != nil && n.entry == e {
		return n
	} else if n != nil {
		h.forget(n.entry)
	}
	if len(h.spare) == 0 {
		h.spare = make([]node, 64)
	}
	h.nodes[i], h.spare = &h.spare[0], h.spare[1:]
	h.nodes[i].entry, h.nodes[i].local = e, components.Transform.Peek(e)
	return h.nodes[i]
}

// attach returns an entity's node, under the node of its parent.
func (h *hierarchy) attach(e *ecs.Entry) (*node, error) {
	n := h.find(e)
	want := n.local.Parent
	if n.parent == nil && want == ecs.Null || n.parent != nil && n.parent.entry.Entity() == want {
		return n, nil
	}
	n.detach()
	if want == ecs.Null {
		return n, nil
	}
	above := e.World.Entry(want)
	if !above.Valid() {
		e.Remove()
		return n, nil
	}
	above.AddComponent(components.Transform)
	parent := h.find(above)
	for p := parent; p != nil && (p == n || n.child != nil); p = p.parent {
		if p == n {
			return nil, fmt.Errorf("transform: %v is its own ancestor", e.Entity())
		}
	}
	if n.parent, n.next, parent.child = parent, parent.child, n; n.next != nil {
		n.next.previous = n
	}
	return n, nil
}

func (n *node) detach() {
	if n.previous != nil {
		n.previous.next = n.next
	} else if n.parent != nil {
		n.parent.child = n.next
	}
	if n.next != nil {
		n.next.previous = n.previous
	}
	n.parent, n.next, n.previous = nil, nil, nil
}

// forget lets go of an entity that has lost its Transform. If it is dead, its children die too.
func (h *hierarchy) forget(e *ecs.Entry) {
	i := e.Entity().Index()
	if i >= len(h.nodes) || h.nodes[i] == nil || h.nodes[i].entry != e {
		return
	}
	n := h.nodes[i]
	for n.child != nil {
		child := n.child
		if child.detach(); !child.entry.HasComponent(components.Transform) || child.local.Parent != e.Entity() {
			continue
		}
		if components.Transform.Get(child.entry).Parent = ecs.Null; !e.Valid() {
			child.entry.Remove()
		}
	}
	n.detach()
	h.nodes[i], *n = nil, node{}
	e.RemoveComponent(components.Placed)
	e.RemoveComponent(components.Drawn)
	e.RemoveComponent(components.Motion)
}

// place recomputes a node and, if it has moved, all below it. One whose parent
// is not placed yet waits for that.
func (h *hierarchy) place(n *node, jump bool) {
	if !n.entry.HasComponent(components.Transform) || n.parent != nil && n.parent.placed == nil {
		return
	}
	var world geom.Affine
	if world.SetMat4(&n.local.Matrix); n.local.Matrix[15] == 0 {
		world = geom.Identity()
	}
	if n.parent != nil {
		world = n.parent.placed.Mul(&world)
	}
	jump, n.local.Jump = jump || n.local.Jump, false
	switch {
	case n.placed == nil:
		n.entry.AddComponent(components.Placed)
		n.entry.AddComponent(components.Drawn)
		components.Motion.SetValue(n.entry, components.MotionData{From: world, Tick: h.tick})
		n.motion = components.Motion.Get(n.entry)
	case n.placed.Equal(&world):
		return
	case jump:
		n.motion.From, n.motion.Tick = world, h.tick
	case n.motion.Tick != h.tick:
		n.motion.From, n.motion.Tick = *n.placed, h.tick
	}
	n.motion.Moved = n.placed != nil
	n.placed = components.Placed.Get(n.entry)
	if *n.placed = world; !n.listed {
		n.listed, h.moving = true, append(h.moving, n)
	}
	for child := n.child; child != nil; child = child.next {
		h.place(child, jump)
	}
}

// frame sets Drawn for whatever moved in the last tick, or stopped before it.
func (h *hierarchy) frame(app *engine.App) error {
	if err := h.settle(app, true); err != nil {
		return err
	}
	still := 0
	for _, n := range h.moving {
		if n.entry == nil {
			continue
		}
		drawn := components.Drawn.Get(n.entry)
		if n.listed = n.motion.Tick == h.tick && app.Clock.Alpha < 1 && !n.motion.From.Equal(n.placed); n.listed {
			between(drawn, &n.motion.From, n.placed, app.Clock.Alpha)
			h.moving[still], still = n, still+1
		} else {
			*drawn = *n.placed
		}
	}
	clear(h.moving[still:])
	h.moving = h.moving[:still]
	return nil
}

// between blends two places. A sharp turn is not blended, since a matrix would shrink on the way.
func between(out, a, b *geom.Affine, t float64) {
	gentle := func(p, q geom.Vec) bool { return p.Dot(q) > 0.43*(p.Dot(p)+q.Dot(q)) } // within about 30 degrees
	turned := a.X != b.X || a.Y != b.Y || a.Z != b.Z
	if *out = *b; turned && gentle(a.X, b.X) && gentle(a.Y, b.Y) && gentle(a.Z, b.Z) {
		out.X, out.Y, out.Z = a.X.Lerp(b.X, t), a.Y.Lerp(b.Y, t), a.Z.Lerp(b.Z, t)
	}
	out.Origin = a.Origin.Lerp(b.Origin, t)
}
