package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// applyFilter turns decoded elements into the numbers that accessors expect, in place.
func applyFilter(data []byte, filter string, stride int) error {
	var unpack func(element)
	size := stride
	isVector := stride == 4 || stride == 8
	switch {
	case filter == "" || filter == "NONE":
		return nil
	case filter == "OCTAHEDRAL" && isVector:
		unpack = unpackOctahedral
	case filter == "COLOR" && isVector:
		unpack = unpackColor
	case filter == "QUATERNION" && stride == 8:
		unpack = unpackQuaternion
	case filter == "EXPONENTIAL":
		unpack = unpackExponential
		size = 4
	default:
		return fmt.Errorf("there is no filter %.40q for a stride of %d", filter, stride)
	}
	for e := range slices.Chunk(data, size) {
		unpack(e)
	}
	return nil
}

// element is four components, of one byte each or of two.
type element []byte

func (e element) componentBits() int { return len(e) / 4 * 8 }

func (e element) unsigned(i int) int {
	if e.componentBits() == 8 {
		return int(e[i])
	}
	return int(binary.LittleEndian.Uint16(e[2*i:]))
}

func (e element) signed(i int) int {
	if e.componentBits() == 8 {
		return int(int8(e[i]))
	}
	return int(int16(binary.LittleEndian.Uint16(e[2*i:])))
}

// set stores the integer that is nearest to a value.
func (e element) set(i int, value float64) {
	rounded := int32(math.Round(value))
	if e.componentBits() == 8 {
		e[i] = byte(rounded)
	} else {
		binary.LittleEndian.PutUint16(e[2*i:], uint16(rounded))
	}
}

// unpackOctahedral makes a unit vector of a point on an unfolded octahedron. The third component says what 1 is.
func unpackOctahedral(e element) {
	one := float64(max(e.signed(2), 1))
	x := float64(e.signed(0)) / one
	y := float64(e.signed(1)) / one
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 { // the lower half is folded out into the corners
		x -= math.Copysign(z, x)
		y -= math.Copysign(z, y)
	}
	largest := 1<<(e.componentBits()-1) - 1
	scale := float64(largest) / math.Sqrt(x*x+y*y+z*z)
	e.set(0, x*scale)
	e.set(1, y*scale)
	e.set(2, z*scale)
}

// unpackQuaternion restores the largest component, which is left out.
// The fourth says in its low two bits which that is, and in the rest what 1 is.
func unpackQuaternion(e element) {
	const indexMask = 3
	omitted := e.signed(3) & indexMask
	scale := 1 / (math.Sqrt2 * float64(e.signed(3)|indexMask))
	x := float64(e.signed(0)) * scale
	y := float64(e.signed(1)) * scale
	z := float64(e.signed(2)) * scale
	largest := math.Sqrt(max(0, 1-x*x-y*y-z*z))
	for i, value := range [4]float64{largest, x, y, z} {
		e.set((omitted+i)%4, value*math.MaxInt16)
	}
}

// unpackExponential makes a float32 of an exponent of 8 bits and a mantissa of 24, both signed.
func unpackExponential(e element) {
	packed := int32(binary.LittleEndian.Uint32(e))
	exponent := packed >> 24
	mantissa := packed << 8 >> 8
	value := math.Ldexp(float64(mantissa), int(exponent))
	binary.LittleEndian.PutUint32(e, math.Float32bits(float32(value)))
}

// unpackColor turns YCoCg into RGB. The highest set bit of alpha marks how many bits the components have.
func unpackColor(e element) {
	luma, orange, green := e.unsigned(0), e.signed(1), e.signed(2)
	one := 1<<bits.Len(uint(e.unsigned(3)|1)) - 1
	alpha := e.unsigned(3) & (one >> 1)
	alpha = alpha<<1 | alpha&1 // it has one bit fewer than the others
	largest := 1<<e.componentBits() - 1
	scale := float64(largest) / float64(one)
	for i, value := range [4]int{luma + orange - green, luma + green, luma - orange - green, alpha} {
		e.set(i, float64(value)*scale)
	}
}
