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

// KeyColors holds the colours of the three keys, by name.
var KeyColors = map[string]mesh.RGB{"amber": {1, 0.7, 0.2}, "jade": {0.3, 0.9, 0.55}, "azure": {0.35, 0.65, 1}}

// Art is what the game's rules show and play.
type Art struct {
	Key, Warden *mesh.Mesh
	Flame       *mesh.Texture
	Sounds      map[string]*audio.Clip
}

// Load decodes the Art.
func Load() (*Art, error) {
	const flameFrames, flameFramesPerSecond = 8, 12
	key, keyErr := level.LoadMesh(FS, "props/key.txt")
	warden, wardenErr := level.LoadMesh(FS, "props/warden.txt")
	flame, flameErr := level.LoadAnimation(FS, "textures/flame.png", flameFrames, flameFramesPerSecond)
	sounds, soundsErr := loadSounds()
	art := &Art{Key: key, Warden: warden, Flame: flame, Sounds: sounds}
	return art, errors.Join(soundsErr, keyErr, wardenErr, flameErr)
}

// loadSounds decodes every sound, and names each after its file.
func loadSounds() (map[string]*audio.Clip, error) {
	sounds := map[string]*audio.Clip{}
	files, err := fs.ReadDir(FS, "sounds")
	for _, file := range files {
		clip, clipErr := audio.Load(FS, "sounds/"+file.Name())
		sounds[strings.TrimSuffix(file.Name(), ".wav")] = clip
		err = errors.Join(err, clipErr)
	}
	return sounds, err
}
