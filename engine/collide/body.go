package collide

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Body is an upright cylinder that walks, falls and flies. Make one with NewBody.
// Saved games know its fields by their names or, where they have one, by their tags.
type Body struct {
	Radius, Height, CrouchHeight float64
	Eye                          float64 // the height of the point that takes it through a portal
	Step                         float64 // the highest ledge that it walks up
	Slope                        float64 // the steepest floor, in degrees
	JumpHeight, Gravity          float64
	Acceleration                 float64 // on the ground; in the air it has AirControl times this
	AirControl                   float64

	// What it is trying to do.
	Wish           mgl64.Vec3 // a velocity in the world, whose height counts only when flying
	Jump           bool       // clears itself
	Crouch, Flying bool

	Velocity      mgl64.Vec3 // may be set, to throw it
	Grounded      bool
	Ground        ecs.Entity // what it stands on
	CrouchOffset  float64    `json:"Stoop"` // how much lower than Height it is now
	StepSmoothing float64    `json:"Lag"`   // how far above its place an eye is shown
	Walked        float64    // on the ground, in the last tick
	Crossing      Crossing   `json:"-"` // in the last tick; later ticks do not depend on it
	Memory        Memory
}

// Memory is the rest of a body's state. It is public only so that it can be saved.
type Memory struct {
	Drift    geom.Vec // the velocity of the platform that last carried it
	Downhill geom.Vec // while it is on a slope too steep to stand on
	Wedged   int      // ticks for which it has failed to slide down one
	JumpSoon int      // the jump buffer: ticks for which a jump waits for the ground
	JumpLate int      // coyote time: ticks after leaving the ground for which it may still jump
}

// NewBody returns a person's body, for an eye height.
func NewBody(eye float64) Body {
	return Body{
		Eye:          eye,
		Radius:       0.2 * eye,
		Height:       1.1 * eye,
		CrouchHeight: 0.6 * eye,
		Step:         0.4 * eye,
		Slope:        46,
		JumpHeight:   eye,
		Gravity:      12 * eye,
		Acceleration: 24 * eye,
		AirControl:   0.3,
	}
}

const (
	jumpGraceTicks = 6  // by which a jump may be early or late
	crouchTicks    = 10 // to go down or up
)

// Validate returns an error that names the first field with which the body cannot be moved.
func (b *Body) Validate() error {
	// NaN and infinity both survive a sum, so a valid body costs one test.
	vectors := geom.V(b.Wish).Add(geom.V(b.Velocity)).Add(b.Memory.Drift).Add(b.Memory.Downhill)
	sum := vectors.X + vectors.Y + vectors.Z + b.Radius + b.Height + b.CrouchHeight + b.Eye + b.Step + b.Slope +
		b.JumpHeight + b.Gravity + b.Acceleration + b.AirControl + b.CrouchOffset + b.StepSmoothing + b.Walked
	if !geom.Finite(sum) {
		return b.nonFiniteField()
	}
	if b.Radius <= 0 {
		return fmt.Errorf("its Body.Radius is %v, and must be above 0", b.Radius)
	}
	return nil
}

func (b *Body) nonFiniteField() error {
	for _, field := range []struct {
		name  string
		value float64
	}{
		{"Radius", b.Radius}, {"Height", b.Height}, {"CrouchHeight", b.CrouchHeight}, {"Eye", b.Eye},
		{"Step", b.Step}, {"Slope", b.Slope}, {"JumpHeight", b.JumpHeight}, {"Gravity", b.Gravity},
		{"Acceleration", b.Acceleration}, {"AirControl", b.AirControl},
		{"CrouchOffset", b.CrouchOffset}, {"StepSmoothing", b.StepSmoothing}, {"Walked", b.Walked},
	} {
		if !geom.Finite(field.value) {
			return fmt.Errorf("its Body.%s is %v", field.name, field.value)
		}
	}
	for _, field := range []struct {
		name  string
		value geom.Vec
	}{
		{"Wish", geom.V(b.Wish)}, {"Velocity", geom.V(b.Velocity)},
		{"Memory.Drift", b.Memory.Drift}, {"Memory.Downhill", b.Memory.Downhill},
	} {
		if !field.value.Finite() {
			return fmt.Errorf("its Body.%s is %v", field.name, field.value.Mgl())
		}
	}
	return nil
}

func (b *Body) height() float64 { return b.Height - b.CrouchOffset }

// eyeHeight returns the height of the point whose crossing a portal takes the body with it.
func (b *Body) eyeHeight() float64 { return b.Eye - b.CrouchOffset }

func (b *Body) eyeAt(feet geom.Vec) geom.Vec { return feet.Add(geom.Up(b.eyeHeight())) }

// Reach returns the furthest that the body can go in the next dt seconds.
func (b *Body) Reach(dt float64) float64 {
	speed := geom.V(b.Velocity).Len() + b.Memory.Drift.Len() + float64((b.Acceleration+math.Abs(b.Gravity))*dt)
	if b.Jump || b.Memory.JumpSoon > 0 {
		speed += b.speedToRise(b.JumpHeight)
	}
	return float64(speed * dt)
}

// speedToRise returns the upward speed that takes the body to a height.
func (b *Body) speedToRise(height float64) float64 { return math.Sqrt(max(0, 2*b.Gravity*height)) }

// updateCrouch crouches, or stands up as far as the headroom allows.
func (b *Body) updateCrouch(headroom float64) {
	full := b.Height - b.CrouchHeight
	if b.Crouch && !b.Flying {
		b.CrouchOffset = min(full, b.CrouchOffset+full/crouchTicks)
	} else {
		b.CrouchOffset = max(0, b.CrouchOffset-full/crouchTicks, min(b.CrouchOffset, b.Height-headroom))
	}
}

// accelerate changes the velocity towards the body's wish, and starts a jump.
func (b *Body) accelerate(dt float64) {
	velocity := geom.V(b.Velocity)
	wish := geom.V(b.Wish)
	memory := &b.Memory
	memory.JumpSoon = max(0, memory.JumpSoon-1)
	memory.JumpLate = max(0, memory.JumpLate-1)
	b.Grounded = b.Grounded && velocity.Y <= 0 && !b.Flying
	switch {
	case b.Flying:
		velocity = moveTowards(velocity, wish, b.Acceleration*dt)
		*memory = Memory{}
	case b.Grounded:
		velocity = moveTowards(velocity.Horizontal(), wish.Horizontal(), b.Acceleration*dt)
		memory.JumpLate = jumpGraceTicks
	default:
		// In the air it can steer, but gain no more speed than it wishes for, and not up a cliff.
		wish = wish.Horizontal().AddScaled(memory.Downhill, max(0, -wish.Dot(memory.Downhill)))
		steered := velocity.Horizontal().AddScaled(wish.Unit(), b.Acceleration*b.AirControl*dt)
		maxSpeed := max(velocity.Horizontal().Len(), wish.Len())
		velocity = moveTowards(geom.Vec{}, steered, maxSpeed).Add(geom.Up(velocity.Y))
	}
	if b.Jump {
		b.Jump = false
		memory.JumpSoon = jumpGraceTicks
	}
	if memory.JumpSoon > 0 && memory.JumpLate > 0 {
		velocity.Y = b.speedToRise(b.JumpHeight) + max(0, memory.Drift.Y)
		b.Grounded = false
		memory.JumpSoon = 0
		memory.JumpLate = 0
		memory.Wedged = 0
	}
	b.Velocity = velocity.Mgl()
}

func moveTowards(from, to geom.Vec, maxDistance float64) geom.Vec {
	if gap := to.Sub(from); gap.Len() > maxDistance {
		return from.AddScaled(gap.Unit(), maxDistance)
	}
	return to
}
