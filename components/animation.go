package components

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
)

// Sprite is an upright picture that turns to face the camera. It takes over its entity's Triangles.
var Sprite = ecs.NewTracked[SpriteData]()

// SpriteData is a picture whose bottom edge is centred on the entity. A texture with several frames plays them.
type SpriteData struct {
	Texture       *mesh.Texture
	Width, Height float64
	Glows         bool // it is as bright in the dark
}

// Animation moves an entity's mesh, for show: it changes where the entity is
// Drawn and which Triangles it has, but not its Transform.
var Animation = ecs.NewComponentType[AnimationData]()

// AnimationData is a spin, a hover and a flip-book, any of which may be left out.
type AnimationData struct {
	Spin   float64 // degrees a second, about the vertical
	Hover  float64 // how far it rises and falls
	Period float64 // seconds for one hover, and for all the frames
	Frames []*mesh.Mesh
}
