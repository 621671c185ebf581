package components

import "github.com/warren/warren/engine/ecs"

// Player marks the entity that the player controls.
var Player = ecs.NewTag("Player")

// Walker turns an entity's Input into movement, the way that its Camera faces.
var Walker = ecs.NewComponentType(NewWalker(0.25))

// WalkerData is how fast a walker is, in units and degrees a second.
type WalkerData struct {
	Speed, RunSpeed float64
	TurnSpeed       float64
	// Flying moves and turns in all six degrees of freedom.
	Flying bool
	// Classic cannot fly, and tells the bob when it goes backwards, as in lesson 10.
	Classic bool

	// Walked is how far it went on foot in the last tick, if it has no Body.
	// A classic walker's is negative when it goes backwards.
	Walked float64
}

// NewWalker returns the default speeds for an eye height.
func NewWalker(eye float64) WalkerData {
	return WalkerData{Speed: 3 * eye, RunSpeed: 6 * eye, TurnSpeed: 120}
}
