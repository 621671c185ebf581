package transform

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/geom"
)

// frame sets RenderTransform for whatever moved in the last tick, or stopped before it.
func (h *hierarchy) frame(app *engine.App) error {
	h.drawnSinceTick = true
	if err := h.update(app, true); err != nil {
		return err
	}
	kept := 0
	for _, n := range h.moving {
		if n.entry == nil {
			continue
		}
		n.isMoving = n.motion.Tick == h.tick && app.Clock.Alpha < 1 && !n.motion.From.Equal(n.world)
		if !n.isMoving {
			*components.RenderTransform.Get(n.entry) = *n.world
			continue
		}
		h.drawBetweenTicks(n, app.Clock.Alpha)
		h.moving[kept] = n
		kept++
	}
	clear(h.moving[kept:])
	h.moving = h.moving[:kept]
	return nil
}

// markMoving has the next frame set a node's RenderTransform.
func (h *hierarchy) markMoving(n *node) {
	if !n.isMoving {
		n.isMoving = true
		h.moving = append(h.moving, n)
	}
}

// drawBetweenTicks sets the RenderTransform of a node that moved in the last tick.
//
// The child of a parent that spins fast is blended in the parent's space. In the
// world's, it would cut across the arc, and the parts of a wheel would close in on its hub.
func (h *hierarchy) drawBetweenTicks(n *node, alpha float64) {
	if n.drawnIn == h.updates {
		return
	}
	n.drawnIn = h.updates
	drawn := components.RenderTransform.Get(n.entry)
	parent := n.parent
	if parent == nil || !h.turnedFast(parent) {
		interpolate(drawn, &n.motion.From, n.world, alpha)
		return
	}
	h.drawBetweenTicks(parent, alpha)
	from := relativeTo(&parent.motion.From, &n.motion.From)
	to := relativeTo(parent.world, n.world)
	var local geom.Affine
	interpolate(&local, &from, &to, alpha)
	*drawn = components.RenderTransform.Peek(parent.entry).Mul(&local)
}

// turnedFast reports whether a node's move in the last tick is one that interpolate uses slerp for.
func (h *hierarchy) turnedFast(n *node) bool {
	if n.world == nil || n.motion.Tick != h.tick {
		return false
	}
	return !nearlyAligned(&n.motion.From, n.world) && canSlerp(&n.motion.From, n.world)
}

// relativeTo returns a world transform in the space of another.
func relativeTo(space, world *geom.Affine) geom.Affine {
	toSpace := space.Inverse()
	return toSpace.Mul(world)
}

// interpolate sets out to the transform that is t of the way from a to b. Position
// and scale are blended linearly, and rotation by spherical linear interpolation (slerp).
func interpolate(out, a, b *geom.Affine, t float64) {
	turned := a.X != b.X || a.Y != b.Y || a.Z != b.Z
	switch {
	case !turned:
		*out = *b
	case nearlyAligned(a, b):
		*out = lerpAxes(a, b, t)
	case canSlerp(a, b):
		*out = slerpAxes(a, b, t)
	default:
		*out = *b
	}
	out.Origin = a.Origin.Lerp(b.Origin, t)
}

// nearlyAligned reports whether two sets of axes are within 2 degrees of each other, and about as long. A linear
// blend then shrinks them by less than one part in 6,000, and costs far less than slerp.
func nearlyAligned(a, b *geom.Affine) bool {
	const minCosine = 0.9994
	near := func(p, q geom.Vec) bool { return p.Dot(q) > minCosine/2*(p.Dot(p)+q.Dot(q)) }
	return near(a.X, b.X) && near(a.Y, b.Y) && near(a.Z, b.Z)
}

// canSlerp reports whether a rotation leads from a to b. None does if either is flat, or if just one is mirrored.
func canSlerp(a, b *geom.Affine) bool { return a.Det()*b.Det() > 0 }

func lerpAxes(a, b *geom.Affine, t float64) geom.Affine {
	return geom.Affine{X: a.X.Lerp(b.X, t), Y: a.Y.Lerp(b.Y, t), Z: a.Z.Lerp(b.Z, t)}
}

func slerpAxes(a, b *geom.Affine, t float64) geom.Affine {
	fromRotation, fromScale := decompose(a)
	toRotation, toScale := decompose(b)
	matrix := mgl64.QuatSlerp(fromRotation, toRotation, t).Mat4() // it takes the shorter way round
	rotation := geom.FromMat4(&matrix)
	scale := lerpAxes(&fromScale, &toScale, t)
	return rotation.Mul(&scale)
}

// decompose splits a transform's axes into a rotation and what comes before it: scale, shear and mirroring.
func decompose(a *geom.Affine) (mgl64.Quat, geom.Affine) {
	axes := geom.Affine{X: a.X, Y: a.Y, Z: a.Z}
	rotation := axes
	rotation.Orthonormalize()
	return mgl64.Mat4ToQuat(rotation.Mat4()), relativeTo(&rotation, &axes)
}
