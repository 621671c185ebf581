// Generate writes the sample game's assets into the working folder. Run it with
// go generate ./assets.
package main

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	writeTextures()
	writeSounds()
	writeProps()
	writeWorld()
}

func write(name string, content []byte) {
	err := os.MkdirAll(filepath.Dir(name), 0o777)
	if err == nil {
		err = os.WriteFile(name, content, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}
