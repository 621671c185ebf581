package rules

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// warden is the guard. He walks from post to post, chases the player on sight, and then retraces his steps.
var warden = ecs.NewComponentType[wardenData]()

// wardenData uses geom.Vec, whose arithmetic is the same on every processor, so that the
// game's recorded playthrough replays on any build. Other games can do with mathgl alone.
type wardenData struct {
	Posts    []geom.Vec // the points that he patrols, in order
	Next     int        // the index of the post that he is walking to
	Alert    int        // how many more ticks he will chase for
	LastSeen geom.Vec   // where he last saw the player
	Trail    []geom.Vec // points that he passed in a chase, which lead him back around the hedges
}

// Distances are in metres, and speeds in metres a second.
const (
	patrolSpeed = 2.2
	chaseSpeed  = 5.6                      // faster than the player walks, and slower than the player runs
	maxTurn     = 220 * engine.TickSeconds // degrees in a tick
	alertTicks  = 2 * engine.TickRate      // how long he chases after losing sight of the player

	wardenHeight     = 2
	wardenStepHeight = 0.4
	wardenEyeHeight  = 1.7

	sightRange   = 15
	viewCosine   = 0.5 // he sees 60 degrees to each side
	hearingRange = 2.5 // within this, he notices a player who is behind him
	catchRange   = 1.1

	trailSpacing    = 1.5 // between the points of his trail
	trailRadius     = 0.8 // within this, he has reached a point of the trail
	postRadius      = 0.5 // within this, he has reached a post
	brakingDistance = 0.5 // he slows down this near to his goal, so as not to overshoot it
)

// The colours of his lantern.
var (
	patrolColor = mesh.RGB{1, 0.85, 0.55}
	chaseColor  = mesh.RGB{1, 0.25, 0.15}
)

// Hunting reports whether a warden is after the player.
func Hunting(w ecs.World) bool {
	e, ok := warden.First(w)
	return ok && warden.Get(e).Alert > 0
}

func (g *game) spawnWarden(e *ecs.Entry, keys *level.Keys) error {
	var data wardenData
	for {
		posts, err := c.FindAll(e.World, c.Name.Peek(e).Scope, fmt.Sprint("post", len(data.Posts)+1))
		if err != nil {
			break
		}
		data.Posts = append(data.Posts, c.WorldOf(posts[0]).Origin)
	}
	if data.Posts == nil {
		keys.Failf("there is no place named post1")
	}
	warden.SetValue(e, data)
	body := collide.NewBody(wardenHeight)
	body.Step = wardenStepHeight
	c.Body.SetValue(e, body)
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: g.Warden})
	c.Sound.SetValue(e, c.SoundData{Clip: g.Sounds["warden"], Volume: 0.9, Range: 22})
	c.Light.SetValue(e, c.LightData{
		At:        mgl64.Vec3{0.42, 1.2, -0.75}, // just in front of the lantern
		Toward:    mgl64.Vec3{0, -0.25, -1},
		Cone:      80,
		Color:     patrolColor,
		Intensity: 4,
		Range:     11,
	})
	return nil
}

// updateWarden runs one tick of a warden: he looks for the player, chooses a goal and walks towards it.
func (g *game) updateWarden(e *ecs.Entry) {
	state := warden.Get(e)
	player := c.Player.MustFirst(e.World)
	transform := c.WorldOf(e)
	position := transform.Origin

	if canSee(e, &transform, player) && !Of(e.World).Won {
		if state.Alert == 0 {
			g.play(e.World, "alarm")
			Said.Publish(e.World, "He has seen you. Hold {run} to run!")
		}
		state.Alert = alertTicks
		state.LastSeen = c.WorldOf(player).Origin
		if state.LastSeen.Sub(position).Len() < catchRange {
			g.catch(e, player)
			return
		}
	}

	if state.Alert > 0 {
		state.Alert--
		state.extendTrail(position)
		walkTowards(e, &transform, state.LastSeen, chaseSpeed)
		c.Light.Get(e).Color = chaseColor
	} else {
		walkTowards(e, &transform, state.patrolGoal(position), patrolSpeed)
		c.Light.Get(e).Color = patrolColor
	}
}

// extendTrail adds a position to the trail, unless it is near the last one.
func (w *wardenData) extendTrail(position geom.Vec) {
	if len(w.Trail) == 0 || w.Trail[len(w.Trail)-1].Sub(position).Len() > trailSpacing {
		w.Trail = append(w.Trail, position)
	}
}

// patrolGoal returns the end of the trail or, if there is no trail, the next post.
// Once he has reached that point, the following call returns the one after it.
func (w *wardenData) patrolGoal(position geom.Vec) geom.Vec {
	if len(w.Trail) > 0 {
		last := len(w.Trail) - 1
		goal := w.Trail[last]
		if goal.Sub(position).Horizontal().Len() < trailRadius {
			w.Trail = w.Trail[:last]
		}
		return goal
	}
	goal := w.Posts[w.Next]
	if goal.Sub(position).Horizontal().Len() < postRadius {
		w.Next = (w.Next + 1) % len(w.Posts)
	}
	return goal
}

// walkTowards asks the physics to move a warden towards a goal, and turns him a little to face it.
func walkTowards(e *ecs.Entry, transform *geom.Affine, goal geom.Vec, speed float64) {
	toGoal := goal.Sub(transform.Origin).Horizontal()
	c.Body.Get(e).Wish = toGoal.Mul(speed / max(toGoal.Len(), brakingDistance)).Mgl()

	goalYaw := geom.Atan2(-toGoal.X, -toGoal.Z)
	turn := math.Remainder(goalYaw-transform.Yaw(), 360) // the shorter of the two turns
	c.Transform.Get(e).Rotate(mgl64.Clamp(turn, -maxTurn, maxTurn), mgl64.Vec3{0, 1, 0})
}

// canSee reports whether a warden notices the player. Nothing may stand between them, and
// unless he is already chasing, the player must be in front of him or very near.
func canSee(e *ecs.Entry, transform *geom.Affine, player *ecs.Entry) bool {
	eye := transform.Origin.Add(geom.Up(wardenEyeHeight))
	toPlayer := c.Eye(player).Origin.Sub(eye)
	distance := toPlayer.Len()
	if distance > sightRange {
		return false
	}
	outOfView := toPlayer.Unit().Dot(transform.Z) > -viewCosine // he faces along -Z
	if outOfView && distance > hearingRange && warden.Get(e).Alert == 0 {
		return false
	}
	hit, ok := c.Solids.Get(e.World).Ray(eye.Mgl(), toPlayer.Mgl(), sightRange, e.Entity())
	return ok && hit.Entity == player.Entity()
}

// catch sends the warden back to his first post, and the player to the last checkpoint.
func (g *game) catch(e, player *ecs.Entry) {
	state := warden.Get(e)
	state.Alert = 0
	state.Trail = nil
	state.Next = 0
	c.SendTo(e, c.HomeData{Feet: state.Posts[0].Mgl()})
	c.SendTo(player, c.Home.GetValue(player))
	Of(e.World).Caught++
	Caught.Publish(e.World, struct{}{})
	Said.Publish(e.World, "Caught. Keep behind the hedges, and out of his light.")
	g.play(e.World, "wrong")
}
