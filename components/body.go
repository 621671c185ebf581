package components

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/geom"
)

// Body makes an entity walk, fall and collide as the player does, with its
// origin as its feet. Size one with collide.NewBody, and steer it by its Wish.
// Triangles on the entity or below it are how it looks, and are not solid.
var Body = ecs.NewComponentType(collide.NewBody(0.25))

// Solids answers ray, sweep and overlap queries about the world as it was at the
// start of the tick or, from the Physics stage on, after that.
var Solids = ecs.NewResource[collide.World]()

// Home is where a body returns to when it falls out of the world.
var Home = ecs.NewComponentType[HomeData]()

// HomeData is a place to stand, and a way to face, both in the world.
type HomeData struct {
	Feet mgl64.Vec3
	Yaw  float64
}

// SendTo puts an entity at a place at once, and at rest.
func SendTo(e *ecs.Entry, place HomeData) {
	MoveTo(e, place.Feet)
	Transform.Get(e).Jump = true
	if e.HasComponent(Body) {
		b := Body.Get(e)
		b.Velocity = mgl64.Vec3{}
		b.Grounded = false
		b.StepSmoothing = 0
		b.Memory = collide.Memory{}
	}
	if e.HasComponent(Camera) {
		camera := Camera.Get(e)
		camera.Yaw = place.Yaw - WorldOf(e).Yaw()
		camera.Pitch = 0
		camera.Roll = 0
	}
}

// Fell is sent for a body that is falling below everything. One with a Home has been sent there.
var Fell = events.NewEventType[ecs.Entity]()

// Blocked is sent when geometry was moved into a body that had nowhere to go.
// The move has been undone.
var Blocked = events.NewEventType[Contact]()

// Trigger is a box, in its entity's space, that notices bodies. Make one with NewBox.
var Trigger = ecs.NewTracked[geom.Box]().SetName("Trigger")

// NewBox returns a box for a Trigger or a UseBox, from its center and its width, height and depth.
func NewBox(center, size mgl64.Vec3) geom.Box {
	return geom.Around(geom.V(center), geom.V(size).Abs().Mul(0.5))
}

// Entered and Exited are sent as a body begins and ceases to touch a Trigger. One
// that passes right through within a tick causes both.
var (
	Entered = events.NewEventType[Contact]()
	Exited  = events.NewEventType[Contact]()
)

// Contact is an entity that has met a body.
type Contact struct{ Entity, Body ecs.Entity }

// Used is sent when someone presses Use while looking at something within reach.
var Used = events.NewEventType[Usage]()

// Usage is who used what, and where.
type Usage struct {
	collide.Hit
	By ecs.Entity
}

// Signal tells an entity to do what it does, such as a door to open. Body is who set it off, and may be Null.
var Signal = events.NewEventType[Contact]()

// Started is sent as a door, lift or button begins to move.
var Started = events.NewEventType[ecs.Entity]()
