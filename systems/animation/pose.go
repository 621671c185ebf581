package animation

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/geom"
)

var (
	sprites  = ecs.NewQuery(filter.Contains(c.Sprite, c.RenderTransform))
	animated = ecs.NewQuery(filter.Contains(c.Animation, c.RenderTransform))
)

// poser changes where entities are drawn, for one frame. The transform system
// sets RenderTransform only for what has moved, so the changes are undone before it runs again.
type poser struct {
	children childIndex
	undo     []restPose
}

type restPose struct {
	entry *ecs.Entry
	drawn geom.Affine
}

// edit returns an entity's RenderTransform, for a change that reset will undo.
func (p *poser) edit(e *ecs.Entry) *geom.Affine {
	drawn := c.RenderTransform.Get(e)
	p.undo = append(p.undo, restPose{e, *drawn})
	return drawn
}

func (p *poser) reset() {
	for i := len(p.undo) - 1; i >= 0; i-- { // backwards, since a hovering sprite is listed twice
		if rest := &p.undo[i]; rest.entry.HasComponent(c.RenderTransform) {
			*c.RenderTransform.Get(rest.entry) = rest.drawn
		}
	}
	clear(p.undo)
	p.undo = p.undo[:0]
}

func (p *poser) spinAndHover(w ecs.World, alpha float64) {
	if p.children.started() {
		p.children.update(w)
	}
	for e := range animated.Iter(w) {
		if !moves(e) || belowMover(e) {
			continue
		}
		if !p.children.started() { // a world in which nothing spins or hovers does without the index
			p.children.update(w)
		}
		p.pose(e, nil, alpha)
	}
}

// pose moves an entity and those below it. carry is how the animations above it
// have moved it, as a map of the world, or nil if there are none.
func (p *poser) pose(e *ecs.Entry, carry *geom.Affine, alpha float64) {
	if !e.HasComponent(c.RenderTransform) {
		return
	}
	drawn := p.edit(e)
	rest := *drawn
	if carry != nil {
		*drawn = carry.Mul(drawn)
	}
	children := p.children.of(e)
	if !moves(e) {
		for _, child := range children {
			p.pose(child, carry, alpha)
		}
		return
	}
	animate(drawn, c.Animation.Get(e), alpha)
	if len(children) == 0 || rest.Det() == 0 { // what is scaled flat has no inverse
		return
	}
	toLocal := rest.Inverse()
	below := drawn.Mul(&toLocal)
	for _, child := range children {
		p.pose(child, &below, alpha)
	}
}

// animate adds a spin and a hover to a pose, as they are between their last two ticks.
func animate(pose *geom.Affine, a *c.AnimationData, alpha float64) {
	seconds := max(0, float64(a.Ticks-1)+alpha) * engine.TickSeconds
	if a.Hover != 0 {
		pose.Origin = pose.Origin.AddScaled(pose.Y, a.Hover*math.Sin(2*math.Pi*seconds/period(a)))
	}
	sin, cos := math.Sincos(mgl64.DegToRad(a.Spin * seconds))
	x, z := pose.X, pose.Z
	pose.X = x.Mul(cos).AddScaled(z, -sin)
	pose.Z = z.Mul(cos).AddScaled(x, sin)
}

// moves reports whether an entity spins or hovers.
func moves(e *ecs.Entry) bool {
	if !e.HasComponent(c.Animation) {
		return false
	}
	a := c.Animation.Get(e)
	return a.Spin != 0 || a.Hover != 0
}

// maxDepth ends a walk up a loop of parents, which is the transform system's to report, in the next frame.
const maxDepth = 1 << 20

func belowMover(e *ecs.Entry) bool {
	for range maxDepth {
		e = c.Parent(e)
		if e == nil {
			return false
		}
		if moves(e) {
			break
		}
	}
	return true
}

// followsEye reports whether an entity is on a camera, or lies below one that is.
func followsEye(e *ecs.Entry) bool {
	for range maxDepth {
		parent := c.Parent(e)
		if parent == nil {
			break
		}
		if c.Transform.Peek(e).OnCamera && parent.HasComponent(c.Camera) {
			return true
		}
		e = parent
	}
	return false
}

// turnSprites stands each sprite upright, facing the camera. One that is on a camera turns with the view instead.
func (p *poser) turnSprites(w ecs.World) {
	eye := c.Frame.Get(w).View.Eye()
	for e := range sprites.Iter(w) {
		if followsEye(e) {
			continue
		}
		drawn := p.edit(e)
		drawn.Y = geom.Up(1)
		drawn.Z = cmp.Or(eye.Sub(drawn.Origin).Horizontal().Unit(), geom.Vec{Z: 1})
		drawn.X = drawn.Y.Cross(drawn.Z)
	}
}
