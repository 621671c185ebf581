// Package assets holds the sample game's levels, textures and sounds. All of
// them are made by the program in the folder generate.
package assets

import "embed"

//go:generate go run ./generate

// FS holds the files. The folder World is the game's whole world.
//
//go:embed world textures
var FS embed.FS

// World is the folder of FS that holds the level files.
const World = "world"
