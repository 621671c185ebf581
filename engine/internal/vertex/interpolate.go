package vertex

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/gpu"
)

// Cut is a polygon within one face.
type Cut struct {
	Face uint32
	// Weights has, for each corner of the polygon, the weights of the face's second and third corners as X and Y.
	Weights []geom.Vec
	// Place takes the mesh's space to that of the result, whose origin is where precision matters most.
	Place *geom.Affine
	// Period is the distance in texture coordinates after which the material looks the same, or 0 if it never does.
	Period float64
}

// Interpolate returns the corners of a cut as interleaved vertices, in the storage of buffer.
// It works in double precision.
func (d *Data) Interpolate(buffer []byte, cut *Cut) []byte {
	var values [streamCount][3]mgl64.Vec4
	for s := range d.streams.all() {
		for corner, vertex := range d.Faces[cut.Face] {
			values[s][corner] = transform(s, decode(s, d.value(s, int(vertex))), cut.Place)
		}
	}
	nearest := nearestCorner(&values[Position], cut.Weights)

	buffer = buffer[:0]
	for _, weights := range cut.Weights {
		for s := range d.streams.all() {
			value := mix(&values[s], weights)
			if formats[s].meaning == repeating && cut.Period > 0 { // so that it is precise where it is nearest
				value = value.Sub(roundDown(mix(&values[s], nearest), cut.Period))
			}
			buffer = encode(buffer, s, value)
		}
	}
	return buffer
}

// nearestCorner returns the weights of the polygon's corner that is nearest to the origin.
func nearestCorner(positions *[3]mgl64.Vec4, polygon []geom.Vec) (nearest geom.Vec) {
	least := math.Inf(1)
	for _, weights := range polygon {
		if distance := mix(positions, weights).Len(); distance < least {
			least, nearest = distance, weights
		}
	}
	return nearest
}

func mix(values *[3]mgl64.Vec4, weights geom.Vec) mgl64.Vec4 {
	toSecond, toThird := values[1].Sub(values[0]), values[2].Sub(values[0])
	return values[0].Add(toSecond.Mul(weights.X)).Add(toThird.Mul(weights.Y))
}

// roundDown rounds each component down to a multiple of step.
func roundDown(v mgl64.Vec4, step float64) mgl64.Vec4 {
	for i := range v {
		v[i] = math.Floor(v[i]/step) * step
	}
	return v
}

func transform(s Stream, value mgl64.Vec4, place *geom.Affine) mgl64.Vec4 {
	xyz := geom.V(value.Vec3())
	switch formats[s].meaning {
	case point:
		xyz = place.Point(xyz)
	case normal:
		xyz = place.Normal(xyz).Mul(place.Det()).Unit()
	}
	return xyz.Mgl().Vec4(value[3])
}

// decode returns a stored value as a shader would read it, but with 0 for the components that it lacks.
func decode(s Stream, bytes []byte) (value mgl64.Vec4) {
	for i := range formats[s].components {
		switch formats[s].component {
		case gpu.Float32:
			value[i] = float64(math.Float32frombits(binary.NativeEndian.Uint32(bytes[4*i:])))
		case gpu.Snorm16:
			value[i] = float64(int16(binary.NativeEndian.Uint16(bytes[2*i:]))) / math.MaxInt16
		case gpu.Unorm8:
			value[i] = float64(bytes[i]) / math.MaxUint8
		}
	}
	return value
}

// encode appends a value as its stream stores it.
func encode(bytes []byte, s Stream, value mgl64.Vec4) []byte {
	for _, x := range value[:formats[s].components] {
		switch formats[s].component {
		case gpu.Float32:
			bytes = binary.NativeEndian.AppendUint32(bytes, math.Float32bits(float32(x)))
		case gpu.Snorm16:
			bytes = binary.NativeEndian.AppendUint16(bytes, uint16(int16(math.Round(x*math.MaxInt16))))
		case gpu.Unorm8:
			bytes = append(bytes, uint8(math.Round(x*math.MaxUint8)))
		}
	}
	return bytes
}
