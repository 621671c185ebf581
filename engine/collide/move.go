package collide

import (
	"math"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// This is a kinematic character controller. A body is an upright cylinder, and each tick goes as follows.
//
//  1. Depenetrate, if something has been put inside the body (room.go).
//  2. Crouch or stand, accelerate towards the wish, and jump (body.go).
//  3. Cut the move into substeps no longer than the radius. For each, gather the
//     nearby triangles (surroundings.go), separate from overlapping bodies, then do 4 to 6.
//  4. Collide and slide horizontally. This is solved in 2D: the body is a circle, and the
//     walls between its feet and its head are line segments (slide.go). Stepping up is
//     leaving out whatever is lower than a step. If that ends where the body cannot
//     stand, the slide is tried again with less left out.
//  5. Probe the ground: the highest point under the body's disc. On the ground, snap
//     to it. In the air, move vertically between it and the ceiling, and land.
//  6. If the eye has crossed a portal, take the body to the exit (portal.go).
//
// Slopes need no case of their own: a walkable one is a low step in every substep.
// In the air, steps are measured from the ground below and not from the feet. So
// a jump keeps its speed over whatever could be walked up, yet reaches no higher.

const (
	maxSubsteps     = 64   // longer substeps are still swept, so nothing tunnels
	wedgedTicks     = 4    // after which a body that cannot slide down a steep slope counts as standing
	smoothingKept   = 0.85 // the share of Body.StepSmoothing that is left after a tick
	terminalSeconds = 5    // the fastest fall, in seconds' worth of gravity
)

// Move runs an entity's body for dt seconds, and returns where its feet end up.
// SetBody and Commit must come first, in each tick.
func (w *World) Move(e ecs.Entity, b *Body, feet geom.Vec, dt float64) geom.Vec {
	record := w.recordOf(e)
	if record.asleep && record.feet == feet {
		return feet
	}
	before := *b
	w.usedDistantState = false
	end := w.simulate(e, b, feet, dt)
	w.moveCylinderAmong(record, b.cylinder(e, end), &w.near)
	if end == feet && !w.usedDistantState && *b == before {
		w.sleep(record, b)
	}
	return end
}

func (w *World) simulate(e ecs.Entity, b *Body, feet geom.Vec, dt float64) geom.Vec {
	reach := b.Reach(dt)
	substeps := 1 + int(min(maxSubsteps-1, reach/b.Radius))
	reach /= float64(substeps)
	gather := func() *surroundings {
		horizontal := reach + max(b.Step, b.maxNudge())
		vertical := reach + max(0, b.StepSmoothing)
		return w.gather(b, feet, horizontal, vertical, selection{self: e, bodies: true})
	}
	s := gather()
	here := s.column(feet, 0)
	if !s.fits(here, feet.Y) {
		feet = w.depenetrate(e, b, feet, s.spliced)
		s = gather()
		here = s.column(feet, 0)
	}
	// Crouching moves the eye, so that too can take the body through a portal.
	start := stance{feet, b.CrouchOffset}
	b.updateCrouch(here.ceiling - feet.Y)
	if b.CrouchOffset != start.crouchOffset {
		feet, _ = w.crossPortal(e, b, start, feet)
		s = gather()
	}
	b.Walked = 0
	b.StepSmoothing *= smoothingKept
	b.accelerate(dt)
	for i := range substeps {
		if i > 0 {
			s = gather()
		}
		start = stance{feet, b.CrouchOffset}
		feet = s.separate(feet)
		if b.Grounded {
			feet, here = s.groundMove(feet, dt/float64(substeps))
		} else {
			feet, here = s.airMove(feet, dt/float64(substeps))
		}
		if exit, hitPortal := w.crossPortal(e, b, start, feet); hitPortal {
			feet = exit
			here = gather().column(feet, 0)
		}
	}
	b.clampSmoothing(here.ceiling - feet.Y)
	return feet
}

// clampSmoothing keeps the shown eye inside the room that the body is known to have.
func (b *Body) clampSmoothing(headroom float64) {
	b.StepSmoothing = min(b.StepSmoothing, 2*b.Step, max(0, headroom-b.height()))
	b.StepSmoothing = max(b.StepSmoothing, -b.height()/2)
	if math.Abs(b.StepSmoothing) < b.negligible() {
		b.StepSmoothing = 0
	}
}

// groundMove walks for a substep. It returns the new feet and the column there.
func (s *surroundings) groundMove(feet geom.Vec, dt float64) (geom.Vec, column) {
	move := geom.V(s.Velocity).Horizontal().Mul(dt)
	for _, over := range [...]clearance{{walls: s.Step, floors: s.Step}, {floors: s.Step}, {}} {
		end, touched := s.slideOver(feet, move, over)
		c := s.column(end, over.floors)
		rise := c.floor - feet.Y
		if !c.standable && rise >= -s.Step {
			c.standable = s.canWalkOnSteep(end, c.floor)
		}
		if rise > s.margin && !(c.standable && s.fits(c, c.floor)) {
			continue
		}
		s.Velocity = touched.clip(geom.V(s.Velocity)).Mgl()
		s.Walked += end.Sub(feet).Len()
		s.setGround(c, c.standable && rise >= -s.Step-s.margin)
		if s.Grounded {
			end.Y = c.floor
			s.StepSmoothing -= rise
		}
		return end, c
	}
	return feet, s.column(feet, 0)
}

// canWalkOnSteep reports whether a walking body may stand on a floor that is too steep. It may if that is the
// bevel of a step, as a ledge nearby shows, or a crevice that it has failed to slide down.
func (s *surroundings) canWalkOnSteep(feet geom.Vec, floor float64) bool {
	rise := floor - feet.Y
	low := floor
	if rise <= s.margin { // going down a bevel, the tread ahead is a little lower
		low -= float64(s.Step / 4)
	}
	if _, ok := s.highestLedge(feet, low, feet.Y+s.Step+s.margin); ok {
		return true
	}
	return s.Memory.Wedged >= wedgedTicks && math.Abs(rise) <= s.margin
}

func (b *Body) setGround(c column, grounded bool) {
	b.Grounded = grounded
	if !grounded {
		b.Ground = ecs.Null
		return
	}
	b.Ground = c.ground
	b.Velocity[1] = 0
	b.Memory.Drift = geom.Vec{}
	b.Memory.Downhill = geom.Vec{}
}

// airMove falls or flies for a substep, and lands. It returns the new feet and the column there.
func (s *surroundings) airMove(feet geom.Vec, dt float64) (geom.Vec, column) {
	velocity := geom.V(s.Velocity)
	memory := &s.Memory
	move := velocity.Add(memory.Drift.Horizontal()).Mul(dt)
	if !s.Flying && velocity.Y > -terminalSeconds*s.Gravity {
		gained := float64(s.Gravity * dt)
		move.Y -= float64(gained * dt / 2)
		velocity.Y -= gained
	}
	end, touched, c := s.airSlide(feet, move.Horizontal())
	end.Y = s.moveVertically(feet.Y, move.Y, c)
	s.StepSmoothing -= max(0, end.Y-feet.Y-max(0, move.Y)) // what a step has lifted it by

	velocity = touched.clip(velocity.Horizontal()).Add(geom.Up(velocity.Y))
	memory.Drift = touched.clip(memory.Drift.Horizontal())
	memory.Downhill = geom.Vec{}
	landed := move.Y <= 0 && end.Y == c.floor
	onSteep := landed && !c.standable
	stalled := feet.Y-end.Y < s.margin/10
	if onSteep && stalled {
		memory.Wedged++
	} else {
		memory.Wedged = 0
	}
	hitCeiling := end.Y < feet.Y+move.Y
	switch {
	case onSteep && memory.Wedged < wedgedTicks:
		velocity = velocity.AddScaled(c.normal, max(0, -velocity.Dot(c.normal)))
		memory.Downhill = c.normal.Horizontal().Unit()
		landed = false
	case landed || hitCeiling:
		velocity.Y = 0
	}
	s.Velocity = velocity.Mgl()
	s.setGround(c, landed && !s.Flying)
	return end, c
}

// airSlide moves horizontally in the air, over whatever could be walked up from the ground below.
func (s *surroundings) airSlide(feet, move geom.Vec) (geom.Vec, contacts, column) {
	if move != (geom.Vec{}) {
		stepTop := s.groundBelow(feet) + s.Step
		step := max(0, min(s.Step, stepTop-feet.Y))
		run := move.Len()
		for _, over := range [...]clearance{{walls: step, floors: step, run: run}, {floors: step, run: run}} {
			end, touched := s.slideOver(feet, move, over)
			c := s.column(end, s.Step)
			if !c.standable && c.floor <= stepTop {
				_, c.standable = s.highestLedge(end, c.floor, stepTop+s.margin)
			}
			if c.floor <= feet.Y+s.margin || c.standable && s.fits(c, c.floor) {
				return end, touched, c
			}
		}
	}
	end, touched := s.slideOver(feet, move, clearance{})
	return end, touched, s.column(end, 0)
}

// groundBelow returns the height of the ground that the body could stand on below its feet, or -Inf. Over a
// steep face, that is the ground at the face's foot, if it is near.
func (s *surroundings) groundBelow(feet geom.Vec) float64 {
	c := s.column(feet, 0)
	if c.standable || c.ground == ecs.Null {
		return c.floor
	}
	height, _ := s.highestLedge(feet, c.floor-s.Step, c.floor)
	return height
}

// moveVertically returns the height of the feet after a rise or fall between a column's floor and ceiling.
func (s *surroundings) moveVertically(feet, rise float64, c column) float64 {
	limit := max(feet, c.ceiling-s.height())
	return max(c.floor, min(feet+rise, limit))
}

// separate moves a body a little way out of any others that it overlaps. Bodies do not block that, or those in
// the middle of a crowd would be caged by the ones around them.
func (s *surroundings) separate(feet geom.Vec) geom.Vec {
	nudge := s.separation(feet)
	if nudge == (geom.Vec{}) {
		return feet
	}
	s.throughBodies = true
	end, _, c := s.airSlide(feet, nudge)
	s.throughBodies = false
	end.Y = max(end.Y, c.floor)
	return end
}

func (b *Body) maxNudge() float64 { return float64(b.Radius / 4) }

// separation returns a horizontal nudge away from any bodies that this one overlaps.
func (s *surroundings) separation(feet geom.Vec) geom.Vec {
	const goldenAngle = 137.5 // in degrees; its multiples are spread evenly round a circle
	var nudge geom.Vec
	for i := range s.others {
		other := &s.others[i]
		away := feet.Sub(other.feet).Horizontal()
		depth := other.radius + s.Radius - away.Len()
		if depth <= 0 || other.feet.Y >= feet.Y+s.height()-s.margin || other.feet.Y+other.height <= feet.Y+s.Step {
			continue
		}
		if away == (geom.Vec{}) { // bodies at one point each leave in a direction of their own
			away.X, away.Z = geom.Sincos(goldenAngle * float64(s.self.Index()))
		}
		nudge = nudge.AddScaled(away.Unit(), depth+s.margin)
	}
	return moveTowards(geom.Vec{}, nudge, s.maxNudge())
}
