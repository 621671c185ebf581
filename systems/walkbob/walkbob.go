// Package walkbob lifts and drops the eye of whoever has a components.WalkBob.
package walkbob

import (
	"math"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Plugin adds the system "walkbob".
type Plugin struct{}

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	app.Add(engine.System{Name: "walkbob", Stage: engine.PostTick, Run: func(app *engine.App) error {
		c.WalkBob.Each(app.World, step)
		return nil
	}})
	return nil
}

const (
	classicStep   = 10   // degrees a tick
	easing        = 0.06 // of the full strength, each tick
	footfallAngle = 270  // the angle at which a foot comes down
	stillDivisor  = 1000 // moving less than a stride divided by this, in a tick, is standing still
)

func step(e *ecs.Entry) {
	bob := c.WalkBob.Get(e)
	walked := 0.0
	if e.HasComponent(c.Body) {
		walked = c.Body.Get(e).Walked
	} else if e.HasComponent(c.Walker) {
		walked = c.Walker.Get(e).Walked
	}
	before := bob.Angle
	switch {
	case bob.Classic:
		bob.Strength = 1
		if walked != 0 {
			bob.Angle += math.Copysign(classicStep, walked)
		}
	case walked > bob.Stride/stillDivisor && bob.Stride > 0:
		bob.Angle += 360 * walked / bob.Stride
		bob.Strength = min(1, bob.Strength+easing)
	default:
		bob.Strength = max(0, bob.Strength-easing)
	}
	if before < footfallAngle && bob.Angle >= footfallAngle {
		c.Footstep.Publish(e.World, e.Entity())
	}
	bob.Angle = math.Mod(bob.Angle, 360)
	eased := bob.Strength * bob.Strength * (3 - 2*bob.Strength) // smoothstep
	sin, _ := geom.Sincos(bob.Angle)
	bob.Offset = bob.Height * eased * sin
}
