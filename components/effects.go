package components

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
)

// Light is a point light, a spot or a sun, in its entity's space. Every light casts shadows.
var Light = ecs.NewTracked(LightData{Color: mesh.White, Intensity: 1})

// LightData is a light's settings.
type LightData = level.Light

// Ambient is light that is everywhere. A world with no Ambient and no Light is
// unlit, and shows its colours as they are stored. Of this and each of the next six,
// the first entity to have one counts.
var Ambient = ecs.NewComponentType[mesh.RGB]().SetName("Ambient")

// AmbientSlope makes the ambient light uneven, so that shapes show in the shade. A surface gets
// it times 1 + normal·slope. The slope's length should be under 1. It does nothing with Bounce.
var AmbientSlope = ecs.NewComponentType[mgl64.Vec3]().SetName("AmbientSlope")

// Bounce makes light bounce off surfaces, times its value, and keeps ambient light out of corners.
var Bounce = ecs.NewComponentType(1.0).SetName("Bounce")

// QuakeLight is what a Quake map says about all of its light.
var QuakeLight = ecs.NewComponentType[level.QuakeLight]()

// ToneMap brings light of any brightness into the range of the screen.
var ToneMap = ecs.NewComponentType[level.ToneMap]()

// Sky is what lies behind everything.
var Sky = ecs.NewComponentType[level.Sky]()

// Fog hides what is far away.
var Fog = ecs.NewComponentType[level.Fog]()

// Effects is a game's own post-processing. Each is applied to the picture in turn, after the tone map and before the HUD.
var Effects = ecs.NewResource[[]Effect]()

// Effect is GLSL that works on the finished picture, and four numbers for it.
type Effect = render.Effect

// Opening is a mirror or a portal.
var Opening = ecs.NewTracked(OpeningData{Tint: mesh.White})

// OpeningData is a rectangle in its entity's space. Make one with NewMirror or NewPortal.
type OpeningData struct {
	Corners [4]geom.Vec // counter-clockwise from the bottom left, seen from the front
	Tint    mesh.RGB
	// To is the entity with the Opening that this one leads to. It is Null for a
	// mirror. A portal whose exit has gone is not there.
	To ecs.Entity
}

// NewMirror returns a mirror that faces +Z, with the middle of its bottom edge
// at the origin. Give its entity Triangles too, to make it solid.
func NewMirror(width, height float64) OpeningData { return NewPortal(width, height, ecs.Null) }

// NewPortal is NewMirror for a portal.
func NewPortal(width, height float64, to ecs.Entity) OpeningData {
	x := width / 2
	corners := [4]geom.Vec{{X: -x}, {X: x}, {X: x, Y: height}, {X: -x, Y: height}}
	return OpeningData{Corners: corners, Tint: mesh.White, To: to}
}

// Crossed is sent when a body has gone through a portal.
var Crossed = events.NewEventType[Contact]()
