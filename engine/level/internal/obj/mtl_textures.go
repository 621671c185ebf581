package obj

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// This file finds and combines the pictures that an MTL file names.

// pictureFolders is where models' pictures are usually kept, seen from the MTL file.
var pictureFolders = []string{"textures", "../textures", "maps", "images", "tex"}

// locate finds a file that an exporter named, perhaps by where it was on the
// author's machine. It tries each name relative to the file from, dropping one leading folder
// at a time, and then its base name in each of the folders. The error is that of the first try.
func (r *parser) locate(from string, names, folders []string) (string, error) {
	var err error
	for _, name := range names {
		for _, try := range candidatePaths(name, folders) {
			try = load.Relative(from, try)
			if server := load.UNCVolume(try); server != "" && server != load.UNCVolume(from) {
				continue // a path in a model must not open a connection to another machine
			}
			found, tryErr := r.FindDependency(try)
			if tryErr == nil {
				tryErr = text.Readable(r.Files.FS, found)
			}
			if tryErr == nil {
				return found, nil
			}
			err = cmp.Or(err, tryErr)
		}
	}
	return "", cmp.Or(err, fs.ErrNotExist)
}

func candidatePaths(name string, folders []string) []string {
	const maxParts = 8
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	places := []string{name}
	for i := max(1, len(parts)-maxParts); i < len(parts); i++ {
		places = append(places, path.Join(parts[i:]...))
	}
	for _, folder := range folders {
		places = append(places, folder+"/"+parts[len(parts)-1])
	}
	return places
}

// locatePicture finds a map's file. Its name may be written as a URL, lack its
// extension, or have that of a picture which has since been converted.
func (r *parser) locatePicture(m *textureMap) (string, error) {
	names := interpretations(m.name)
	if unescaped, err := url.PathUnescape(m.name); err == nil && unescaped != m.name {
		names = append(names, unescaped)
	}
	folders := append([]string{load.Stem(m.place.File)}, pictureFolders...)
	found, err := r.locate(m.place.File, names, folders)
	extension := strings.ToLower(path.Ext(found))
	if err == nil && (extension == "" || slices.Contains(picture.Extensions, extension)) {
		return found, nil
	}
	var others []string
	for _, name := range names {
		for _, base := range slices.Compact([]string{name, strings.TrimSuffix(name, path.Ext(name))}) {
			for _, extension := range picture.Extensions {
				others = append(others, base+extension)
			}
		}
	}
	if err == nil && picture.IsPicture(r.Files.FS, found) { // the file that is named comes first
		return found, nil
	}
	if other, otherErr := r.locate(m.place.File, others, folders); otherErr == nil {
		return other, nil
	}
	return found, err
}

// mapTexture returns a map's texture and its path, or else the placeholder and no path.
func (r *parser) mapTexture(m *textureMap) (texture *mesh.Texture, file string) {
	file, err := r.locatePicture(m)
	if err == nil {
		texture, err = r.Texture(file)
	}
	if err != nil {
		r.ReportElsewhere(m.place.Problem(load.TextureProblem(m.name, err)))
		return mesh.Placeholder(), ""
	}
	return texture, file
}

// normalMap returns a material's, if it has one, and what its slopes are multiplied by. A bump map is meant to hold
// heights, which are not used, but many programs write normal maps so. Nothing is said of one that is of no use.
func (r *parser) normalMap(m *mtlMaterial) (*mesh.Texture, float32) {
	line := cmp.Or(m.normalMap, m.bumpMap)
	if line == nil || line.strength == 0 {
		return nil, 0
	}
	var texture *mesh.Texture
	file, err := r.locatePicture(line)
	if err == nil {
		texture, err = r.NormalMap(file)
	}
	if err != nil && line == m.normalMap {
		message := "normal map " + text.Quote(line.name) + " is left out: " + text.Cause(err)
		r.ReportElsewhere(line.place.Problem(text.Warning, message))
	}
	if texture == nil {
		return nil, 0
	}
	return texture, line.strength
}

// surfaceTexture returns the picture of map_Kd, with the opacity that the material gives it, or nil.
func (r *parser) surfaceTexture(m *mtlMaterial) *mesh.Texture {
	var texture *mesh.Texture
	var recipe textureRecipe
	if m.diffuseMap != nil {
		texture, recipe.color = r.mapTexture(m.diffuseMap)
		if recipe.color == "" {
			return texture
		}
	}
	if m.opacityMap == nil {
		if texture != nil && m.ignoresTextureAlpha() && texture.Alpha != mesh.Opaque {
			opaque, _ := r.combine(recipe) // the picture has just been read without an error
			return cmp.Or(opaque, texture)
		}
		return texture
	}
	var err error
	recipe.channel = m.opacityMap.channel
	recipe.mask, err = r.locatePicture(m.opacityMap)
	if err == nil && recipe.mask == recipe.color && (recipe.channel == "" || recipe.channel == "m") {
		return texture
	}
	var combined *mesh.Texture
	if err == nil {
		combined, err = r.combine(recipe)
	}
	if err != nil {
		message := fmt.Sprintf("map_d %s cannot be used: %s", text.Quote(m.opacityMap.name), text.Cause(err))
		r.ReportElsewhere(m.opacityMap.place.Problem(picture.Severity(err), message))
	}
	return cmp.Or(combined, texture)
}

// textureRecipe names the files that a texture is made from. With no color it is white, and with no mask opaque.
type textureRecipe struct{ color, mask, channel string }

// combine makes a texture by a recipe. The model is read again when either file changes, since locate has found them.
func (r *parser) combine(recipe textureRecipe) (*mesh.Texture, error) {
	key := fmt.Sprintf("mtl %q %q %q", recipe.color, recipe.mask, recipe.channel)
	return r.DerivedTexture(key, func() (*image.NRGBA, error) { return r.combinePictures(recipe) })
}

func (r *parser) combinePictures(recipe textureRecipe) (base *image.NRGBA, err error) {
	base = &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	if recipe.color != "" {
		base, err = r.ReadPicture(recipe.color)
		if err != nil {
			return nil, err
		}
	}
	picture.MakeOpaque(base)
	if recipe.mask == "" {
		return base, nil
	}
	mask, err := r.ReadPicture(recipe.mask)
	if err != nil {
		return nil, err
	}
	return picture.WithOpacity(base, mask, recipe.channel), nil
}
