package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// The types of an accessor's components.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

// decodedSize is the bytes of a float32 or a uint32.
const decodedSize = 4

// componentSizes are in bytes.
var componentSizes = map[integer]int{
	signedByte: 1, unsignedByte: 1, signedShort: 2, unsignedShort: 2, unsignedInt: 4, float: 4,
}

// The types of an accessor's elements. Smaller matrices have no use in what Warren reads.
const (
	scalar = "SCALAR"
	vec2   = "VEC2"
	vec3   = "VEC3"
	vec4   = "VEC4"
	mat4   = "MAT4"
)

// widths are how many components an element has.
var widths = map[string]int{scalar: 1, vec2: 2, vec3: 3, vec4: 4, mat4: 16}

// accessorCache holds the accessors that have been decoded. Their values are shared, and must not be changed.
type accessorCache struct {
	floats   map[integer]floatArray
	integers map[integer][]uint32
	times    map[integer]bool // those that have been checked as the times of keys
}

func newAccessorCache() accessorCache {
	return accessorCache{
		floats:   map[integer]floatArray{},
		integers: map[integer][]uint32{},
		times:    map[integer]bool{},
	}
}

// floatArray is an accessor's elements, all finite. The zero value stands for an accessor that is not given.
type floatArray struct {
	values  []float32
	width   int
	largest float32 // of the values' magnitudes
}

func (a *floatArray) given() bool { return a.width > 0 }

func (a *floatArray) count() int { return len(a.values) / a.width }

func (a *floatArray) at(index int) []float32 { return a.values[index*a.width:][:a.width] }

// accessor returns an accessor whose elements are of one of some types.
func (p *parser) accessor(index integer, types []string) (*accessor, error) {
	a, err := lookUp(p.doc.Accessors, index, "accessor")
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains(types, a.Type):
		return nil, fmt.Errorf("accessor %d: its type is %s, and must be %s", index, text.Quote(a.Type), types[0])
	case componentSizes[a.ComponentType] == 0:
		return nil, fmt.Errorf("accessor %d: there is no component type %d", index, a.ComponentType)
	}
	return a, nil
}

// floats decodes an accessor of any kind of number.
func (p *parser) floats(index integer, types ...string) (floatArray, error) {
	a, err := p.accessor(index, types)
	if err != nil {
		return floatArray{}, err
	}
	if known, ok := p.accessors.floats[index]; ok {
		return known, nil
	}
	values, err := decodeAccessor(p, a, floatConverter(a.ComponentType, a.Normalized))
	if err != nil {
		return floatArray{}, fmt.Errorf("accessor %d: %w", index, err)
	}
	array := floatArray{values: values, width: widths[a.Type]}
	for i, value := range values {
		magnitude := float32(math.Abs(float64(value)))
		if magnitude <= array.largest {
			continue
		}
		if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
			const message = "accessor %d: element %d has %v, which is no finite number"
			return floatArray{}, fmt.Errorf(message, index, i/array.width, value)
		}
		array.largest = magnitude
	}
	p.accessors.floats[index] = array
	return array, nil
}

// coordinates is floats, for numbers that move or place geometry, and so must be within the engine's limit.
func (p *parser) coordinates(index integer, types ...string) (floatArray, error) {
	array, err := p.floats(index, types...)
	if err != nil {
		return floatArray{}, err
	}
	if err := desc.CheckCoordinates([]float64{float64(array.largest)}); err != nil {
		return floatArray{}, fmt.Errorf("accessor %d: %w", index, err)
	}
	return array, nil
}

// integers decodes an accessor of indices.
func (p *parser) integers(index integer, elementType string) ([]uint32, error) {
	a, err := p.accessor(index, []string{elementType})
	if err != nil {
		return nil, err
	}
	if known, ok := p.accessors.integers[index]; ok {
		return known, nil
	}
	convert, err := integerConverter(a.ComponentType)
	var values []uint32
	if err == nil {
		values, err = decodeAccessor(p, a, convert)
	}
	if err != nil {
		return nil, fmt.Errorf("accessor %d: %w", index, err)
	}
	p.accessors.integers[index] = values
	return values, nil
}

// converter fills dst with the components that src starts with.
type converter[T float32 | uint32] func(dst []T, src []byte)

func integerConverter(componentType integer) (converter[uint32], error) {
	switch componentType {
	case unsignedByte:
		return func(dst []uint32, src []byte) {
			for i := range dst {
				dst[i] = uint32(src[i])
			}
		}, nil
	case unsignedShort:
		return func(dst []uint32, src []byte) {
			for i := range dst {
				dst[i] = uint32(binary.LittleEndian.Uint16(src[2*i:]))
			}
		}, nil
	case unsignedInt:
		return func(dst []uint32, src []byte) {
			for i := range dst {
				dst[i] = binary.LittleEndian.Uint32(src[4*i:])
			}
		}, nil
	}
	return nil, errors.New("indices must be unsigned integers")
}

func floatConverter(componentType integer, normalized bool) converter[float32] {
	if componentType == float {
		return func(dst []float32, src []byte) {
			for i := range dst {
				dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
			}
		}
	}
	size := componentSizes[componentType]
	return func(dst []float32, src []byte) {
		for i := range dst {
			value, largest := readInteger(src[size*i:], componentType)
			if normalized {
				value = max(value/largest, -1) // a signed type has one more negative value than positive ones
			}
			dst[i] = value
		}
	}
}

// readInteger returns the component that src starts with, and the largest that its type has.
func readInteger(src []byte, componentType integer) (value, largest float32) {
	switch componentType {
	case signedByte:
		return float32(int8(src[0])), math.MaxInt8
	case unsignedByte:
		return float32(src[0]), math.MaxUint8
	case signedShort:
		return float32(int16(binary.LittleEndian.Uint16(src))), math.MaxInt16
	case unsignedShort:
		return float32(binary.LittleEndian.Uint16(src)), math.MaxUint16
	}
	return float32(binary.LittleEndian.Uint32(src)), math.MaxUint32
}

// decodeAccessor returns all of an accessor's components.
func decodeAccessor[T float32 | uint32](p *parser, a *accessor, convert converter[T]) ([]T, error) {
	values, err := decodeDense(p, a, convert)
	if err != nil || a.Sparse == nil {
		return values, err
	}
	indices := accessor{
		BufferView:    &a.Sparse.Indices.BufferView,
		ByteOffset:    a.Sparse.Indices.ByteOffset,
		ComponentType: a.Sparse.Indices.ComponentType,
		Count:         a.Sparse.Count,
		Type:          scalar,
	}
	convertIndex, err := integerConverter(indices.ComponentType)
	if err != nil {
		return nil, fmt.Errorf("sparse %w", err)
	}
	places, err := decodeDense(p, &indices, convertIndex)
	if err != nil {
		return nil, fmt.Errorf("sparse indices: %w", err)
	}
	substitutes := *a
	substitutes.BufferView = &a.Sparse.Values.BufferView
	substitutes.ByteOffset = a.Sparse.Values.ByteOffset
	substitutes.Count = a.Sparse.Count
	replacements, err := decodeDense(p, &substitutes, convert)
	if err != nil {
		return nil, fmt.Errorf("sparse values: %w", err)
	}
	width := widths[a.Type]
	for i, place := range places {
		if integer(place) >= a.Count {
			return nil, fmt.Errorf("the sparse index %d is past its %s", place, desc.Plural(int(a.Count), "element"))
		}
		copy(values[int(place)*width:], replacements[i*width:][:width])
	}
	return values, nil
}

// decodeDense returns what an accessor's buffer view holds, or zeros if it has none.
func decodeDense[T float32 | uint32](p *parser, a *accessor, convert converter[T]) ([]T, error) {
	data, stride, err := p.elementsOf(a)
	if err != nil {
		return nil, err
	}
	count := int(a.Count)
	width := widths[a.Type]
	if err := p.chargeTemporary(count * width * decodedSize); err != nil {
		return nil, err
	}
	values := make([]T, count*width)
	if stride == a.elementSize() {
		convert(values, data)
	} else if data != nil {
		for i := range count {
			convert(values[i*width:][:width], data[i*stride:])
		}
	}
	return values, nil
}

// elementSize is in bytes. It is 0 if the accessor's types are unknown.
func (a *accessor) elementSize() int { return widths[a.Type] * componentSizes[a.ComponentType] }

// elementsOf returns the bytes from an accessor's first element to the end of its last,
// and how far apart the elements are. With no buffer view or no elements, it returns nil and 0.
func (p *parser) elementsOf(a *accessor) (data []byte, stride int, err error) {
	if a.BufferView == nil || a.Count == 0 {
		return nil, 0, nil
	}
	data, stride, err = p.view(*a.BufferView)
	if err != nil {
		return nil, 0, err
	}
	size := a.elementSize()
	if stride != 0 && stride < size {
		return nil, 0, fmt.Errorf("its elements of %d bytes overlap in a stride of %d", size, stride)
	}
	stride = max(stride, size)
	end := int(a.ByteOffset) + int(a.Count-1)*stride + size
	if end > len(data) {
		const message = "its %d elements end at byte %d of buffer view %d, which has %d"
		return nil, 0, fmt.Errorf(message, a.Count, end, *a.BufferView, len(data))
	}
	return data[a.ByteOffset:end], stride, nil
}
