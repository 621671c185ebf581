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

const (
	columns, rows = 40, 30
	quadSize      = 0.1
	left          = -2 // so that the wall is centred on x = 0
	textureSize   = 2

	header = "MATERIAL sheet texture=../../assets/textures/brick.png specular=0.3,0.3,0.3 " +
		"shader=ripple.glsl reach=0.8\n" +
		"POLYGON 4\n"
)

func main() {
	sheet := []byte(header)
	for row := range rows {
		for column := range columns {
			for _, corner := range [][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
				x := float64(column+corner[0]) * quadSize
				y := float64(row+corner[1]) * quadSize
				sheet = fmt.Appendf(sheet, "%.3g %.3g 0 %.3g %.3g\n", left+x, y, x/textureSize, y/textureSize)
			}
		}
	}
	if err := os.WriteFile("sheet.txt", sheet, 0o666); err != nil {
		log.Fatal(err)
	}
}
