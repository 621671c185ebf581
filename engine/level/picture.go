package level

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // each of these registers a format
	_ "image/jpeg"
	_ "image/png"
	"io"
	"io/fs"

	_ "golang.org/x/image/bmp" // likewise

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// errTooLarge marks a picture that is refused, where others only earn a warning.
var errTooLarge = fmt.Errorf("over the limit of %d pixels a side", maxImageSide)

// LoadTexture reads a BMP, PNG, JPEG or GIF picture.
func LoadTexture(fsys fs.FS, name string) (*mesh.Texture, error) {
	picture, err := loadPicture(fsys, name)
	if err != nil {
		return nil, err
	}
	return mesh.NewTexture(picture), nil
}

func loadPicture(fsys fs.FS, name string) (image.Image, error) {
	header, err := decode(fsys, name, image.DecodeConfig)
	switch {
	case err != nil:
		return nil, err
	case max(header.Width, header.Height) > maxImageSide:
		return nil, fmt.Errorf("the picture is %dx%d, %w", header.Width, header.Height, errTooLarge)
	case min(header.Width, header.Height) < 1:
		return nil, errors.New("the picture is empty")
	}
	return decode(fsys, name, image.Decode)
}

func decode[T any](fsys fs.FS, name string, read func(io.Reader) (T, string, error)) (result T, err error) {
	f, err := text.Open(fsys, name)
	if err != nil {
		return result, err
	}
	defer func() { _ = f.Close() }()
	result, _, err = read(bufio.NewReader(f))
	if errors.Is(err, image.ErrFormat) {
		err = errors.New("not a BMP, PNG, JPEG or GIF picture")
	}
	return result, err
}

type loadedTexture struct {
	texture *mesh.Texture
	err     error
}

// texture returns the picture at a path, which all files share.
func (r *reader) texture(name string) (*mesh.Texture, error) {
	name, err := r.find(name)
	if err != nil {
		return nil, err
	}
	loaded := r.load.textures.get(r.load.key(name), func() loadedTexture {
		texture, err := LoadTexture(r.load.fsys, name)
		return loadedTexture{texture, err}
	})
	return loaded.texture, loaded.err
}

// orPlaceholder reports a texture that could not be had, and stands in for it.
func orPlaceholder(s *text.Scanner, name string, texture *mesh.Texture, err error) *mesh.Texture {
	switch {
	case err == nil:
		return texture
	case errors.Is(err, errTooLarge):
		s.Errorf("texture %s: %v", text.Quote(name), err)
	default:
		s.Warnf("texture %s: %s. A placeholder is shown", text.Quote(name), text.Cause(err))
	}
	return mesh.Placeholder()
}
