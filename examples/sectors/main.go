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
	app, err := engine.New(systems.Defaults(scene.Plugin{FS: files, Files: []string{"ground.txt", "avenue.txt"}})...)
	if err == nil {
		err = errors.Join(app.Run(context.Background()), app.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}
