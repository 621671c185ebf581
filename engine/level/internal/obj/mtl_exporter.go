package obj

import (
	"bytes"
	"regexp"

	"github.com/warren/warren/engine/level/internal/load"
)

// exporter is the program that wrote a model. Programs mean different things by the same MTL.
type exporter int

const (
	unknownExporter exporter = iota
	blender                  // 2.8 and later, whose materials are physically based
	oldBlender               // 2.5 to 2.79
	maya
	sketchUp
	rhino
	otherModeler // any other modeller in which a texture replaces the colour
	scanner      // photogrammetry, and the tools that clean it up
)

// The first of these that a comment at the top of a file matches names its exporter.
var exporterComments = []struct {
	pattern  *regexp.Regexp
	exporter exporter
}{
	{regexp.MustCompile(`(?i)^#\s*Blender(3D| v?24\d)`), otherModeler}, // before 2.5 it had no linear light
	{regexp.MustCompile(`(?i)^#\s*Blender v?2\.[5-7]`), oldBlender},
	{regexp.MustCompile(`(?i)^#\s*Blender\b.*(\d\.\d|MTL File|OBJ File)`), blender},
	{regexp.MustCompile(`(?i)^#\s*This file uses \w+ as units for non-parametric`), maya},
	{regexp.MustCompile(`(?i)\bSketchUp\b`), sketchUp},
	{regexp.MustCompile(`(?i)^#\s*Rhino\b`), rhino},
	{regexp.MustCompile(`(?i)3ds ?Max|Max2(Mtl|Obj)|Cinema ?4D|ZBrush`), otherModeler},
	{regexp.MustCompile(`(?i)MeshLab|Agisoft|RealityCapture|Capturing ?Reality|AliceVision|Polycam|Zephyr|Pix4D`),
		scanner},
}

// detectExporter goes by the comments that a file starts with.
func detectExporter(start []byte) exporter {
	const maxHeaderSize = 2048
	for line := range load.Lines(start[:min(len(start), maxHeaderSize)]) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' && !bytes.HasPrefix(line, []byte("mtllib")) {
			break
		}
		for _, known := range exporterComments {
			if bytes.HasPrefix(line, []byte("#")) && known.pattern.Match(line) {
				return known.exporter
			}
		}
	}
	return unknownExporter
}

// writesLinearLight reports whether colours are in linear light, and not in sRGB.
func (e exporter) writesLinearLight() bool { return e == blender || e == oldBlender }

// replacesColors reports whether a texture or vertex colours are shown instead
// of Kd, which the format has them multiply.
func (e exporter) replacesColors() bool { return e != unknownExporter }

// showsTextureAlpha reports whether the alpha of map_Kd is always opacity, though no map_d says so.
func (e exporter) showsTextureAlpha() bool { return e == sketchUp || e == rhino || e == maya }
