// The Warren is the sample game: find three keys, and get out.
package main

import (
	"os"
	"path/filepath"

	"github.com/warren/warren/assets"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/game/rules"
	"github.com/warren/warren/game/screens"
	"github.com/warren/warren/systems/cli"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/settings"
)

func plugins(folder string) []engine.Plugin {
	return []engine.Plugin{
		rules.Plugin{},
		save.Plugin{},
		settings.Plugin{File: filepath.Join(folder, "settings.txt")},
		screens.Plugin{SaveFile: filepath.Join(folder, "save.json")},
	}
}

func main() {
	configDir, _ := os.UserConfigDir() // if there is none, the files go below the working folder
	cli.Main(cli.Game{
		Name:    "the-warren",
		Title:   "The Warren",
		Summary: "Find three keys, and get out.",
		FS:      assets.FS,
		World:   []string{assets.World},
		Plugins: plugins(filepath.Join(configDir, "the-warren")),
	})
}
