package load

import (
	"errors"
	"image"

	"github.com/warren/warren/engine/mesh"
)

// ErrNotNormalMap is the error for a picture that cannot be one, such as a gray map of heights.
var ErrNotNormalMap = errors.New("it is not a normal map, which is mostly light blue")

// NormalMap returns the normal map at a path, which all files share. It is nil if the level is over its budget.
func (r *Reader) NormalMap(name string) (*mesh.Texture, error) {
	name, err := r.FindDependency(name)
	if err != nil || r.OverBudget() {
		return nil, err
	}
	loaded := r.session.derived.Get("normal map "+r.Files.Key(name), func() LoadedTexture {
		picture, err := r.ReadPicture(name)
		if err != nil {
			return LoadedTexture{Err: err}
		}
		if !isNormalMap(picture) {
			return LoadedTexture{Err: ErrNotNormalMap}
		}
		texture := &mesh.Texture{Frames: []*image.NRGBA{picture}, ColorSpace: mesh.LinearRGB}
		return LoadedTexture{Texture: r.KeepTexture(texture)}
	})
	return loaded.Texture, loaded.Err
}

// isNormalMap reports whether a picture's texels, taken as directions, mostly point away from their surface.
func isNormalMap(picture *image.NRGBA) bool {
	const leastLead = 16 // of blue over the mean of red and green, where a gray picture has none
	var lead int64
	for i := 0; i < len(picture.Pix); i += 4 {
		lead += int64(picture.Pix[i+2]) - (int64(picture.Pix[i])+int64(picture.Pix[i+1]))/2
	}
	return lead >= leastLead*int64(len(picture.Pix)/4)
}
