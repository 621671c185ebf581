// Package assets holds the sample game's levels, models, textures and sounds.
// All of them are made by the program in the folder generate.
package assets

import (
	"embed"
	"errors"
	"io/fs"
	"strings"

	"github.com/warren/warren/engine/audio"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

//go:generate go run ./generate

// FS holds the files.
//
//go:embed world props textures sounds
var FS embed.FS

// World is the folder of FS that holds the level files.
const World = "world"

// KeyColors are the three keys', by name.
var KeyColors = map[string]mesh.RGB{"amber": {1, 0.7, 0.2}, "jade": {0.3, 0.9, 0.55}, "azure": {0.35, 0.65, 1}}

// Art is what the game's rules show and play.
type Art struct {
	Key, Warden *mesh.Mesh
	Flame       *mesh.Texture
	Sounds      map[string]*audio.Clip
}

// Load decodes the Art.
func Load() (*Art, error) {
	art := &Art{Sounds: map[string]*audio.Clip{}}
	var errs [4]error
	art.Key, errs[0] = level.LoadMesh(FS, "props/key.txt")
	art.Warden, errs[1] = level.LoadMesh(FS, "props/warden.txt")
	art.Flame, errs[2] = level.LoadAnimation(FS, "textures/flame.png", 8, 12)
	sounds, err := fs.ReadDir(FS, "sounds")
	for _, file := range sounds {
		art.Sounds[strings.TrimSuffix(file.Name(), ".wav")], errs[3] = audio.Load(FS, "sounds/"+file.Name())
		err = errors.Join(err, errs[3])
	}
	return art, errors.Join(err, errs[0], errs[1], errs[2])
}
