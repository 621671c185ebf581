package level

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// skin is what a texture's name stands for.
type skin struct {
	material *mesh.Material
	size     [2]float64 // in texels
}

// wardrobe finds a map's textures, in WADs or as loose pictures.
type wardrobe struct {
	*reader
	wads    []*wad
	palette []byte
	folders []string
	skins   map[string]skin
	lost    []string // WADs, which matter only if a texture is missing too
	sky     *Sky
}

// role is what a texture's name says about a face.
type role uint8

const (
	ordinary  role = iota
	hidden         // not drawn, but solid
	editorial      // the whole brush is only for editors and compilers
	skyward
	watery
)

func roleOf(texture string) role {
	name := path.Base(texture)
	switch {
	case slices.Contains([]string{"hint", "hintskip", "trigger", "aaatrigger", "origin", "areaportal", "monsterclip", "botclip", "donotenter"}, name):
		return editorial
	case slices.Contains([]string{"skip", "null", "nodraw", "caulk", "bevel", "clip", "playerclip", "weapclip"}, name):
		return hidden
	case strings.HasPrefix(name, "sky"):
		return skyward
	case strings.HasPrefix(name, "*") || strings.HasPrefix(name, "!"):
		return watery
	}
	return ordinary
}

// above returns a map's folder and those above it, in which its game's files may lie.
func (w *wardrobe) above() (folders []string) {
	for up := ""; len(up) <= 3*6; up += "../" {
		if folder := relative(w.File, up); w.load.onDisk || fs.ValidPath(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (w *wardrobe) seek(names ...string) (string, bool) {
	for _, folder := range w.above() {
		for _, name := range names {
			if found, err := w.find(relative(folder+"/file", name)); err == nil {
				return found, true
			}
		}
	}
	return "", false
}

func newWardrobe(r *reader, world *mapEntity) *wardrobe {
	w := &wardrobe{reader: r, skins: map[string]skin{}}
	for name := range strings.SplitSeq(strings.ReplaceAll(world.text("wad"), `\`, "/"), ";") {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if err := w.addWAD(name); err != nil {
			w.lost = append(w.lost, fmt.Sprintf("%s (%s)", name, text.Cause(err)))
		}
		if folder, ok := w.seek(strings.TrimSuffix(name, path.Ext(name))); ok { // one that has been unpacked
			w.folders = append(w.folders, folder)
		}
	}
	for _, folder := range w.above() {
		if found, err := w.load.find(path.Join(folder, "textures")); err == nil {
			w.folders = append(w.folders, found)
		}
	}
	w.folders = append(w.folders, path.Dir(w.File))
	if w.wads != nil && w.palette == nil {
		if found, ok := w.seek("gfx/palette.lmp", "palette.lmp", "id1/gfx/palette.lmp"); ok {
			w.palette, _ = readAll(w.load.fsys, found) // each texture that needs it says so
		}
	}
	return w
}

func (w *wardrobe) addWAD(name string) error {
	found, ok := w.seek(name, path.Base(name), "wads/"+path.Base(name))
	if !ok {
		return fs.ErrNotExist
	}
	data, err := readAll(w.load.fsys, found)
	if err != nil {
		return err
	}
	archive, err := parseWAD(data)
	if err == nil {
		if w.wads = append(w.wads, archive); w.palette == nil && len(archive.lumps["palette"]) == paletteSize {
			w.palette = archive.lumps["palette"]
		}
	}
	return err
}

var fileSpelling = strings.NewReplacer("*", "star_", "+", "plus_", "-", "minu_")

// picture returns one frame of a texture, and its full-bright part if it has one.
func (w *wardrobe) picture(name string) (base, glow *image.NRGBA, err error) {
	for _, archive := range w.wads {
		if lump := archive.lumps[name]; lump != nil {
			return archive.decode(lump, w.palette, name[0] == '{')
		}
	}
	spelt := fileSpelling.Replace(name[:min(1, len(name))]) + name[min(1, len(name)):]
	for _, folder := range w.folders {
		for _, file := range []string{name, spelt, spelt + "_fbr", strings.ReplaceAll(name, "*", "#")} {
			for _, extension := range []string{".png", ".tga", ".jpg", ".jpeg", ".bmp", ".gif"} {
				if found, ok := w.listed(path.Join(folder, file+extension)); ok {
					return w.loose(found, strings.HasSuffix(file, "_fbr"))
				}
			}
		}
	}
	return nil, nil, fs.ErrNotExist
}

// listed is find, from the folder's listing: a map tries thousands of names.
func (w *wardrobe) listed(name string) (string, bool) {
	w.file.uses = append(w.file.uses, w.load.key(name))
	folder, _ := w.load.find(path.Dir(name)) // a missing one lists nothing
	matches := w.load.list(folder)[strings.ToLower(path.Base(name))]
	if len(matches) == 0 {
		return "", false
	}
	return path.Join(folder, matches[0]), true
}

func (w *wardrobe) loose(name string, fullBright bool) (base, glow *image.NRGBA, err error) {
	texture, err := LoadTexture(w.load.fsys, name)
	if err != nil {
		return nil, nil, err
	}
	// A picture has no palette to say which texels are full-bright, so the bright ones are.
	if base = texture.Frames[0]; fullBright {
		glow = image.NewNRGBA(base.Rect)
		for i := 0; i < len(base.Pix); i += 4 {
			if texel := base.Pix[i : i+3]; slices.Max(texel) > 150 {
				copy(glow.Pix[i:], base.Pix[i:i+4])
				clear(texel)
			}
		}
	}
	return base, glow, nil
}

// textures returns a texture with all its frames, which are named +0name to +9name.
func (w *wardrobe) textures(name string) (base, glow *mesh.Texture, err error) {
	frames := []string{name}
	if len(name) > 2 && name[0] == '+' && name[1] >= '0' && name[1] <= '9' {
		for i := range byte(9) {
			frames = append(frames, "+"+string('0'+(name[1]-'0'+i+1)%10)+name[2:])
		}
	}
	var bases, glows []image.Image
	glowing := false
	for i, frame := range frames {
		b, g, err := w.picture(frame)
		if err != nil && i == 0 {
			return nil, nil, err
		} else if err == nil {
			glowing = glowing || g != nil
			bases, glows = append(bases, b), append(glows, cmp.Or(g, image.NewNRGBA(image.Rect(0, 0, 1, 1))))
		}
	}
	if glowing {
		glow = mesh.NewTexture(glows...)
	}
	return mesh.NewTexture(bases...), glow, nil
}

// skin returns what a texture's name stands for. A warning goes to the line.
func (w *wardrobe) skin(name string, line int) skin {
	s, known := w.skins[name]
	if known {
		return s
	}
	s = skin{&mesh.Material{Invisible: true, OneSided: true}, [2]float64{64, 64}}
	if kind := roleOf(name); kind != hidden && kind != editorial {
		base, glow, err := w.textures(name)
		if err == nil {
			s.size = [2]float64{float64(base.Frames[0].Rect.Dx()), float64(base.Frames[0].Rect.Dy())}
		} else if base = w.standIn(name, line, err); kind == skyward {
			base = nil
		}
		s.material = w.material(name, base, glow)
	}
	w.skins[name] = s
	return s
}

func (w *wardrobe) standIn(name string, line int, err error) *mesh.Texture {
	severity, why := text.Warning, text.Cause(err)
	switch {
	case errors.Is(err, errTooLarge):
		severity = text.Error
	case name == "__tb_empty":
		w.Report(line, text.Warning, "some faces have no texture, and show the default one")
		return w.defaultMaterial().Texture
	case errors.Is(err, fs.ErrNotExist):
		if why = "it is in no WAD and no textures folder"; w.lost != nil && w.Once("lost") {
			why += "; these WADs could not be read: " + strings.Join(w.lost, ", ")
		}
	}
	w.Report(line, severity, fmt.Sprintf("texture %s: %s. A placeholder is shown", text.Quote(name), why))
	return mesh.Placeholder()
}

func (w *wardrobe) material(name string, base, glow *mesh.Texture) *mesh.Material {
	m := mesh.Textured(base)
	if m.OneSided, m.Glow = true, glow; glow != nil {
		m.Emissive = mesh.White
	}
	switch roleOf(name) {
	case skyward:
		w.sky = cmp.Or(w.sky, skyOf(base))
		return &mesh.Material{Sky: true, OneSided: true}
	case watery: // which Quake never darkens
		m.OneSided, m.Passable, m.NoShadow, m.Invisible = false, true, true, strings.HasSuffix(name, "skip")
		if m.Glow == nil {
			m.Glow, m.Emissive = base, mesh.RGB{0.7, 0.7, 0.7}
		}
		if !strings.Contains(name, "lava") && !strings.Contains(name, "tele") {
			m.Transparency = 0.3
		}
	}
	return m
}

// skyOf makes clouds of a sky texture. One of Quake's own shape has two layers side by side, and the right one is whole.
func skyOf(texture *mesh.Texture) *Sky {
	if texture == nil || texture.Frames[0].Rect.Dx() != 2*texture.Frames[0].Rect.Dy() {
		return &Sky{Color: mesh.RGB{0.3, 0.42, 0.65}, Horizon: mesh.RGB{0.68, 0.72, 0.78}}
	}
	both := texture.Frames[0]
	back := image.NewNRGBA(image.Rect(0, 0, both.Rect.Dy(), both.Rect.Dy()))
	draw.Draw(back, back.Rect, both, image.Pt(both.Rect.Dy(), 0), draw.Src)
	return &Sky{Color: mesh.White, Texture: mesh.NewTexture(back), Clouds: true}
}

// dress gives a brush's faces their skins and the brush its content. It
// reports false for one that is no part of what is seen or touched.
func (w *wardrobe) dress(b *brush, passable bool) bool {
	having := func(kind role) int {
		return slices.IndexFunc(b.faces, func(f brushFace) bool { return roleOf(f.texture) == kind })
	}
	if at := having(editorial); at >= 0 && (having(ordinary) < 0 || b.faces[at].texture == "origin") {
		return false
	}
	b.content = unseen
	for i := range b.faces {
		f := &b.faces[i]
		if at := having(skyward); at >= 0 && roleOf(f.texture) != ordinary { // so that the sun gets through
			f.texture = b.faces[at].texture
		}
		f.skin = w.skin(f.texture, b.line)
		m := *f.skin.material
		if m.Passable = passable || having(watery) >= 0; having(skyward) >= 0 {
			m.NoShadow = true
		}
		switch f.skin.material = w.shared(&m); {
		case m.Invisible || b.content == lattice:
		case having(watery) >= 0:
			b.content = liquid
		case m.Texture != nil && m.Texture.Alpha != mesh.Opaque:
			b.content = lattice
		case passable:
			b.content = illusion
		default:
			b.content = rock
		}
	}
	return true
}
