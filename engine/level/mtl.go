package level

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// objMaterial is a material by name, which may be used before it is defined.
type objMaterial struct {
	*mesh.Material // nil until then
	scale, offset  [2]float32
	usedAt         int
	hasD           bool
}

func (r *objReader) material(name string) *objMaterial {
	if r.materials[name] == nil {
		r.materials[name] = &objMaterial{scale: [2]float32{1, 1}}
	}
	return r.materials[name]
}

// locate finds a file that an exporter named, perhaps by where it was on the
// author's machine: it tries ever shorter ends of the path, beside the file from.
func (r *reader) locate(from, name string) (found string, err error) {
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	tries := []string{name}
	for i := max(1, len(parts)-8); i < len(parts); i++ {
		tries = append(tries, path.Join(parts[i:]...))
	}
	for _, try := range append(tries, "textures/"+parts[len(parts)-1]) {
		var tryErr error
		if found, tryErr = r.find(relative(from, try)); tryErr == nil {
			return found, nil
		}
		err = cmp.Or(err, tryErr)
	}
	return found, err
}

// libraries reads the files of one mtllib line, whose names may hold spaces.
func (r *objReader) libraries(line string) {
	var names []string
	pending := ""
	for word := range strings.SplitAfterSeq(line, " ") {
		if pending += word; strings.HasSuffix(strings.ToLower(nameOf([]byte(word))), ".mtl") {
			names, pending = append(names, nameOf([]byte(pending))), ""
		}
	}
	if pending != "" {
		names = append(names, nameOf([]byte(pending)))
	}
	for _, name := range names {
		found, err := r.locate(r.File, name)
		if err != nil {
			r.Warnf("mtllib %s: %s. Its materials are shown as placeholders", text.Quote(name), text.Cause(err))
			r.Once("library")
		} else if r.Once("mtllib " + found) {
			r.others = append(r.others, text.Read(r.load.fsys, found, r.readMTL)...)
		}
	}
}

func (r *objReader) readMTL(s *text.Scanner) {
	m := &objMaterial{Material: &mesh.Material{}} // what comes before any newmtl is dropped
	var buffer [3]float64
	color := func(rest []byte) (c mesh.RGB) {
		if word, _ := cutWord(rest); string(word) == "spectral" || string(word) == "xyz" {
			return mesh.White
		}
		n := numbersOf(s, rest, buffer[:], 1)
		for i := range c {
			c[i] = float32(max(0, min(1, n[i%len(n)])))
		}
		return c
	}
	for s.Next() {
		switch keyword, rest := cutWord(s.Bytes()); strings.ToLower(string(keyword)) {
		case "newmtl":
			m = r.material(nameOf(rest))
			m.Material, m.hasD = mesh.Plain(1, 1, 1), false
		case "kd":
			m.Color = color(rest)
		case "ks":
			m.Specular = color(rest)
		case "ke":
			m.Emissive = color(rest)
		case "ns":
			m.Shininess = float32(max(1, numbersOf(s, rest, buffer[:1], 1)[0]))
		case "d":
			m.Transparency, m.hasD = 1-color([]byte(strings.TrimPrefix(string(rest), "-halo")))[0], true
		case "tr": // some exporters write 1 for opaque, and none means a surface to vanish
			if share := color(rest)[0]; !m.hasD && share < 1 {
				m.Transparency = share
			}
		case "map_kd":
			m.Texture = r.textureMap(s, string(rest), m)
		case "map_ke":
			m.Glow = r.textureMap(s, string(rest), &objMaterial{})
		}
	}
}

// mapOptions says how many values each option of a texture map takes, at most.
var mapOptions = map[string]int{
	"-blendu": 1, "-blendv": 1, "-bm": 1, "-boost": 1, "-cc": 1, "-clamp": 1, "-colorspace": 1, "-imfchan": 1,
	"-mm": 2, "-o": 3, "-s": 3, "-t": 3, "-texres": 1, "-type": 1,
}

func (r *objReader) textureMap(s *text.Scanner, line string, m *objMaterial) *mesh.Texture {
	for {
		option, rest := cutWord([]byte(strings.TrimSpace(line)))
		most, known := mapOptions[string(option)]
		if !known {
			break
		}
		for i := range most {
			value, after := cutWord(rest)
			n, err := text.List(string(value))
			if len(after) == 0 || i > 0 && err != nil {
				break
			}
			if rest = after; err == nil && i < 2 && checkCoordinates(n) == nil {
				if into := map[string]*[2]float32{"-s": &m.scale, "-o": &m.offset}[string(option)]; into != nil {
					into[i] = float32(n[0])
				}
			}
		}
		line = string(rest)
	}
	name := nameOf([]byte(line))
	found, err := r.locate(s.File, name)
	var texture *mesh.Texture
	if err == nil {
		texture, err = r.texture(found)
	}
	return orPlaceholder(s, name, texture, err)
}

// finishMaterials stands in for those that were used and never defined.
func (r *objReader) finishMaterials() {
	libraryMissing := !r.Once("library")
	for _, name := range slices.Sorted(maps.Keys(r.materials)) {
		m := r.materials[name]
		switch {
		case m.Material != nil:
			if m.Texture != nil && m.Color == (mesh.RGB{}) { // a black Kd under a texture means that it is not used
				m.Color = mesh.White
			}
			if m.Glow != nil && m.Emissive == (mesh.RGB{}) {
				m.Emissive = mesh.White
			}
			m.Material = r.shared(m.Material)
		case name != "" && name != "None" && name != "(null)" && !strings.EqualFold(name, "default"): // exporters' words for no material
			if m.Material = r.shared(mesh.Textured(mesh.Placeholder())); !libraryMissing {
				r.Report(m.usedAt, text.Warning, "the material "+text.Quote(name)+" is not defined, so a placeholder is shown")
			}
		}
	}
}
