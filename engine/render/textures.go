//go:build cgo

package render

import (
	"image"
	"math"
	"slices"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
)

// useTexture counts one more user of a texture, which may be nil, and uploads it for the first.
func (s *store) useTexture(source *mesh.Texture) *texture {
	if source == nil {
		return nil
	}
	t := s.textures[source]
	if t == nil {
		err := source.Check() // a sky's texture has been through no mesh
		if err != nil {
			panic("render: " + err.Error())
		}
		t = &texture{source: source}
		for _, frame := range source.Frames {
			t.frames = append(t.frames, s.uploadPicture(frame, source.ColorSpace))
		}
		s.textures[source] = t
	}
	t.users++
	return t
}

// releaseTexture undoes useTexture. The texture stays until deleteUnusedTextures.
func (s *store) releaseTexture(t *texture) {
	if t == nil {
		return
	}
	t.users--
	if t.users == 0 {
		s.unused = append(s.unused, t)
	}
}

// deleteUnusedTextures ends a frame. When a level is saved, its new meshes have by then taken over what the old ones had.
func (s *store) deleteUnusedTextures() {
	for _, t := range s.unused {
		if t.users > 0 || s.textures[t.source] != t { // it may be listed twice
			continue
		}
		delete(s.textures, t.source)
		for _, frame := range t.frames {
			frame.Delete()
		}
	}
	s.unused = emptied(s.unused)
}

// uploadPicture stores a picture so that shaders read it in the space that they work in:
// linear light in a lit scene, and sRGB in an unlit one.
func (s *store) uploadPicture(picture *image.NRGBA, space mesh.ColorSpace) *gpu.Texture {
	var desc gpu.TextureDesc
	switch {
	case s.lit && space == mesh.SRGB:
		desc.Format = gpu.SRGBA8
	case !s.lit && space == mesh.LinearRGB:
		picture = encodeSRGB(picture)
	}
	t := s.device.NewTexture(desc)
	t.SetPicture(picture)
	s.uploaded += len(picture.Pix)
	return t
}

// encodeSRGB returns a copy of a linear picture in sRGB.
func encodeSRGB(linear *image.NRGBA) *image.NRGBA {
	var table [256]uint8
	for i := 1; i < len(table); i++ { // even 1/255 lies above the straight foot of the curve
		table[i] = uint8(math.Round(255 * (1.055*math.Pow(float64(i)/255, 1/2.4) - 0.055)))
	}
	encoded := *linear
	encoded.Pix = slices.Clone(linear.Pix)
	for texel := range slices.Chunk(encoded.Pix, 4) {
		texel[0], texel[1], texel[2] = table[texel[0]], table[texel[1]], table[texel[2]]
	}
	return &encoded
}
