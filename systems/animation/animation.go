// Package animation plays each components.Animation and components.Animator, and shows each components.Sprite.
package animation

import (
	"math"

	"github.com/warren/warren/systems/internal/drawing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
)

// Plugin adds the systems "animation.before-tick", "animation.tick",
// "animation.before-physics", "animation.reset" and "animation".
type Plugin struct{}

// Requires names the plugin that sprites turn to.
func (Plugin) Requires() []string { return []string{"camera"} }

// Build adds the plugin to an app.
func (Plugin) Build(app *engine.App) error {
	animators := newAnimators()
	skins := newSkins(&app.Clock)
	s := &state{
		animators: animators,
		cards:     newCards(),
		flipBooks: newFlipBooks(drawing.Scene.Get(app.World)),
		followers: newFollowers(animators, skins.watch),
		skins:     skins,
	}
	solids := []string{"physics.before-tick"} // a solid frame is there for the whole of its first tick
	app.Add(
		engine.System{
			Name: "animation.before-tick", Stage: engine.PreTick,
			Before: []string{"transform.before-tick"}, Run: s.followers.catchUp,
		},
		engine.System{
			Name: "animation.before-physics", Stage: engine.Physics,
			Before: []string{"transform.before-physics"}, Run: s.followers.move,
		},
		engine.System{Name: "animation.tick", Stage: engine.PreTick, BeforeIfPresent: solids, Run: s.tick},
		engine.System{Name: "animation.reset", Stage: engine.Transform, Before: []string{"transform"}, Run: s.reset},
		engine.System{Name: "animation", Stage: engine.Transform, After: []string{"camera"}, Run: s.draw})
	return nil
}

type state struct {
	cards     cards
	flipBooks flipBooks
	poser     poser
	animators *animators
	followers followers
	skins     *skins
}

// tick brings Triangles up to date before the game's rules run, so that what
// they find does not depend on whether a frame was drawn since the last tick.
func (s *state) tick(app *engine.App) error {
	s.cards.update(app.World)
	for e := range c.Animation.Iter(app.World) {
		s.advance(e)
	}
	s.animators.advance(app.World)
	return nil
}

func (s *state) advance(e *ecs.Entry) {
	a := c.Animation.Get(e)
	a.Ticks++
	s.flipBooks.show(e, a)
	if a.Once && periods(a, a.Ticks-1) < 1 && periods(a, a.Ticks) >= 1 {
		c.AnimationEnded.Publish(e.World, e.Entity())
	}
}

func (s *state) reset(app *engine.App) error {
	s.poser.reset()
	return s.followers.catchUp(app)
}

func (s *state) draw(app *engine.App) error {
	s.cards.update(app.World)
	s.flipBooks.showAll(app.World)
	s.skins.update(app.World)
	s.poser.spinAndHover(app.World, app.Clock.Alpha)
	s.poser.turnSprites(app.World)
	return nil
}

// period returns the seconds that an animation takes.
func period(a *c.AnimationData) float64 {
	if a.Period == 0 {
		return 1
	}
	return math.Abs(a.Period)
}

// periods returns how many times an animation plays in some ticks.
func periods(a *c.AnimationData, ticks int) float64 {
	const rounding = 1e-9 // without it, a frame that is due exactly on a tick can come a tick late
	return float64(max(0, ticks))/(period(a)*engine.TickRate) + rounding
}
