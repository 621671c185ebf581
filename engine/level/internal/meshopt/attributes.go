package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// Attributes are stored in blocks of elements. A block has one plane for each byte of an element,
// which holds how that byte differs from the element before. A plane is packed in groups.
const (
	attributesV0 = 0xa0
	attributesV1 = 0xa1

	maxStride        = 256
	maxBlockBytes    = 8192
	maxBlockElements = 256
	groupSize        = 16
	channelSize      = 4 // the bytes of an element that share one way of taking differences

	minTailV0 = 32
	minTailV1 = 24
)

// How version 1 stores a plane.
const (
	planeNarrow = iota
	planeWide
	planeZero
	planeLiteral
)

// The bits that a group spends on each delta, by the group's mode.
var (
	widthsV0     = [4]int{0, 2, 4, 8}
	widthsNarrow = [4]int{0, 1, 2, 4}
	widthsWide   = [4]int{1, 2, 4, 8}
)

// How a channel's differences are taken. With channelXOR, the high four bits of the mode are a rotation.
const (
	channelBytes = iota
	channelShorts
	channelXOR
)

func decodeAttributes(data []byte, count, stride int) ([]byte, error) {
	if stride <= 0 || stride > maxStride || stride%channelSize != 0 {
		return nil, fmt.Errorf("compressed attributes cannot have a stride of %d", stride)
	}
	header := data[0]
	if header != attributesV0 && header != attributesV1 {
		return nil, errHeader
	}
	tailSize := stride
	paddedTailSize := max(tailSize, minTailV0)
	if header == attributesV1 {
		tailSize += stride / channelSize
		paddedTailSize = max(tailSize, minTailV1)
	}
	if len(data) <= paddedTailSize {
		return nil, errCutOff
	}
	tail := data[len(data)-tailSize:]
	previous := tail[:stride]
	channelModes := make([]byte, stride/channelSize)
	copy(channelModes, tail[stride:])

	in := &stream{rest: data[1 : len(data)-paddedTailSize]}
	blockSize := stride * min(maxBlockBytes/stride/groupSize*groupSize, maxBlockElements)
	decoded := make([]byte, count*stride)
	for start := 0; start < len(decoded) && !in.cutOff; start += blockSize {
		block := decoded[start:min(start+blockSize, len(decoded))]
		readDeltas(in, block, stride, header)
		for channel, mode := range channelModes {
			err := accumulate(block, previous, channel*channelSize, mode)
			if err != nil {
				return nil, err
			}
		}
		previous = block[len(block)-stride:]
	}
	return decoded, in.finish()
}

// twoBits returns one of the fields of two bits that some bytes hold, lowest first.
func twoBits(packed []byte, index int) byte { return packed[index/4] >> (index % 4 * 2) & 3 }

// readDeltas fills a block with its elements' differences.
func readDeltas(in *stream, block []byte, stride int, header byte) {
	var controls [maxStride / 4]byte
	if header == attributesV1 {
		in.fill(controls[:stride/4])
	}
	count := len(block) / stride
	var plane [maxBlockElements]byte
	for offset := range stride {
		control := twoBits(controls[:], offset)
		switch {
		case header == attributesV0:
			readGroups(in, plane[:], count, widthsV0)
		case control == planeNarrow:
			readGroups(in, plane[:], count, widthsNarrow)
		case control == planeWide:
			readGroups(in, plane[:], count, widthsWide)
		case control == planeZero:
			clear(plane[:count])
		case control == planeLiteral:
			in.fill(plane[:count])
		}
		for i, delta := range plane[:count] {
			block[i*stride+offset] = delta
		}
	}
}

func readGroups(in *stream, plane []byte, count int, widths [4]int) {
	groups := (count + groupSize - 1) / groupSize
	var modes [maxBlockElements / groupSize / 4]byte
	in.fill(modes[:(groups+3)/4])
	for i := range groups {
		readGroup(in, plane[i*groupSize:][:groupSize], widths[twoBits(modes[:], i)])
	}
}

// readGroup unpacks deltas of so many bits. One with all its bits set stands for a whole byte that follows them.
func readGroup(in *stream, group []byte, width int) {
	if width == 0 {
		clear(group)
		return
	}
	if width == 8 {
		in.fill(group)
		return
	}
	var packed [groupSize]byte
	in.fill(packed[:groupSize*width/8])
	sentinel := byte(1)<<width - 1
	for i := range group {
		bit := i * width
		shift := 8 - width - bit%8
		if width == 1 { // only single bits are packed lowest first
			shift = bit % 8
		}
		group[i] = packed[bit/8] >> shift & sentinel
		if group[i] == sentinel {
			group[i] = in.next()
		}
	}
}

// accumulate turns the differences of the channel at an offset into values. Previous is the element before the block.
func accumulate(block, previous []byte, offset int, mode byte) error {
	isXOR := mode&0x0f == channelXOR
	if mode != channelBytes && mode != channelShorts && !isXOR {
		return fmt.Errorf("there is no channel mode %#x", mode)
	}
	order := binary.LittleEndian
	rotation := int(mode >> 4)
	before := previous[offset:][:channelSize]
	for at := offset; at < len(block); at += len(previous) {
		value := block[at:][:channelSize]
		switch mode {
		case channelBytes:
			for i := range value {
				value[i] = before[i] + unzigzag(value[i])
			}
		case channelShorts:
			for i := 0; i < channelSize; i += 2 {
				order.PutUint16(value[i:], order.Uint16(before[i:])+unzigzag(order.Uint16(value[i:])))
			}
		default:
			order.PutUint32(value, order.Uint32(before)^bits.RotateLeft32(order.Uint32(value), -rotation))
		}
		before = value
	}
	return nil
}
