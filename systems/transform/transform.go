// Package transform works out where entities are: components.WorldTransform from the
// hierarchy of components.Transform, and components.RenderTransform between the last two
// ticks. It visits only what has changed.
package transform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the systems "transform.start", "transform.before-tick",
// "transform.before-physics", "transform.after-physics", "transform" and "transform.on-camera".
type Plugin struct{}

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	h := newHierarchy()
	inTick := func(app *engine.App) error { return h.update(app, false) }
	start := engine.System{Name: "transform.start", Stage: engine.Startup, Run: inTick}
	if app.Has("scene") {
		start.After = []string{"scene.spawn"}
	}
	app.Add(start,
		engine.System{Name: "transform.before-tick", Stage: engine.PreTick, Run: h.beforeTick},
		engine.System{Name: "transform.before-physics", Stage: engine.Physics, Run: inTick},
		engine.System{Name: "transform.after-physics", Stage: engine.PostTick, Run: inTick},
		engine.System{Name: "transform", Stage: engine.Transform, Run: h.frame},
		engine.System{
			Name: "transform.on-camera", Stage: engine.Transform, Run: h.drawOnCameras,
			After:           []string{"transform"},
			AfterIfPresent:  []string{"camera", "portal.view"},
			BeforeIfPresent: []string{"animation"},
		})
	app.OnStart(func(app *engine.App) error { // later callbacks find all that the Startup stage made in its place
		h.err = h.update(app, true) // which the next update returns
		return nil
	})
	components.LevelEntered.Subscribe(app.World, func(ecs.World, components.LevelEvent) {
		h.err = h.update(app, true) // which the next update returns
	})
	return nil
}

type hierarchy struct {
	changes     *ecs.Changes
	bodyChanges *ecs.Changes
	nodes       []*node // by Entity.Index
	spare       []node
	moving      []*node // whose RenderTransform is not yet their WorldTransform
	onCamera    []*node // whose Transform has OnCamera set
	branches    []*node // changed nodes with children, which wait for their ancestors
	orphans     []*ecs.Entry

	tick           int // the clock's, at the last update
	updates        int // counts the calls of update
	placements     int // counts the places that were worked out
	drawnSinceTick bool
	err            error
}

func newHierarchy() *hierarchy {
	return &hierarchy{
		changes:        ecs.NewChanges(components.Transform),
		bodyChanges:    ecs.NewChanges(components.Body),
		drawnSinceTick: true,
	}
}

// node is what is remembered of an entity that has a Transform.
type node struct {
	entry  *ecs.Entry // nil once it has gone
	local  *components.TransformData
	world  *geom.Affine // its WorldTransform; nil until it is first placed
	motion *components.PreviousTransformData

	parent, firstChild           *node
	nextSibling, previousSibling *node

	localBefore *localPose // nil unless it has been on a camera, or below something that is

	visitedIn  int  // the update in which its ancestors were last placed
	drawnIn    int  // the update after which its RenderTransform was last blended
	dirty      bool // it waits in branches
	isMoving   bool // it is listed in moving
	isOnCamera bool // it is listed in onCamera
}

func (h *hierarchy) beforeTick(app *engine.App) error {
	// What the last tick changed at its very end is a jump, whether or not a frame came between the two.
	jump := !h.drawnSinceTick
	h.drawnSinceTick = false
	h.tick++
	err := h.update(app, jump)
	for _, n := range h.onCamera {
		if n.entry != nil {
			n.rememberLocals(h.tick)
		}
	}
	return err
}

// update brings WorldTransform up to date. A jump is a change that is not drawn as a movement, and carries nobody.
func (h *hierarchy) update(app *engine.App, jump bool) error {
	if h.tick != app.Clock.Tick {
		h.restartClock(app.Clock.Tick)
		jump = true
	}
	h.updates++
	h.branches = h.branches[:0]
	for e := range h.changes.Drain(app.World) {
		if !e.HasComponent(components.Transform) {
			h.forget(e)
			continue
		}
		n, err := h.attach(e)
		if err != nil {
			return err
		}
		if n.local.OnCamera && !n.isOnCamera {
			n.isOnCamera = true
			h.onCamera = append(h.onCamera, n)
			n.touchWorldTransforms() // its triangles stop colliding, even if it stays where it is
		}
		if jump || n.local.Jump {
			n.skipLocalBlend()
		}
		if n.firstChild == nil {
			h.place(n, jump)
		} else {
			n.dirty = true
			h.branches = append(h.branches, n)
		}
	}
	for _, n := range h.branches {
		h.placeFromTop(n, jump)
	}
	h.placeOnCameras(jump)
	// Adding or removing a Body changes whether the triangles below it collide.
	for e := range h.bodyChanges.Drain(app.World) {
		if n := h.lookup(e); n != nil && n.firstChild != nil {
			n.touchWorldTransforms()
		}
	}
	err := h.err
	h.err = nil
	return err
}

// restartClock follows a clock that has been set, as by loading a game. Every PreviousTransform becomes a jump
// in that tick. Otherwise an old one could be mistaken for a move when the clock reaches its tick again.
func (h *hierarchy) restartClock(tick int) {
	h.tick = tick
	for _, n := range h.nodes {
		if n != nil && n.world != nil && n.entry.HasComponent(components.PreviousTransform) {
			n.skipLocalBlend()
			n.motion.From, n.motion.Tick = *n.world, tick
		}
	}
}

// placeFromTop places the changed nodes above a node, from the top down, and then the node. In any other order, a
// chain in which every link has moved would be placed once for each link.
func (h *hierarchy) placeFromTop(n *node, jump bool) {
	if n == nil || n.visitedIn == h.updates {
		return
	}
	n.visitedIn = h.updates
	h.placeFromTop(n.parent, jump)
	if n.dirty {
		h.place(n, jump)
	}
}

// touchWorldTransforms makes WorldTransform count as changed for a node and all below it.
func (n *node) touchWorldTransforms() {
	if n.world != nil && n.entry.HasComponent(components.WorldTransform) {
		components.WorldTransform.Get(n.entry)
	}
	for child := n.firstChild; child != nil; child = child.nextSibling {
		child.touchWorldTransforms()
	}
}

// lookup returns an entity's node, or nil.
func (h *hierarchy) lookup(e *ecs.Entry) *node {
	if i := e.Entity().Index(); i < len(h.nodes) && h.nodes[i] != nil && h.nodes[i].entry == e {
		return h.nodes[i]
	}
	return nil
}

// find returns an entity's node, making it if need be.
func (h *hierarchy) find(e *ecs.Entry) *node {
	const block = 64 // nodes that are allocated at once
	if n := h.lookup(e); n != nil {
		return n
	}
	i := e.Entity().Index()
	if i >= len(h.nodes) {
		h.nodes = slices.Grow(h.nodes, i+1-len(h.nodes))[:i+1]
	}
	if old := h.nodes[i]; old != nil {
		h.forget(old.entry)
	}
	if len(h.spare) == 0 {
		h.spare = make([]node, block)
	}
	n := &h.spare[0]
	h.spare = h.spare[1:]
	n.entry = e
	n.local = components.Transform.Peek(e)
	h.nodes[i] = n
	return n
}

// attach returns an entity's node, under the node of its parent.
func (h *hierarchy) attach(e *ecs.Entry) (*node, error) {
	n := h.find(e)
	want := n.local.Parent
	if n.parent == nil && want == ecs.Null || n.parent != nil && n.parent.entry.Entity() == want {
		return n, nil
	}
	n.detach()
	n.skipLocalBlend()
	if n.world != nil {
		n.touchWorldTransforms() // even where nothing moves, it may have come under a Body or left one
	}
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
	for p := parent; p != nil && (p == n || n.firstChild != nil); p = p.parent {
		if p == n {
			return nil, fmt.Errorf("%s is its own ancestor", components.Describe(e))
		}
	}
	n.parent, n.nextSibling = parent, parent.firstChild
	parent.firstChild = n
	if n.nextSibling != nil {
		n.nextSibling.previousSibling = n
	}
	return n, nil
}

func (n *node) detach() {
	if n.previousSibling != nil {
		n.previousSibling.nextSibling = n.nextSibling
	} else if n.parent != nil {
		n.parent.firstChild = n.nextSibling
	}
	if n.nextSibling != nil {
		n.nextSibling.previousSibling = n.previousSibling
	}
	n.parent = nil
	n.nextSibling = nil
	n.previousSibling = nil
}

// forget lets go of an entity that has lost its Transform. If it is dead, its children die too.
func (h *hierarchy) forget(e *ecs.Entry) {
	n := h.lookup(e)
	if n == nil {
		return
	}
	h.orphans = h.orphans[:0]
	for n.firstChild != nil {
		child := n.firstChild
		child.detach()
		if child.entry.HasComponent(components.Transform) && child.local.Parent == e.Entity() {
			components.Transform.Get(child.entry).Parent = ecs.Null
			h.orphans = append(h.orphans, child.entry)
		}
	}
	n.detach()
	*n = node{}
	h.nodes[e.Entity().Index()] = nil
	e.RemoveComponent(components.WorldTransform)
	e.RemoveComponent(components.RenderTransform)
	e.RemoveComponent(components.PreviousTransform)
	if !e.Valid() {
		h.removeOrphans()
	}
}

// removeOrphans goes by index, and not by when they were attached: the order decides which indices new entities get.
func (h *hierarchy) removeOrphans() {
	slices.SortFunc(h.orphans, func(a, b *ecs.Entry) int { return b.Entity().Index() - a.Entity().Index() })
	for _, orphan := range h.orphans {
		orphan.Remove()
	}
	clear(h.orphans)
}

// place recomputes a node and, if it has moved, all below it. One whose parent
// is not placed yet waits for that.
func (h *hierarchy) place(n *node, jump bool) {
	n.dirty = false
	if !n.entry.HasComponent(components.Transform) || n.parent != nil && n.parent.world == nil {
		return
	}
	h.placements++
	var world geom.Affine
	world.SetMat4(&n.local.Matrix)
	if n.local.Matrix[15] == 0 {
		world = geom.Identity()
	}
	if n.parent != nil {
		space := n.parent.world
		if n.followsEye() {
			space = new(components.Eye(n.parent.entry))
		}
		world = space.Mul(&world)
	}
	if !isFinite(&n.local.Matrix, &world) {
		h.err = cmp.Or(h.err, nonFiniteError(n))
		return
	}
	jump = jump || n.local.Jump
	n.local.Jump = false
	switch {
	case n.world == nil:
		n.entry.AddComponent(components.WorldTransform)
		n.entry.AddComponent(components.RenderTransform)
		components.PreviousTransform.SetValue(n.entry, components.PreviousTransformData{From: world, Tick: h.tick})
		n.motion = components.PreviousTransform.Get(n.entry)
	case n.world.Equal(&world):
		return
	case jump:
		n.motion.From, n.motion.Tick = world, h.tick
	case n.motion.Tick != h.tick:
		n.motion.From, n.motion.Tick = *n.world, h.tick
	}
	n.world = components.WorldTransform.Get(n.entry)
	*n.world = world
	h.markMoving(n)
	for child := n.firstChild; child != nil; child = child.nextSibling {
		h.place(child, jump)
	}
}

// isFinite reports whether a matrix, and the place in the world that comes of it, are free of NaN and infinity.
// Both survive a sum, so one test is enough.
func isFinite(local *mgl64.Mat4, world *geom.Affine) bool {
	sum := world.X.Add(world.Y).Add(world.Z.Add(world.Origin))
	lastRow := local[3] + local[7] + local[11] + local[15]
	return geom.Finite(sum.X + sum.Y + sum.Z + lastRow)
}

func nonFiniteError(n *node) error {
	name := components.Describe(n.entry)
	if position := n.local.Position(); !geom.V(position).Finite() {
		return fmt.Errorf("%s: the position in its Transform.Matrix is %v", name, position)
	}
	for i, value := range n.local.Matrix {
		if !geom.Finite(value) {
			return fmt.Errorf("%s: its Transform.Matrix[%d] is %v", name, i, value)
		}
	}
	return fmt.Errorf("%s: its Transform.Matrix, times those of its parents, is infinite", name)
}
