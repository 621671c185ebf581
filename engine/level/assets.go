package level

import (
	"fmt"
	"image"
	"io/fs"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
)

// LoadMesh reads a world file of any format as one mesh, for an entity's Triangles.
func LoadMesh(fsys fs.FS, name string) (*mesh.Mesh, error) {
	l, err := Load(fsys, name)
	var all []mesh.Triangle
	l.walk(func(_ *File, s *Sector, _ *Scope, world *geom.Affine) {
		for _, t := range s.Mesh.Triangles() {
			for i := range t.Corners {
				v := &t.Corners[i]
				v.Position = world.Point(geom.V(v.Position)).Mgl()
				v.Normal = world.Normal(geom.Widen(&v.Normal)).Unit().Narrow()
			}
			if world.Det() < 0 {
				t.Corners[0], t.Corners[1] = t.Corners[1], t.Corners[0]
			}
			all = append(all, t)
		}
	})
	return mesh.New(all), err
}

// LoadTexture reads a BMP, PNG, JPEG, WebP or TGA picture, or the first frame of a GIF.
// One of more pixels than 8,192 by 8,192 is scaled down by half.
func LoadTexture(fsys fs.FS, name string) (*mesh.Texture, error) {
	decoded, err := picture.Load(fsys, name, nil)
	if err != nil {
		return nil, err
	}
	return picture.NewTexture(decoded), nil
}

// LoadAnimation reads a picture whose frames lie side by side, to be shown at so many a second.
func LoadAnimation(fsys fs.FS, name string, frames int, rate float64) (*mesh.Texture, error) {
	sheet, err := picture.Load(fsys, name, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if frames < 1 || sheet.Rect.Dx()%frames != 0 {
		return nil, fmt.Errorf("%s: a width of %d does not divide into %d frames", name, sheet.Rect.Dx(), frames)
	}
	pictures := make([]image.Image, frames)
	width := sheet.Rect.Dx() / frames
	for i := range pictures {
		pictures[i] = sheet.SubImage(image.Rect(i*width, 0, (i+1)*width, sheet.Rect.Dy()))
	}
	texture := mesh.NewTexture(pictures...)
	texture.Rate = rate
	return texture, nil
}
