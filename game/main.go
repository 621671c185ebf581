// The sample game.
package main

import (
	"github.com/warren/warren/assets"
	"github.com/warren/warren/systems/cli"
)

func main() { cli.Main(cli.Game{Name: "game", FS: assets.FS, World: []string{assets.World}}) }
