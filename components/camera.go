package components

import (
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
	// Swing is the part of the last tick's turn that came from keys or a stick. Frames interpolate it.
	Swing script.Look
}

// orientation returns the camera's axes: right, up and back.
func (c *CameraData) orientation() geom.Affine {
	sinYaw, cosYaw := geom.Sincos(c.Yaw)
	sinPitch, cosPitch := geom.Sincos(c.Pitch)
	sinRoll, cosRoll := geom.Sincos(c.Roll)
	right := geom.Vec{X: cosYaw, Z: -sinYaw}
	up := geom.Vec{X: sinYaw * sinPitch, Y: cosPitch, Z: cosYaw * sinPitch}
	return geom.Affine{
		X: right.Mul(cosRoll).AddScaled(up, sinRoll),
		Y: up.Mul(cosRoll).AddScaled(right, -sinRoll),
		Z: geom.Vec{X: sinYaw * cosPitch, Y: -sinPitch, Z: cosYaw * cosPitch},
	}
}

// SetOrientation sets the angles from the camera's axes: right, up and back.
func (c *CameraData) SetOrientation(axes *geom.Affine) {
	const gimbalLock = 1e-9 // so near to straight up or down, yaw and roll are the same thing
	horizontal := axes.Z.Horizontal().Len()
	c.Pitch = geom.Atan2(-axes.Z.Y, horizontal)
	if horizontal < gimbalLock {
		c.Yaw = geom.Atan2(-axes.X.Z, axes.X.X)
		c.Roll = 0
		return
	}
	c.Yaw = axes.Yaw()
	c.Roll = geom.Atan2(axes.X.Y, axes.Y.Y)
}

// Turn adds to yaw and pitch, stopping at straight up and down. If free is set
// it turns about the camera's own axes instead, as in flight.
func (c *CameraData) Turn(by script.Look, free bool) {
	if free && by != (script.Look{}) {
		angles := CameraData{Yaw: by.Yaw, Pitch: by.Pitch}
		turn := angles.orientation()
		own := c.orientation()
		own = own.Mul(&turn)
		c.SetOrientation(&own)
		return
	}
	c.Yaw += by.Yaw
	if by.Pitch != 0 {
		c.Pitch = mgl64.Clamp(c.Pitch+by.Pitch, -90, 90)
	}
}

// Frame returns the camera's axes and eye in the world, given its entity's
// place and the eye's height. Scale is left out.
func (c *CameraData) Frame(entity *geom.Affine, height float64) geom.Affine {
	own := c.orientation()
	own.Origin = geom.Up(height)
	frame := entity.Mul(&own)
	if !entity.IsShift() {
		frame.Orthonormalize()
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
		height += Body.Get(e).StepSmoothing - Body.Get(e).CrouchOffset
	}
	return height
}

// Eye returns a camera entity's eye in the world, as of this tick. Its Position and Forward aim a ray.
func Eye(e *ecs.Entry) geom.Affine {
	world := WorldOf(e)
	return Camera.Get(e).EyeAt(e, &world, EyeHeight(e))
}

// EyeAt is Eye for this camera on an entity that is at the given place, with its eye at the given height.
// A Body stays upright and keeps its size however its entity is turned or scaled, so its eye is straight above it.
func (c *CameraData) EyeAt(e *ecs.Entry, place *geom.Affine, height float64) geom.Affine {
	eye := c.Frame(place, height)
	if e.HasComponent(Body) {
		eye.Origin = place.Origin.Add(geom.Up(height))
	}
	return eye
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
