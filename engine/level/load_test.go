package level_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

// BenchmarkLoad reads a bumpy field of 180,000 triangles, written in several ways.
func BenchmarkLoad(b *testing.B) {
	const side = 301
	var rows, vertices, faces strings.Builder
	vertex := func(i int) string { return fmt.Sprintf("%d.25 0.%03d %d.75\n", i%side, i*i%997, i/side) }
	for i := range side * side {
		vertices.WriteString("v " + vertex(i))
		if i%side > 0 && i > side {
			rows.WriteString(vertex(i) + vertex(i-side) + vertex(i-side-1) + vertex(i-1))
			fmt.Fprintf(&faces, "f %d %d %d\nf %[1]d %[3]d %d\n", i+1, i+1-side, i-side, i)
		}
	}
	model := vertices.String() + faces.String()
	for name, content := range map[string]string{
		"sector file":        "POLYGON 4\n" + rows.String(),
		"decimal commas":     "POLYGON 4\n" + strings.ReplaceAll(rows.String(), ".", ","),
		"OBJ":                model,
		"OBJ, two materials": "mtllib m.mtl\nusemtl a\nf 1 2 3\nusemtl b\n" + model,
	} {
		fsys := leveltest.Files("a", content, "m.mtl", "newmtl a\nnewmtl b\nKd 1 0 0")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := level.Load(fsys, "a"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
