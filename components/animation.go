package components

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/mesh"
)

// Sprite is an upright picture that turns to face the camera. It takes over its entity's Triangles.
// On a camera, or below an entity that is, it is drawn as its Transform says, and faces its own +Z.
var Sprite = ecs.NewTracked[SpriteData]()

// SpriteData is a picture whose bottom edge is centred on the entity. A texture with several frames plays them.
type SpriteData struct {
	Texture       *mesh.Texture
	Width, Height float64
	Glows         bool // it is as bright in the dark
}

// Animation is a spin, a hover and a flip-book. The first two are for show: they
// change where the entity and those below it are drawn, but no Transform. The
// flip-book changes the entity's Triangles, at the start of a tick.
var Animation = ecs.NewComponentType[AnimationData]()

// AnimationData is an animation, any part of which may be left out, and how far it has got.
type AnimationData struct {
	Spin   float64 // degrees a second, about the vertical
	Hover  float64 // how far it rises and falls
	Period float64 // seconds for one hover, and for all the frames; 0 means 1
	// Frames is the flip-book. A save does not hold it.
	Frames []*mesh.Mesh `json:"-"`
	// Once stops the flip-book at its last frame, and sends AnimationEnded.
	Once bool
	// Ticks is how long it has played. Set it to 0 to start again.
	Ticks int
}

// AnimationEnded is sent when an entity's Animation has played its frames Once.
var AnimationEnded = events.NewEventType[ecs.Entity]()
