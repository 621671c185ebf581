package obj

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/warren/warren/internal/text"
)

// mtlMaterial is a material as its MTL file writes it. What the file leaves out is nil.
type mtlMaterial struct {
	place    text.Place
	exporter exporter

	diffuse, specular, emissive, filter *rawColor // Kd, Ks, Ke and Tf
	exponent, illum                     *float64  // Ns and illum
	opacity, transparency               *float64  // d and Tr
	diffuseMap, emissiveMap, opacityMap *textureMap
	normalMap                           *textureMap
	bumpMap                             *textureMap // which may hold heights or normals
}

// textureMap is a line such as map_Kd.
type textureMap struct {
	place         text.Place
	name          string
	scale, offset [2]float32
	strength      float32 // from -bm
	channel       string  // from -imfchan
}

func (r *parser) readMTL(s *text.Scanner) {
	exporter := cmp.Or(detectExporter(s.Peek()), r.exporter)
	if exporter == blender && r.exporter == oldBlender { // it writes its version only in the OBJ file
		exporter = oldBlender
	}
	m := &mtlMaterial{} // what comes before any newmtl is dropped
	for s.Next() && !r.Stopped() {
		keyword, rest := cutWord(s.Bytes())
		if bytes.EqualFold(keyword, []byte("newmtl")) {
			m = &mtlMaterial{place: s.Place, exporter: exporter}
			r.library.define(nameOf(rest), m)
			r.parsedSize += definitionSize + 4*int64(len(rest))
			r.countMemory()
			continue
		}
		isMap := m.read(s, string(keyword), rest)
		if isMap {
			r.parsedSize += int64(len(rest))
		}
	}
}

// read takes in one line of a material, and reports whether it was a texture map.
// A broken line is no reason to refuse a model, so it earns a warning.
func (m *mtlMaterial) read(s *text.Scanner, keyword string, rest []byte) (isMap bool) {
	switch strings.ToLower(keyword) {
	case "kd":
		m.diffuse = cmp.Or(readColor(s, keyword, rest), m.diffuse)
	case "ks":
		m.specular = cmp.Or(readColor(s, keyword, rest), m.specular)
	case "ke":
		m.emissive = cmp.Or(readColor(s, keyword, rest), m.emissive)
	case "tf":
		if m.exporter == maya { // other exporters write meaningless values
			m.filter = readColor(s, keyword, rest)
		}
	case "ns":
		m.exponent = readValue(s, keyword, rest)
	case "illum":
		m.illum = readValue(s, keyword, rest)
	case "d":
		m.opacity = readValue(s, keyword, bytes.TrimPrefix(bytes.TrimSpace(rest), []byte("-halo")))
	case "tr":
		m.transparency = readValue(s, keyword, rest)
	case "map_kd":
		m.diffuseMap = readTextureMap(s.Place, rest)
		return true
	case "map_ke":
		m.emissiveMap = readTextureMap(s.Place, rest)
		return true
	case "norm", "map_norm", "map_normal", "map_kn":
		m.normalMap = readTextureMap(s.Place, rest)
		return true
	case "bump", "map_bump":
		m.bumpMap = readTextureMap(s.Place, rest)
		return true
	case "map_d", "map_opacity":
		m.opacityMap = readTextureMap(s.Place, rest)
		return true
	}
	return false
}

// readColor reads r g b, or one number for all three. It returns nil for anything else.
func readColor(s *text.Scanner, keyword string, rest []byte) *rawColor {
	if word, _ := cutWord(rest); string(word) == "spectral" || string(word) == "xyz" {
		return nil
	}
	var c rawColor
	n, err := readNumbers(rest, c[:], 3)
	switch {
	case len(n) == 3 && err != nil:
		s.Warnf("%s: %v. The first three are used", keyword, err)
	case len(n) == 1 && len(bytes.Fields(beforeComment(rest))) == 1:
		c = rawColor{c[0], c[0], c[0]}
	case err != nil:
		s.Warnf("%s is ignored: %v", keyword, err)
		return nil
	}
	return &rawColor{max(c[0], 0), max(c[1], 0), max(c[2], 0)}
}

// readValue reads one number, or returns nil. Some exporters write it three times, as a colour.
func readValue(s *text.Scanner, keyword string, rest []byte) *float64 {
	var buffer [3]float64
	n, err := readNumbers(rest, buffer[:], 1)
	if len(n) == 0 {
		s.Warnf("%s is ignored: %v", keyword, err)
		return nil
	}
	return new(max(n[0], 0))
}

// mapOptions says how many values each option of a texture map takes, at most.
var mapOptions = map[string]int{
	"-blendu": 1, "-blendv": 1, "-bm": 1, "-boost": 1, "-cc": 1, "-clamp": 1, "-colorspace": 1, "-imfchan": 1,
	"-mm": 2, "-o": 3, "-s": 3, "-t": 3, "-texres": 1, "-type": 1,
}

// readTextureMap reads options, then a name. It returns nil if there is no name.
func readTextureMap(place text.Place, line []byte) *textureMap {
	m := &textureMap{place: place, scale: [2]float32{1, 1}, strength: 1}
	for {
		word, rest := cutWord(line)
		option := strings.ToLower(string(word))
		if mapOptions[option] == 0 {
			break
		}
		line = m.readOption(option, rest)
	}
	m.name = nameOf(line)
	if name := withoutComment(m.name); name == "" || name == "." { // Blender writes a dot for a picture with no file
		return nil
	}
	return m
}

// readOption reads the values of an option, and returns what follows them.
func (m *textureMap) readOption(option string, line []byte) []byte {
	for i := range mapOptions[option] {
		word, rest := cutWord(line)
		var number [1]float64
		_, err := readNumbers(word, number[:], 1)
		if i > 0 && err != nil {
			break
		}
		line = rest
		switch {
		case option == "-imfchan":
			m.channel = string(word)
		case err != nil || i >= len(m.scale):
		case option == "-bm":
			m.strength = float32(number[0])
		case option == "-s":
			m.scale[i] = float32(number[0])
		case option == "-o":
			m.offset[i] = float32(number[0])
		}
	}
	return line
}
