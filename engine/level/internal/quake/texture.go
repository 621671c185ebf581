package quake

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

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// textureSource finds a map's textures, in WADs or as loose pictures.
type textureSource struct {
	*load.Reader
	dialect *dialect

	wads         []*wad
	unreadWADs   []string // with the reasons, which matter only if a texture is missing too
	namesWADs    bool
	palette      []byte   // Quake's
	walPalette   []byte   // Quake 2's, read on first use
	folders      []string // of loose pictures
	unpackedWADs []string // those of the folders that are named like a WAD
	shaders      map[string]*shaderScript

	textures map[string]*mapTexture
}

// mapTexture is what a texture's name stands for.
type mapTexture struct {
	name         string // as the map spells it
	flags        faceFlags
	bits         quake2Bits // for a face that gives none of its own
	mayShowAsSky bool

	// These are set by loadPictures, so that a texture that is never drawn need not exist.
	base, glow *mesh.Texture
	size       [2]float64 // in texels
	// skyPicture is the first frame at full size, until noteSky takes it. The
	// frames of base may be scaled down at any time, by the reader of another file.
	skyPicture *image.NRGBA
}

const (
	// maxFoldersUp is how far above a map its game's files are looked for.
	maxFoldersUp = 6
	// placeholderSize is the side, in texels, that a missing texture is taken to have.
	placeholderSize = 64
	// fullBrightSuffix ends the name of a picture whose bright parts glow.
	fullBrightSuffix = "_fbr"
)

func newTextureSource(r *load.Reader, worldspawn *mapEntity) *textureSource {
	s := &textureSource{
		Reader:   r,
		dialect:  cmp.Or(worldspawn.dialect, &dialect{}),
		textures: map[string]*mapTexture{},
	}
	for name := range strings.SplitSeq(strings.ReplaceAll(worldspawn.text("wad"), `\`, "/"), ";") {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}
		s.namesWADs = true
		if err := s.addWAD(name); err != nil {
			s.unreadWADs = append(s.unreadWADs, fmt.Sprintf("%s (%s)", name, text.Cause(err)))
		}
		if folder, ok := s.findAbove(strings.TrimSuffix(name, path.Ext(name))); ok {
			s.unpackedWADs = append(s.unpackedWADs, folder)
		}
	}
	s.folders = slices.Concat(s.unpackedWADs, s.gameFolders("textures"), []string{path.Dir(s.File)})
	if s.wads != nil && s.palette == nil {
		s.palette = s.readAbove("gfx/palette.lmp", "palette.lmp", "id1/gfx/palette.lmp")
	}
	return s
}

// foldersAbove returns the map's folder and those above it, in which its game's files may lie.
func (s *textureSource) foldersAbove() []string {
	var folders []string
	for up := range maxFoldersUp + 1 {
		folder := load.Relative(s.File, strings.Repeat("../", up))
		if s.Files.OnDisk() || fs.ValidPath(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// gameFolders returns every folder of a name in the foldersAbove, nearest first.
func (s *textureSource) gameFolders(name string) []string {
	var folders []string
	for _, folder := range s.foldersAbove() {
		if found, err := s.Files.Find(path.Join(folder, name)); err == nil {
			folders = append(folders, found)
		}
	}
	return folders
}

// findAbove returns the nearest file or folder that has one of the names.
func (s *textureSource) findAbove(names ...string) (string, bool) {
	for _, folder := range s.foldersAbove() {
		for _, name := range names {
			if found, err := s.FindDependency(load.Relative(folder+"/file", name)); err == nil {
				return found, true
			}
		}
	}
	return "", false
}

// readAbove returns the nearest palette file's bytes, or nil. Each texture that needs it says so.
func (s *textureSource) readAbove(names ...string) []byte {
	found, ok := s.findAbove(names...)
	if !ok {
		return nil
	}
	data, _ := s.Files.ReadFile(found)
	return data
}

func (s *textureSource) addWAD(name string) error {
	found, ok := s.findAbove(name, path.Base(name), "wads/"+path.Base(name))
	if !ok {
		return fs.ErrNotExist
	}
	data, err := s.Files.ReadFile(found)
	if err != nil {
		return err
	}
	archive, err := parseWAD(data)
	if err != nil {
		return err
	}
	s.wads = append(s.wads, archive)
	if s.palette == nil && len(archive.lumps["palette"]) == paletteSize {
		s.palette = archive.lumps["palette"]
	}
	return nil
}

// fileSpellings are how the first character of a texture's name is written in a
// file's name, and so by TrenchBroom in a map that is textured with loose pictures.
var fileSpellings = []struct{ quake, file string }{{"*", "star_"}, {"*", "#"}, {"+", "plus_"}, {"-", "minu_"}}

// quakeSpelling returns a texture's name as a WAD would have it: liquids/*water for liquids/star_water_fbr.
func quakeSpelling(name string) string {
	folder, base := path.Split(strings.TrimSuffix(name, fullBrightSuffix))
	for _, spelling := range fileSpellings {
		if rest, ok := strings.CutPrefix(base, spelling.file); ok {
			return folder + spelling.quake + rest
		}
	}
	return folder + base
}

// spellings returns the names that a texture may be stored under, starting with the one given.
func spellings(name string) []string {
	plain := []string{quakeSpelling(name)}
	folder, base := path.Split(plain[0])
	for _, spelling := range fileSpellings {
		if rest, ok := strings.CutPrefix(base, spelling.quake); ok {
			plain = append(plain, folder+spelling.file+rest)
		}
	}
	names := []string{name}
	for _, other := range plain {
		names = append(names, other, other+fullBrightSuffix)
	}
	return slices.Compact(names)
}

// texture returns what a name stands for, without reading its pictures.
func (s *textureSource) texture(name string) *mapTexture {
	if known := s.textures[name]; known != nil {
		return known
	}
	t := &mapTexture{name: name, size: [2]float64{placeholderSize, placeholderSize}}
	s.textures[name] = t
	t.flags = flagsOfName(quakeSpelling(name))
	if t.flags == 0 {
		t.flags = s.flagsFromWAD(name)
	}
	inFolder := strings.Contains(name, "/") // as all of Quake 2's and 3's textures are
	t.mayShowAsSky = t.flags.has(faceSky) && (!inFolder || s.hasPicture(s.folders, name))
	if !inFolder {
		return t
	}
	if script := s.shaderScript(name); script != nil {
		t.flags = script.flags() | t.flags&faceNoDraw
		t.mayShowAsSky = false
	} else if wal, ok := s.readWAL(name); ok {
		t.bits = walBits(wal)
	}
	return t
}

// flagsFromWAD applies flagsOfWADName, unless the texture is a loose picture of the author's own.
func (s *textureSource) flagsFromWAD(name string) faceFlags {
	halfLife := s.dialect.game == "half-life" || slices.ContainsFunc(s.wads, func(w *wad) bool { return w.ownPalettes })
	flags := flagsOfWADName(name, halfLife)
	if flags == 0 {
		return 0
	}
	if archive, _ := s.findLump(name); archive != nil || s.hasPicture(s.unpackedWADs, name) {
		return flags
	}
	if (s.namesWADs || halfLife) && !s.hasPicture(s.folders, name) { // its WAD is missing
		return flags
	}
	return 0
}

func (s *textureSource) findLump(name string) (*wad, []byte) {
	for _, archive := range s.wads {
		for _, spelling := range spellings(name) {
			if lump := archive.lumps[spelling]; lump != nil {
				return archive, lump
			}
		}
	}
	return nil, nil
}

func (s *textureSource) hasPicture(folders []string, name string) bool {
	_, found := s.findFile(folders, spellings(name), picture.Extensions)
	return found
}

// findFile returns the first file that has one of the names and extensions, in any letter case.
// It goes by the folders' listings, because a map tries thousands of names.
func (s *textureSource) findFile(folders, names, extensions []string) (string, bool) {
	for _, root := range folders {
		// All spellings of a name lie in one folder. A missing one lists nothing.
		folder, _ := s.Files.Find(path.Dir(path.Join(root, names[0])))
		listing := s.Files.List(folder)
		for _, name := range names {
			for _, extension := range extensions {
				file := path.Base(name + extension)
				s.DependOn(path.Join(folder, file))
				if matches := listing[file]; len(matches) > 0 {
					return path.Join(folder, matches[0]), true
				}
			}
		}
	}
	return "", false
}

// readFrame returns one picture of a texture, and its full-bright part if it has one.
func (s *textureSource) readFrame(name string) (base, glow *image.NRGBA, err error) {
	if archive, lump := s.findLump(name); archive != nil {
		return archive.decode(lump, s.palette, strings.HasPrefix(name, "{"))
	}
	if file, ok := s.findFile(s.folders, spellings(name), picture.Extensions); ok {
		return s.readLoosePicture(file)
	}
	if !strings.Contains(name, "/") {
		return nil, nil, fs.ErrNotExist
	}
	if wal, ok := s.readWAL(name); ok {
		if s.walPalette == nil {
			s.walPalette = pcxPalette(s.readAbove("pics/colormap.pcx"))
		}
		base, err = decodeWAL(wal, s.walPalette)
		return base, nil, err
	}
	if script := s.shaderScript(name); script != nil {
		for _, candidate := range script.pictures() {
			if file, ok := s.findFile(s.folders, []string{candidate}, picture.Extensions); ok {
				return s.readLoosePicture(file)
			}
		}
	}
	return nil, nil, fs.ErrNotExist
}

func (s *textureSource) readWAL(name string) ([]byte, bool) {
	file, ok := s.findFile(s.folders, []string{name}, []string{".wal"})
	if !ok {
		return nil, false
	}
	data, err := s.Files.ReadFile(file)
	return data, err == nil
}

func (s *textureSource) readLoosePicture(file string) (base, glow *image.NRGBA, err error) {
	base, err = s.ReadPicture(file)
	if err != nil {
		return nil, nil, err
	}
	if !strings.HasSuffix(strings.ToLower(load.Stem(file)), fullBrightSuffix) {
		return base, nil, nil
	}
	// A picture has no palette to say which texels are full-bright, so the bright ones are.
	const glowThreshold = 150
	glow = newGlow(base.Rect)
	for i := 0; i < len(base.Pix); i += 4 {
		if rgb := base.Pix[i : i+3]; slices.Max(rgb) > glowThreshold {
			copy(glow.Pix[i:], rgb)
			clear(rgb)
		}
	}
	return base, glow, nil
}

// newGlow returns a picture that glows nowhere. It is black, and not clear, since a texture's holes are filled with color.
func newGlow(bounds image.Rectangle) *image.NRGBA {
	glow := image.NewNRGBA(bounds)
	draw.Draw(glow, bounds, image.Black, image.Point{}, draw.Src)
	return glow
}

// frameNames returns the names that a texture's frames may have, starting with its own.
// Those of an animation run from +0name to +9name.
func frameNames(name string) []string {
	const frames = 10
	names := []string{name}
	folder, base := path.Split(quakeSpelling(name))
	if len(base) <= 2 || base[0] != '+' || base[1] < '0' || base[1] > '9' {
		return names
	}
	first := int(base[1] - '0')
	for i := 1; i < frames; i++ {
		names = append(names, fmt.Sprintf("%s+%d%s", folder, (first+i)%frames, base[2:]))
	}
	return names
}

// loadPictures reads all of a texture's frames, once. If the first cannot be
// had, it reports that at the line and sets a placeholder.
func (s *textureSource) loadPictures(t *mapTexture, line int) {
	if t.base != nil {
		return
	}
	if s.OverBudget() {
		t.base = mesh.Placeholder()
		return
	}
	var bases, glows []image.Image
	glowing := false
	for i, name := range frameNames(t.name) {
		base, glow, err := s.readFrame(name)
		if err != nil && i == 0 {
			t.base = s.placeholder(t.name, line, err)
			return
		}
		if err != nil {
			continue
		}
		if glow == nil {
			glow = image.NewNRGBA(image.Rect(0, 0, 1, 1))
		} else {
			glowing = true
		}
		bases = append(bases, base)
		glows = append(glows, glow)
	}
	t.base = mesh.NewTexture(bases...)
	if glowing {
		t.glow = mesh.NewTexture(glows...)
	}
	if t.mayShowAsSky {
		t.skyPicture = t.base.Frames[0]
	}
	t.base, t.glow = s.KeepTexture(t.base), s.KeepTexture(t.glow)
	size := bases[0].Bounds().Size()
	t.size = [2]float64{float64(size.X), float64(size.Y)}
}

// placeholder reports a texture that could not be had, and returns what is shown instead.
func (s *textureSource) placeholder(name string, line int, err error) *mesh.Texture {
	if name == "__tb_empty" {
		s.Report(line, text.Warning, "some faces have no texture, and show the default one")
		return s.DefaultMaterial().Texture
	}
	reason := text.Cause(err)
	if errors.Is(err, fs.ErrNotExist) {
		reason = "it is in no WAD and no textures folder"
		if s.unreadWADs != nil && s.Once("unread WADs") {
			reason += "; these WADs could not be read: " + strings.Join(s.unreadWADs, ", ")
		}
	}
	s.Report(line, picture.Severity(err), fmt.Sprintf("texture %s: %s. A placeholder is shown", text.Quote(name),
		reason))
	return mesh.Placeholder()
}
