// Warren walks through, checks, simulates, photographs and times levels.
package main

import "github.com/warren/warren/systems/cli"

func main() {
	cli.Main(cli.Game{
		Summary: "Save a level and walk in it: Warren opens glTF, sector files, OBJ and Quake maps with no bake step.",
	})
}
