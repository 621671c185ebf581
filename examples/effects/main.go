// Effects has a small world for each effect. Walk in one from the repository's root:
//
//	go run ./cmd/warren walk examples/effects/mirror.txt
//
// This program writes sheet.txt, the finely cut wall that ripple.txt bends.
package main

import (
	"fmt"
	"log"
	"os"
)

//go:generate go run .

func main() {
	const across, up, step = 40, 30, 0.1
	sheet := []byte("MATERIAL sheet texture=../../assets/textures/brick.png specular=0.3,0.3,0.3 " +
		"shader=ripple.glsl reach=0.8\nPOLYGON 4\n")
	for i := range across * up {
		for _, corner := range [][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			x, y := float64(i%across+corner[0])*step, float64(i/across+corner[1])*step
			sheet = fmt.Appendf(sheet, "%.3g %.3g 0 %.3g %.3g\n", x-2, y, x/2, y/2)
		}
	}
	if err := os.WriteFile("sheet.txt", sheet, 0o666); err != nil {
		log.Fatal(err)
	}
}
