// Package picture reads BMP, PNG, JPEG, GIF, WebP and TGA files within the
// limit on memory, and scales and combines pictures.
package picture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"sync"

	"golang.org/x/image/webp"

	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

const (
	// MaxSide is the most pixels that a picture may have each way.
	MaxSide = 16384
	// MaxPixels is the most that a texture may have. A picture with more is scaled down.
	MaxPixels = 8192 * 8192
	// largePicture is the memory, in bytes, from which pictures are decoded one at a time.
	largePicture = 100_000_000
)

// Extensions are those of the files that Load reads.
var Extensions = []string{".png", ".tga", ".jpg", ".jpeg", ".bmp", ".gif"}

// maxPictureMemory returns the most bytes that decoding one picture may take.
func maxPictureMemory() int64 { return memory.Limit() * 2 / 3 }

// ErrTooLarge marks a picture that is refused, where others only earn a warning.
var ErrTooLarge = fmt.Errorf("over the limit of %d pixels a side", MaxSide)

// Severity says whether what is wrong with a picture refuses the level, or only earns a warning.
func Severity(pictureErr error) text.Severity {
	if errors.Is(pictureErr, ErrTooLarge) {
		return text.Error
	}
	return text.Warning
}

// NewTexture makes a texture of a picture that is not needed afterwards.
func NewTexture(picture *image.NRGBA) *mesh.Texture {
	size := int64(len(picture.Pix))
	texture := mesh.NewTexture(picture) // which copies it
	memory.Discard(size)
	return texture
}

type fileFormat struct {
	signature string
	config    func(*bufio.Reader) (image.Config, error)
	decode    func(*bufio.Reader) (image.Image, error)
	// minFileSize, if set, returns the fewest bytes that can hold the pixels that a header promises.
	minFileSize func(*bufio.Reader) int64
}

var formats = []fileFormat{
	{"\x89PNG", buffered(png.DecodeConfig), buffered(png.Decode), nil},
	{"\xff\xd8", buffered(jpeg.DecodeConfig), buffered(jpeg.Decode), nil},
	{"GIF8", buffered(gif.DecodeConfig), buffered(gif.Decode), nil},
	{"RIFF", buffered(webp.DecodeConfig), buffered(decodeWebP), nil},
	{"BM", bmpConfig, decodeBMP, minBMPSize},
	{"", tgaConfig, decodeTGA, minTGASize}, // it has no signature, so it must be last
}

func buffered[T any](read func(io.Reader) (T, error)) func(*bufio.Reader) (T, error) {
	return func(in *bufio.Reader) (T, error) { return read(in) }
}

// largePictures lets only one large picture be decoded at a time, however many cores there are.
var largePictures sync.Mutex

// Load reads a picture. If admit is given, it may refuse a large one by the memory that decoding takes.
func Load(fsys fs.FS, name string, admit func(bytes int64) bool) (*image.NRGBA, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	return decode(fileSource(fsys, name), info.Size(), admit)
}

// Decode is Load, for a picture that is in memory.
func Decode(data []byte, admit func(bytes int64) bool) (*image.NRGBA, error) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return decode(open, int64(len(data)), admit)
}

// source opens a picture's bytes, from their start each time.
type source func() (io.ReadCloser, error)

func fileSource(fsys fs.FS, name string) source {
	return func() (io.ReadCloser, error) { return text.Open(fsys, name) }
}

func decode(open source, size int64, admit func(bytes int64) bool) (*image.NRGBA, error) {
	header, err := readFrom(open, readHeader)
	if err != nil {
		return nil, err
	}
	if err := header.check(); err != nil {
		return nil, err
	}
	if size < header.minFileSize {
		return nil, errCutOff
	}
	if header.memory > largePicture {
		largePictures.Lock()
		defer largePictures.Unlock()
		if admit != nil && !admit(header.memory) {
			return nil, errNoRoom
		}
	}
	decoded, err := readFrom(open, header.format.decode)
	if err != nil {
		return nil, err
	}
	if decoded.Bounds().Empty() {
		return nil, errEmpty
	}
	var picture *image.NRGBA
	if Pixels(decoded) > MaxPixels {
		picture = Halved(decoded)
	} else {
		picture = toNRGBA(decoded)
	}
	memory.Discard(header.memory)
	return picture, nil
}

// IsPicture reports whether a file starts as a picture does, whatever its name.
func IsPicture(fsys fs.FS, name string) bool {
	_, err := readFrom(fileSource(fsys, name), readHeader)
	return err == nil
}

func readFrom[T any](open source, read func(*bufio.Reader) (T, error)) (result T, err error) {
	f, err := open()
	if err != nil {
		return result, err
	}
	defer func() { _ = f.Close() }()
	return read(bufio.NewReader(f))
}

// fileHeader is what is known of a picture before memory is taken for it.
type fileHeader struct {
	image.Config
	format      fileFormat
	memory      int64 // that decoding takes, in bytes
	minFileSize int64 // of a file that is not cut off
}

func readHeader(in *bufio.Reader) (h fileHeader, err error) {
	start, _ := in.Peek(4) // a shorter file fits no format
	for _, format := range formats {
		if bytes.HasPrefix(start, []byte(format.signature)) {
			h.format = format
			break
		}
	}
	const maxHeaderSize = 64 << 20 // a JPEG's holds thumbnails and colour profiles
	var header bytes.Buffer
	recorded := io.TeeReader(io.LimitReader(in, maxHeaderSize), &header)
	h.Config, err = h.format.config(bufio.NewReader(recorded))
	if errors.Is(err, image.ErrFormat) {
		return h, errors.New("not a BMP, PNG, JPEG, GIF, WebP or TGA picture")
	}
	h.memory = int64(h.Width) * int64(h.Height) * decodedPixelSize(h.ColorModel, header.Bytes())
	if err == nil && h.format.minFileSize != nil {
		h.minFileSize = h.format.minFileSize(bufio.NewReader(&header))
	}
	return h, err
}

// decodedPixelSize returns the most bytes that a decoder takes for each pixel.
func decodedPixelSize(model color.Model, header []byte) int64 {
	size := int64(4)
	if _, paletted := model.(color.Palette); paletted {
		size = 1
	} else if model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		size = 8
	}
	const pngInterlaceAt = 28
	if bytes.HasPrefix(header, []byte("\x89PNG")) && len(header) > pngInterlaceAt && header[pngInterlaceAt] != 0 {
		return 2 * size // each pass is a picture of its own
	}
	if bytes.HasPrefix(header, []byte("RIFF")) {
		return 2 * size // a WebP is converted after it is decoded
	}
	if isProgressiveJPEG(header) {
		return 4 * size // every coefficient is kept until the last scan
	}
	return size
}

func isProgressiveJPEG(header []byte) bool {
	const progressiveFrame = 0xc2
	segments, isJPEG := bytes.CutPrefix(header, []byte("\xff\xd8"))
	for isJPEG && len(segments) >= 4 && segments[0] == 0xff {
		if segments[1] == progressiveFrame {
			return true
		}
		length := 2 + int(binary.BigEndian.Uint16(segments[2:]))
		segments = segments[min(length, len(segments)):]
	}
	return false
}

var (
	errEmpty  = errors.New("the picture is empty")
	errCutOff = errors.New("the picture is cut off")
	errNoRoom = tooLargeError("the limit on memory leaves no room to unpack it beside the other pictures. " +
		"Scale it down")
)

// tooLargeError is an ErrTooLarge in other words.
type tooLargeError string

func (e tooLargeError) Error() string { return string(e) }

func (tooLargeError) Is(target error) bool { return target == ErrTooLarge }

func (h *fileHeader) check() error {
	switch {
	case max(h.Width, h.Height) > MaxSide:
		return fmt.Errorf("the picture is %dx%d, %w", h.Width, h.Height, ErrTooLarge)
	case min(h.Width, h.Height) < 1:
		return errEmpty
	case h.memory > maxPictureMemory():
		const message = "the picture is %dx%d, and unpacking it would go over the limit of %s. " +
			"Save it with 8 bits a channel, neither interlaced nor progressive"
		return tooLargeError(fmt.Sprintf(message, h.Width, h.Height, memory.Gigabytes(maxPictureMemory())))
	}
	return nil
}
