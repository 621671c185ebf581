package level

import (
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// The parts of a level are declared in package desc, where the readers of all
// formats can reach them. Their fields and methods are documented there.
type (
	// Sector is geometry and whatever stands in it, all placed by one matrix.
	Sector = desc.Sector
	// Include is a copy of another file, as a child of a sector.
	Include = desc.Include
	// Start is where the player's feet begin.
	Start = desc.Start
	// Entity is something for a plugin to make.
	Entity = desc.Entity
	// Keys reads the options of an entity. Methods such as Number, Vec, Color, Text and Flag
	// return their fallback for a key that is absent or wrong, and Err says what was wrong.
	Keys = desc.Keys
	// Pair is one key=value. Keys are in lower case.
	Pair = desc.Pair
	// Light is a point light, a spot or the sun.
	Light = desc.Light
	// Opening is a mirror or a portal.
	Opening = desc.Opening
	// Environment is what surrounds the geometry: ambient light, sky and fog.
	Environment = desc.Environment
	// Sky is what lies behind everything: a panorama, or else a gradient.
	Sky = desc.Sky
	// Fog thickens evenly with distance.
	Fog = desc.Fog
	// ToneMap brings light of any brightness into the range of the screen.
	ToneMap = desc.ToneMap
	// QuakeLight is what a Quake map says about all of its light: its minimum, its sky, its dirt and its bounce.
	QuakeLight = quakelight.World
)

type (
	// Problem is one thing that is wrong in a file. It has a File, a Line, a Severity and a Message.
	Problem = text.Problem
	// Problems is a list of them. Its Err method returns nil unless one is an Error.
	Problems = text.Problems
)

// The severities of a Problem.
const (
	Error   = text.Error
	Warning = text.Warning
)
