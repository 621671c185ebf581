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

// LoadTexture reads a BMP, PNG, JPEG, GIF or TGA picture.
func LoadTexture(fsys fs.FS, name string) (*mesh.Texture, error) {
	picture, err := loadPicture(fsys, name)
	if err != nil {
		return nil, err
	}
	return mesh.NewTexture(picture), nil
}

func loadPicture(fsys fs.FS, name string) (image.Image, error) {
	read := image.Decode
	header, err := decode(fsys, name, image.DecodeConfig)
	if errors.Is(err, image.ErrFormat) {
		header, err = decode(fsys, name, tgaConfig)
		read = decodeTGA
	}
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("not a BMP, PNG, JPEG, GIF or TGA picture")
	case err != nil:
		return nil, err
	case max(header.Width, header.Height) > maxImageSide:
		return nil, fmt.Errorf("the picture is %dx%d, %w", header.Width, header.Height, errTooLarge)
	case min(header.Width, header.Height) < 1:
		return nil, errors.New("the picture is empty")
	}
	return decode(fsys, name, read)
}

func decode[T any](fsys fs.FS, name string, read func(io.Reader) (T, string, error)) (result T, err error) {
	f, err := text.Open(fsys, name)
	if err != nil {
		return result, err
	}
	defer func() { _ = f.Close() }()
	result, _, err = read(bufio.NewReader(f))
	return result, err
}

type loadedTexture struct {
	texture *mesh.Texture
	err     error
}

func (l *Loader) picture(fsys fs.FS, name, key string) loadedTexture {
	return l.textures.get(key, func() loadedTexture {
		texture, err := LoadTexture(fsys, name)
		return loadedTexture{texture, err}
	})
}

// texture returns the picture at a path, which all files share. A file depends
// only on one that it could not have: the others are swapped when they change.
func (r *reader) texture(name string) (*mesh.Texture, error) {
	name, err := r.load.find(name)
	loaded := loadedTexture{err: err}
	if err == nil {
		loaded = r.load.picture(r.load.fsys, name, r.load.key(name))
	}
	if loaded.err != nil {
		r.file.uses = append(r.file.uses, r.load.key(name))
	}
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
