package audio

import (
	"errors"
	"math"
)

// Both kinds of ADPCM store a sample as a 4-bit correction to a prediction. A
// block begins with each channel's state, so it can be decoded on its own.
const adpcmBits = 4

var errDamagedBlock = errors.New("one of its ADPCM blocks is damaged")

func clampInt16(sample int) int { return max(math.MinInt16, min(math.MaxInt16, sample)) }

func (f *wavFormat) int16At(data []byte, offset int) int {
	return int(int16(f.order.Uint16(data[offset:])))
}

// An IMA block is made of 4-byte words, one for each channel in turn. A
// channel's first word is its state, and each later one is eight samples.
const (
	imaWordSize       = 4
	imaSamplesPerWord = 8
)

// The tables of the IMA's recommended practice.
var (
	imaIndexChanges = [8]int{-1, -1, -1, -1, 2, 4, 6, 8}
	imaSteps        = [...]int{
		7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97,
		107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796,
		876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428,
		4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350,
		22385, 24623, 27086, 29794, 32767,
	}
)

type imaChannel struct{ sample, stepIndex int }

// next decodes a code, which is a sign bit above three bits of magnitude in quarter steps.
func (c *imaChannel) next(code byte) float32 {
	step := imaSteps[c.stepIndex]
	difference := step / 8
	for bit := range 3 {
		if code&(1<<bit) != 0 {
			difference += step >> (2 - bit)
		}
	}
	if code&8 != 0 {
		difference = -difference
	}
	c.sample = clampInt16(c.sample + difference)
	c.stepIndex = max(0, min(len(imaSteps)-1, c.stepIndex+imaIndexChanges[code&7]))
	return fromInt16(c.sample)
}

func (f *wavFormat) imaDecoder() (decode blockDecoder, framesPerBlock int, err error) {
	rowSize := imaWordSize * f.channels
	if f.bits != adpcmBits || f.blockSize < rowSize {
		return nil, 0, f.badBlockSize()
	}
	channels := make([]imaChannel, f.channels)
	decode = func(samples []float32, block []byte) ([]float32, error) {
		if len(block) < rowSize {
			return samples, nil
		}
		for i := range channels {
			word := block[i*imaWordSize:]
			channels[i] = imaChannel{sample: f.int16At(word, 0), stepIndex: int(word[2])}
			if channels[i].stepIndex >= len(imaSteps) {
				return nil, errDamagedBlock
			}
			samples = append(samples, fromInt16(channels[i].sample))
		}
		for row := block[rowSize:]; len(row) >= rowSize; row = row[rowSize:] {
			for n := range imaSamplesPerWord {
				for i := range channels {
					code := row[i*imaWordSize+n/2]
					if n%2 == 1 { // the low half of a byte comes first
						code >>= adpcmBits
					}
					samples = append(samples, channels[i].next(code&0xf))
				}
			}
		}
		return samples, nil
	}
	return decode, 1 + (f.blockSize/rowSize-1)*imaSamplesPerWord, nil
}

const (
	// msStateSize is a predictor's number, the first step and two samples.
	msStateSize = 7
	// msUnit is 1 in the fixed point of the weights and the step scales.
	msUnit = 256

	msMinStep = 16
	msMaxStep = 1 << 20 // without a cap, a damaged block could make the step overflow

	// msWeightsOffset is where the predictors start in the codec's fields. Two 16-bit
	// numbers come first: the frames in a block, and the number of predictors.
	msWeightsOffset = 4
)

// The tables of Microsoft's description of the format.
var (
	// msStepScales is how each code changes the step.
	msStepScales = [16]int{230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230}
	// msStandardPredictors are those with which every file's list begins.
	msStandardPredictors = [][2]int{{256, 0}, {512, -256}, {0, 0}, {192, 64}, {240, 0}, {460, -208}, {392, -232}}
)

type msChannel struct {
	weights          [2]int // of last and beforeLast
	step             int
	last, beforeLast int
}

// next decodes a code, which is a signed number of steps.
func (c *msChannel) next(code byte) float32 {
	steps := int(code)
	if steps >= 8 {
		steps -= 16
	}
	predicted := (c.last*c.weights[0] + c.beforeLast*c.weights[1]) / msUnit
	c.beforeLast = c.last
	c.last = clampInt16(predicted + steps*c.step)
	c.step = max(msMinStep, min(msMaxStep, c.step*msStepScales[code]/msUnit))
	return fromInt16(c.last)
}

func (f *wavFormat) msDecoder() (decode blockDecoder, framesPerBlock int, err error) {
	headerSize := msStateSize * f.channels
	if f.bits != adpcmBits || f.blockSize < headerSize {
		return nil, 0, f.badBlockSize()
	}
	predictors := f.msPredictors()
	channels := make([]msChannel, f.channels)
	decode = func(samples []float32, block []byte) ([]float32, error) {
		if len(block) < headerSize {
			return samples, nil
		}
		if err := f.readMSStates(block, predictors, channels); err != nil {
			return nil, err
		}
		for i := range channels {
			samples = append(samples, fromInt16(channels[i].beforeLast))
		}
		for i := range channels {
			samples = append(samples, fromInt16(channels[i].last))
		}
		for n, codes := range block[headerSize:] { // the channels take turns, and the high half of a byte comes first
			first := channels[2*n%f.channels].next(codes >> adpcmBits)
			second := channels[(2*n+1)%f.channels].next(codes & 0xf)
			samples = append(samples, first, second)
		}
		return samples, nil
	}
	return decode, 2 + (f.blockSize-headerSize)*2/f.channels, nil
}

// msPredictors returns the predictors that the file lists, or else the standard ones.
func (f *wavFormat) msPredictors() [][2]int {
	const pairSize = 4
	var predictors [][2]int
	for at := msWeightsOffset; at+pairSize <= len(f.codecFields); at += pairSize {
		predictors = append(predictors, [2]int{f.int16At(f.codecFields, at), f.int16At(f.codecFields, at+2)})
	}
	if predictors == nil {
		return msStandardPredictors
	}
	return predictors
}

// readMSStates reads a block's header, which has each field for all the channels before the next.
func (f *wavFormat) readMSStates(block []byte, predictors [][2]int, channels []msChannel) error {
	fieldSize := 2 * f.channels
	for i := range channels {
		if int(block[i]) >= len(predictors) {
			return errDamagedBlock
		}
		fields := block[f.channels+2*i:]
		channels[i] = msChannel{
			weights:    predictors[block[i]],
			step:       f.int16At(fields, 0),
			last:       f.int16At(fields, fieldSize),
			beforeLast: f.int16At(fields, 2*fieldSize),
		}
	}
	return nil
}
