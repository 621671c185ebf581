// Sectors loads several files into one world, with no command line: it is the
// whole of a program on the engine's own API.
//
//	go run ./examples/sectors
package main

import (
	"context"
	"embed"
	"errors"
	"log"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/scene"
)

//go:embed *.txt
var files embed.FS

func main() {
	world := scene.Plugin{FS: files, Files: []string{"ground.txt", "avenue.txt"}}
	app, err := engine.New(systems.Defaults(world)...)
	if err != nil {
		log.Fatal(err)
	}
	runErr := app.Run(context.Background())
	closeErr := app.Close()
	if err := errors.Join(runErr, closeErr); err != nil {
		log.Fatal(err)
	}
}
