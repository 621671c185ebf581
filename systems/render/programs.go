//go:build cgo

package render

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/warren/warren/engine/gfx"
)

var (
	//go:embed shaders/surface.vert
	surfaceVertex string
	//go:embed shaders/surface.frag
	surfaceFragment string
)

// features is what a variant of the surface shader does. Each is a #define, so
// that a plain surface pays for none of them.
type features uint16

const (
	textured features = 1 << iota
	tinted
	cutOut
	coloured
	instanced
)

var featureNames = []string{"TEXTURED", "TINTED", "CUT_OUT", "COLOURED", "INSTANCED"}

// The texture units.
const imageUnit = 0

func (f features) header() string {
	var b strings.Builder
	b.WriteString("#version 330 core\n")
	for i, name := range featureNames {
		fmt.Fprintf(&b, "#define %s %d\n", name, f>>i&1)
	}
	return b.String()
}

// program is a variant, and what it was last told.
type program struct {
	*gfx.Program
	projection, model, origin, color, emissive gfx.Uniform

	view int // the renderer's count of views
}

func (r *renderer) program(f features) (*program, error) {
	if p := r.programs[f]; p != nil {
		return p, nil
	}
	linked, err := r.device.NewProgram(f.header()+surfaceVertex, f.header()+surfaceFragment)
	if err != nil {
		return nil, fmt.Errorf("the driver (%s) refuses a built-in shader: %w", r.device.Renderer, err)
	}
	linked.Use()
	linked.SetUnit("image", imageUnit)
	at := linked.Uniform
	r.programs[f] = &program{Program: linked, projection: at("projection"), model: at("model"), origin: at("origin"), color: at("color"), emissive: at("emissive")}
	return r.programs[f], nil
}
