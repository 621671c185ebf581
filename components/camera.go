package components

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/script"
)

// Camera looks at the world from an entity.
var Camera = ecs.NewComponentType[CameraData]()

// CameraData is a view from above an entity's origin. Zero values pick defaults.
type CameraData struct {
	// Positive Yaw turns left, Pitch looks up and Roll leans left, on top of the entity's own rotation.
	Yaw, Pitch, Roll float64
	Height           float64 // of the eye
	FOV              float64 // vertical; 60 by default
	Near, Far        float64 // by default, as near and as far as the level's scale allows
	Priority         int     // the camera with the highest is the one shown
	// Swing is how much of the last tick's turn was steady, as by a key. Frames ease through it.
	Swing script.Look
}

// Orientation returns the camera's axes: right, up and back.
func (c *CameraData) Orientation() geom.Affine {
	sy, cy := math.Sincos(mgl64.DegToRad(c.Yaw))
	sp, cp := math.Sincos(mgl64.DegToRad(c.Pitch))
	sr, cr := math.Sincos(mgl64.DegToRad(c.Roll))
	right, up := geom.Vec{X: cy, Z: -sy}, geom.Vec{X: sy * sp, Y: cp, Z: cy * sp}
	return geom.Affine{X: right.Mul(cr).AddScaled(up, sr), Y: up.Mul(cr).AddScaled(right, -sr), Z: geom.Vec{X: sy * cp, Y: -sp, Z: cy * cp}}
}

// SetOrientation sets the angles from axes, as Orientation returns them.
func (c *CameraData) SetOrientation(axes *geom.Affine) {
	level := axes.Z.Level().Len()
	c.Pitch = mgl64.RadToDeg(math.Atan2(-axes.Z.Y, level))
	if level < 1e-9 { // straight up or down, yaw and roll are the same thing
		c.Yaw, c.Roll = mgl64.RadToDeg(math.Atan2(-axes.X.Z, axes.X.X)), 0
		return
	}
	c.Yaw, c.Roll = mgl64.RadToDeg(math.Atan2(axes.Z.X, axes.Z.Z)), mgl64.RadToDeg(math.Atan2(axes.X.Y, axes.Y.Y))
}

// Turn adds to yaw and pitch, stopping at straight up and down. If free is set
// it turns about the camera's own axes instead, as in flight.
func (c *CameraData) Turn(by script.Look, free bool) {
	if free && by != (script.Look{}) {
		own, turn := c.Orientation(), (&CameraData{Yaw: by.Yaw, Pitch: by.Pitch}).Orientation()
		own = own.Mul(&turn)
		c.SetOrientation(&own)
		return
	}
	if c.Yaw += by.Yaw; by.Pitch != 0 {
		c.Pitch = mgl64.Clamp(c.Pitch+by.Pitch, -90, 90)
	}
}

// Frame returns the camera's axes and eye in the world, given its entity's
// place and the eye's height. Scale is left out.
func (c *CameraData) Frame(entity *geom.Affine, height float64) geom.Affine {
	own := c.Orientation()
	own.Origin = geom.Up(height)
	frame := entity.Mul(&own)
	if !entity.IsShift() {
		frame.Z = frame.Z.Unit()
		frame.X = frame.Y.Cross(frame.Z).Unit()
		frame.Y = frame.Z.Cross(frame.X)
	}
	return frame
}

// EyeHeight returns how far above its origin a camera entity's eye is now, as
// it bobs, crouches and trails over steps.
func EyeHeight(e *ecs.Entry) float64 {
	height := Camera.Get(e).Height
	if e.HasComponent(WalkBob) {
		height += WalkBob.Get(e).Offset
	}
	if e.HasComponent(Body) {
		height += Body.Get(e).Lag - Body.Get(e).Stoop
	}
	return height
}

// Eye returns a camera entity's axes and eye as of this tick. It looks along -Z.
func Eye(e *ecs.Entry) geom.Affine {
	world := WorldOf(e)
	return Camera.Get(e).Frame(&world, EyeHeight(e))
}

// WalkBob lifts and drops a Walker's camera as it walks. Remove it, or set
// Height to 0, for a steady eye.
var WalkBob = ecs.NewComponentType[WalkBobData]()

// WalkBobData is the settings and the state of a bob.
type WalkBobData struct {
	Height float64 // the furthest that the eye moves
	Stride float64 // the distance walked in one rise and fall
	// Classic is lesson 10's bob: 10 degrees a tick, stopping wherever it is.
	Classic bool

	Angle    float64 // how far through a stride
	Strength float64 // from 0 at rest to 1 under way
	Offset   float64 // the result, added to the eye's height
}

// Footstep is sent for a WalkBob's entity at the bottom of each stride.
var Footstep = events.NewEventType[ecs.Entity]()
