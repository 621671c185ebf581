package collide

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Body is an upright cylinder that walks, falls and flies. Make one with NewBody.
type Body struct {
	Radius, Height, CrouchHeight float64
	Eye                          float64 // the height of the point that takes it through a portal
	Step                         float64 // the highest ledge that it walks up
	Slope                        float64 // the steepest floor, in degrees
	JumpHeight, Gravity          float64
	Acceleration                 float64 // on the ground; in the air it has AirControl times this
	AirControl                   float64

	// What it is trying to do.
	Wish           mgl64.Vec3 // a velocity, whose height counts only when flying
	Jump           bool       // clears itself
	Crouch, Flying bool

	Velocity mgl64.Vec3 // may be set, to throw it
	Grounded bool
	Ground   ecs.Entity // what it stands on
	Stoop    float64    // how much lower than Height it is now
	Lag      float64    // how far an eye should trail, to smooth over steps
	Walked   float64    // on the ground, in the last tick
	Crossing Crossing   `json:"-"` // in the last tick
	Memory   Memory
}

// Memory is the rest of a body's state. It is public only so that it can be saved.
type Memory struct {
	Drift    geom.Vec // the velocity of what last carried it
	Downhill geom.Vec // while it is on a slope too steep to stand on
	Wedged   int      // ticks for which it has failed to slide down one
	JumpSoon int      // ticks for which a jump waits for the ground
	JumpLate int      // ticks after leaving the ground for which it may still jump
}

// NewBody returns a person's body, for an eye height.
func NewBody(eye float64) Body {
	return Body{
		Eye: eye, Radius: 0.2 * eye, Height: 1.1 * eye, CrouchHeight: 0.6 * eye, Step: 0.4 * eye, Slope: 46,
		JumpHeight: eye, Gravity: 12 * eye, Acceleration: 24 * eye, AirControl: 0.3,
	}
}

const (
	graceTicks  = 6    // by which a jump may be early or late
	wedgedTicks = 4    // after which a body that cannot slide down counts as standing
	crouchTicks = 10   // to go down or up
	lagKept     = 0.85 // each tick
	fastestFall = 5    // seconds' worth of gravity
	mostParts   = 64   // that a move is cut into; longer parts are still swept
)

func (b *Body) height() float64 { return b.Height - b.Stoop }

// Reach returns the furthest that the body can go in the next dt seconds.
func (b *Body) Reach(dt float64) float64 {
	speed := b.Velocity.Len() + b.Memory.Drift.Len() + (b.Acceleration+b.Gravity)*dt
	if b.Jump || b.Memory.JumpSoon > 0 {
		speed += b.jumpSpeed()
	}
	return speed * dt
}

func (b *Body) jumpSpeed() float64 { return math.Sqrt(2 * b.Gravity * b.JumpHeight) }

// Resting reports whether a Move would change nothing, unless the world has.
func (b *Body) Resting() bool {
	return (b.Grounded || b.Flying) && b.Wish == mgl64.Vec3{} && b.Velocity == mgl64.Vec3{} && !b.Jump && b.Memory.JumpSoon == 0 &&
		b.Lag == 0 && b.Walked == 0 && b.Crouch == (b.Stoop > 0) && (b.Stoop == 0 || b.Stoop == b.Height-b.CrouchHeight)
}

// Move runs an entity's body for dt seconds, and returns where its feet end up.
func (w *World) Move(e ecs.Entity, b *Body, feet geom.Vec, dt float64) geom.Vec {
	reach, pick := b.Reach(dt), selection{self: e, bodies: true}
	parts := min(mostParts, 1+int(reach/b.Radius))
	look := func() *surroundings {
		return w.gather(b, feet, reach/float64(parts)+b.Step, reach/float64(parts)+max(0, b.Lag), pick)
	}
	s := look()
	here := s.column(feet, 0)
	if !s.fits(here, feet.Y) {
		feet = w.Free(e, b, feet)
		s = look()
		here = s.column(feet, 0)
	}
	s.stoop(here.ceiling - feet.Y)
	b.Walked, b.Lag, b.Crossing.Portal = 0, b.Lag*lagKept, ecs.Null
	b.steer(dt)
	for part := range parts {
		if part > 0 {
			s = look()
		}
		from := feet
		if b.Grounded {
			feet, here = s.walk(feet, dt/float64(parts))
		} else {
			feet, here = s.fly(feet, dt/float64(parts))
		}
		if beyond := w.cross(b, from, feet); beyond != feet {
			feet, here.ceiling = beyond, here.ceiling+beyond.Y-feet.Y
		}
	}
	// The eye must stay inside the room that the body is known to have.
	if b.Lag = max(-b.height()/2, min(b.Lag, 2*b.Step, max(0, here.ceiling-feet.Y-b.height()))); math.Abs(b.Lag) < s.skin/100 {
		b.Lag = 0
	}
	if body := at(&w.bodies, e); body.entity == e {
		body.feet, body.height = feet, b.height()
	}
	return feet
}

// stoop crouches, or stands up as far as there is room.
func (s *surroundings) stoop(room float64) {
	most := s.Height - s.CrouchHeight
	if s.Crouch && !s.Flying {
		s.Stoop = min(most, s.Stoop+most/crouchTicks)
	} else {
		s.Stoop = max(0, s.Stoop-most/crouchTicks, min(s.Stoop, s.Height-room))
	}
}

// steer changes the velocity as the body wishes.
func (b *Body) steer(dt float64) {
	v, wish, m := geom.V(b.Velocity), geom.V(b.Wish), &b.Memory
	towards := func(from, to geom.Vec, most float64) geom.Vec {
		if gap := to.Sub(from); gap.Len() > most {
			return from.AddScaled(gap.Unit(), most)
		}
		return to
	}
	m.JumpSoon, m.JumpLate = max(0, m.JumpSoon-1), max(0, m.JumpLate-1)
	switch b.Grounded = b.Grounded && v.Y <= 0 && !b.Flying; {
	case b.Flying:
		v, *m = towards(v, wish, b.Acceleration*dt), Memory{}
	case b.Grounded:
		v, m.JumpLate = towards(v.Level(), wish.Level(), b.Acceleration*dt), graceTicks
	default: // it can steer, but gain no more speed than it wishes for, and not up a cliff
		wish = wish.Level().AddScaled(m.Downhill, max(0, -wish.Dot(m.Downhill)))
		level := v.Level().AddScaled(wish.Unit(), b.Acceleration*b.AirControl*dt)
		v = towards(geom.Vec{}, level, max(v.Level().Len(), wish.Len())).Add(geom.Up(v.Y))
	}
	if b.Jump {
		b.Jump, m.JumpSoon = false, graceTicks
	}
	if m.JumpSoon > 0 && m.JumpLate > 0 {
		v.Y, b.Grounded, m.JumpSoon, m.JumpLate, m.Wedged = b.jumpSpeed()+max(0, m.Drift.Y), false, 0, 0, 0
	}
	b.Velocity = v.Mgl()
}

// walk moves over the ground. It first tries as if everything up to a step
// high were not there, and settles for less if that ends somewhere that the
// body cannot stand.
func (s *surroundings) walk(feet geom.Vec, dt float64) (geom.Vec, column) {
	move := geom.V(s.Velocity).Level().Mul(dt).Add(s.elbow(feet))
	for _, over := range [...][2]float64{{s.Step, s.Step}, {0, s.Step}, {0, 0}} {
		end, met := feet, contacts{}
		if move != (geom.Vec{}) {
			s.fence(feet.Y+over[0], feet.Y+over[1], feet.Y+s.height())
			end, met = s.slide(feet, move)
		}
		c := s.column(end, over[1])
		rise := c.floor - feet.Y
		if lowest := c.floor; !c.firm && rise >= -s.Step {
			if rise <= s.skin {
				lowest -= s.Step / 4
			}
			c.firm = s.ledgeNear(end, lowest, feet.Y+s.Step+s.skin) || s.Memory.Wedged >= wedgedTicks && math.Abs(rise) <= s.skin
		}
		if rise > s.skin && (!c.firm || !s.fits(c, c.floor)) {
			continue
		}
		s.Velocity, s.Walked = met.allow(geom.V(s.Velocity)).Mgl(), s.Walked+end.Sub(feet).Len()
		if s.stand(c, c.firm && rise >= -s.Step-s.skin); s.Grounded {
			end.Y, s.Lag = c.floor, s.Lag-rise
		}
		return end, c
	}
	return feet, s.column(feet, 0)
}

// elbow returns a nudge away from any bodies that this one is inside.
func (s *surroundings) elbow(feet geom.Vec) (nudge geom.Vec) {
	for i := range s.others {
		o := &s.others[i]
		away := feet.Sub(o.feet).Level()
		if depth := o.radius + s.Radius - away.Len(); depth > 0 && o.feet.Y < feet.Y+s.height()-s.skin && o.feet.Y+o.height > feet.Y+s.Step {
			if away == (geom.Vec{}) {
				away.X = 1
			}
			nudge = nudge.AddScaled(away.Unit(), depth+s.skin)
		}
	}
	return nudge.Mul(min(1, s.Radius/4/max(nudge.Len(), s.skin)))
}

func (s *surroundings) stand(c column, grounded bool) {
	if s.Grounded, s.Ground = grounded, ecs.Null; grounded {
		s.Ground, s.Velocity[1], s.Memory.Drift, s.Memory.Downhill = c.ground, 0, geom.Vec{}, geom.Vec{}
	}
}

// fly moves through the air, and lands.
func (s *surroundings) fly(feet geom.Vec, dt float64) (geom.Vec, column) {
	v, m := geom.V(s.Velocity), &s.Memory
	move := v.Add(m.Drift.Level()).Mul(dt)
	if !s.Flying && v.Y > -fastestFall*s.Gravity {
		move.Y, v.Y = move.Y-s.Gravity*dt*dt/2, v.Y-s.Gravity*dt
	}
	end, met, c := s.drift(feet, move)
	v, m.Drift, m.Downhill = met.allow(v.Level()).Add(geom.Up(v.Y)), met.allow(m.Drift.Level()), geom.Vec{}
	landed := move.Y <= 0 && end.Y == c.floor
	if landed && !c.firm && feet.Y-end.Y < s.skin/10 {
		m.Wedged++
	} else {
		m.Wedged = 0
	}
	switch {
	case landed && !c.firm && m.Wedged < wedgedTicks:
		v, m.Downhill = v.AddScaled(c.normal, max(0, -v.Dot(c.normal))), c.normal.Level().Unit()
		landed = false
	case landed || end.Y < feet.Y+move.Y:
		v.Y = 0
	}
	s.Velocity = v.Mgl()
	s.stand(c, landed && !s.Flying)
	return end, c
}
