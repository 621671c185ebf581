package transform

import (
	"slices"

	"github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/geom"
)

// An entity whose Transform has OnCamera set is placed in two ways.
//
// For the game's rules, its WorldTransform follows the eye as of this tick, so it does not depend on the frame rate.
//
// The view, however, turns with the mouse in every frame. Anything that is blended between two world transforms
// would tremble against it. So the entity and those below it are drawn from the frame's own view, and only
// their local transforms are blended.

// localPose is a node's local transform as a tick began.
type localPose struct {
	transform geom.Affine
	tick      int // noTick if it must not be blended from
}

const noTick = -1

// followsEye reports whether a node's local transform is relative to its parent's eye.
func (n *node) followsEye() bool {
	return n.local.OnCamera && n.parent != nil && n.parent.entry.HasComponent(components.Camera)
}

// skipLocalBlend has a node's local transform drawn as it is now, for the rest of this tick.
func (n *node) skipLocalBlend() {
	if n.localBefore != nil {
		n.localBefore.tick = noTick
	}
}

// placeOnCameras places each node that has OnCamera set. Cameras are not tracked, so any of them may have turned.
func (h *hierarchy) placeOnCameras(jump bool) {
	h.onCamera = slices.DeleteFunc(h.onCamera, func(n *node) bool {
		n.isOnCamera = n.entry != nil && n.local.OnCamera
		if !n.isOnCamera {
			n.touchWorldTransforms() // its triangles collide again
		}
		return !n.isOnCamera
	})
	for _, n := range h.onCamera {
		h.place(n, jump)
	}
}

// rememberLocals notes the local transforms of a node and all below it, as a tick begins.
func (n *node) rememberLocals(tick int) {
	if n.localBefore == nil {
		n.localBefore = new(localPose)
	}
	*n.localBefore = localPose{n.local.Affine(), tick}
	for child := n.firstChild; child != nil; child = child.nextSibling {
		child.rememberLocals(tick)
	}
}

// drawOnCameras sets the RenderTransform of all that follows an eye, once the frame's view is known.
func (h *hierarchy) drawOnCameras(app *engine.App) error {
	frame := components.Frame.Get(app.World)
	for _, n := range h.onCamera {
		if !n.isDrawable() || !n.followsEye() || !n.parent.isDrawable() {
			continue
		}
		eye := frame.View.Frame
		if owner := n.parent.entry; owner != frame.Camera {
			drawn := components.RenderTransform.Peek(owner)
			eye = components.Camera.Get(owner).EyeAt(owner, drawn, components.EyeHeight(owner))
		}
		h.drawFrom(&eye, n, app.Clock.Alpha)
	}
	return nil
}

// isDrawable reports whether a node has been placed, and has not been removed since the last update.
func (n *node) isDrawable() bool {
	return n.world != nil && n.entry.HasComponent(components.Transform)
}

// drawFrom draws a node and all below it, given where its parent is drawn.
func (h *hierarchy) drawFrom(parent *geom.Affine, n *node, alpha float64) {
	local := n.local.Affine()
	if before := n.localBefore; before != nil && before.tick == h.tick {
		now := local
		interpolate(&local, &before.transform, &now, alpha)
	}
	drawn := components.RenderTransform.Get(n.entry)
	*drawn = parent.Mul(&local)
	h.markMoving(n) // so that it is drawn in its own place again if it leaves the camera
	for child := n.firstChild; child != nil; child = child.nextSibling {
		if child.isDrawable() && !child.followsEye() {
			h.drawFrom(drawn, child, alpha)
		}
	}
}
