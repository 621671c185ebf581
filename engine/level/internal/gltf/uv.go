package gltf

import (
	"math"

	"github.com/warren/warren/engine/level/internal/desc"
)

// uvMapping turns one of a primitive's sets of texture coordinates into Warren's.
type uvMapping struct {
	set integer
	// Each has what multiplies the file's u, what multiplies its v, and what is added.
	u, v [3]float64
}

// mapping returns a texture's KHR_texture_transform, followed by a flip:
// glTF has v = 0 at the top of a picture, and Warren at the bottom.
func (info *textureInfo) mapping() uvMapping {
	transform := &info.Extensions.Transform
	scale := valueOr(transform.Scale, [2]float64{1, 1})
	sin, cos := math.Sincos(transform.Rotation)
	return uvMapping{
		set: valueOr(transform.TexCoord, info.TexCoord),
		u:   [3]float64{cos * scale[0], sin * scale[1], transform.Offset[0]},
		v:   [3]float64{sin * scale[0], -cos * scale[1], 1 - transform.Offset[1]},
	}
}

// uvSource is the texture coordinates of a primitive's vertices. The zero value gives zeros.
type uvSource struct {
	mapping uvMapping
	array   floatArray
}

func (s *uvSource) at(vertex int) [2]float32 {
	var u, v float64
	if s.array.given() {
		pair := s.array.at(vertex)
		u, v = float64(pair[0]), float64(pair[1])
	}
	m := &s.mapping
	return [2]float32{limitUV(m.u[0]*u + m.u[1]*v + m.u[2]), limitUV(m.v[0]*u + m.v[1]*v + m.v[2])}
}

// limitUV keeps a coordinate finite in single precision. Exporters leave garbage in those of untextured corners.
func limitUV(x float64) float32 {
	if math.Abs(x) > desc.MaxCoordinate {
		return 0
	}
	return float32(x)
}
