package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"strings"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/meshopt"
	"github.com/warren/warren/internal/text"
)

// maxStride is the most bytes from one element to the next. Core glTF stops at 252, and meshopt at this.
const maxStride = 256

// bufferCache holds the bytes that have been read or unpacked, and why any could not be.
type bufferCache struct {
	chunk        []byte // the binary one of a .glb
	buffers      load.Memo[integer, loadedBytes]
	decompressed load.Memo[integer, loadedBytes] // by buffer view
}

type loadedBytes struct {
	data []byte
	err  error
}

// loadOnce calls read the first time that it is asked for an index, and remembers the result.
func loadOnce(cache *load.Memo[integer, loadedBytes], index integer, read func() ([]byte, error)) ([]byte, error) {
	loaded := cache.Get(index, func() loadedBytes {
		data, err := read()
		return loadedBytes{data, err}
	})
	return loaded.data, loaded.err
}

// view returns the bytes of a buffer view, and its stride, which is 0 if the elements are packed.
func (p *parser) view(index integer) (data []byte, stride int, err error) {
	view, err := lookUp(p.doc.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	compressed := cmp.Or(view.Extensions.MeshoptKHR, view.Extensions.MeshoptEXT)
	switch {
	case view.ByteStride > maxStride:
		err = fmt.Errorf("its stride of %d is over the limit of %d", view.ByteStride, maxStride)
	case compressed != nil:
		data, err = loadOnce(&p.buffers.decompressed, index, func() ([]byte, error) { return p.decompress(compressed) })
	default:
		data, err = p.bytesOf(view.byteRange)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("buffer view %d: %w", index, err)
	}
	return data, int(view.ByteStride), nil
}

func (p *parser) decompress(view *compressedView) ([]byte, error) {
	packed, err := p.bytesOf(view.byteRange)
	if err != nil {
		return nil, err
	}
	layout := meshopt.Layout{Mode: view.Mode, Filter: view.Filter, Count: int(view.Count), Stride: int(view.ByteStride)}
	if err := p.chargeTemporary(layout.Count * min(layout.Stride, maxStride)); err != nil { // a longer stride is refused next
		return nil, err
	}
	return meshopt.Decode(packed, layout)
}

func (p *parser) bytesOf(part byteRange) ([]byte, error) {
	data, err := p.buffer(part.Buffer)
	if err != nil {
		return nil, err
	}
	end := int(part.ByteOffset + part.ByteLength)
	if end > len(data) {
		return nil, fmt.Errorf("it ends at byte %d of buffer %d, which has %d", end, part.Buffer, len(data))
	}
	return data[part.ByteOffset:end], nil
}

// buffer returns a buffer's bytes. One that nothing asks for, such as meshopt's fallback, need not exist.
func (p *parser) buffer(index integer) ([]byte, error) {
	source, err := lookUp(p.doc.Buffers, index, "buffer")
	if err != nil {
		return nil, err
	}
	data, err := loadOnce(&p.buffers.buffers, index, func() ([]byte, error) { return p.readBuffer(index, source.URI) })
	if err != nil {
		return nil, fmt.Errorf("buffer %d: %w", index, err)
	}
	if len(data) < int(source.ByteLength) {
		return nil, fmt.Errorf("buffer %d is cut off: it has %d of its %d bytes", index, len(data), source.ByteLength)
	}
	return data, nil
}

func (p *parser) readBuffer(index integer, uri string) ([]byte, error) {
	switch {
	case uri == "" && index == 0 && p.buffers.chunk != nil:
		return p.buffers.chunk, nil
	case uri == "":
		return nil, errors.New("it has no uri, and is not the binary chunk of a .glb")
	case isDataURI(uri):
		return p.decodeDataURI(uri)
	}
	name, err := p.locate(uri)
	var data []byte
	if err == nil {
		data, err = p.readFile(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", text.Quote(uri), text.Cause(err))
	}
	return data, nil
}

// readFile returns all of a file, if there is memory for it.
func (p *parser) readFile(name string) ([]byte, error) {
	if err := text.Readable(p.Files.FS, name); err != nil {
		return nil, err
	}
	info, err := fs.Stat(p.Files.FS, name)
	if err != nil {
		return nil, err
	}
	if err := p.chargeTemporary(int(info.Size())); err != nil {
		return nil, err
	}
	return p.Files.ReadFile(name)
}

func isDataURI(uri string) bool {
	scheme, _, found := strings.Cut(uri, ":")
	return found && strings.EqualFold(scheme, "data")
}

func (p *parser) decodeDataURI(uri string) ([]byte, error) {
	if err := p.chargeTemporary(len(uri)); err != nil {
		return nil, err
	}
	mediaType, payload, found := strings.Cut(uri, ",")
	payload, err := url.PathUnescape(payload)
	if !found || err != nil {
		return nil, errors.New("its data URI is damaged")
	}
	if !strings.HasSuffix(strings.ToLower(mediaType), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("its data URI is damaged: %w", err)
	}
	return data, nil
}

// remote matches a URI with a scheme, and a path on another machine. A drive's single letter is no scheme.
var remote = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+:|[/\\]{2}|[/\\]\?\?[/\\])`)

// locate returns the file that a URI names, and has the model read again when that changes or appears.
// A URI should be percent-encoded, but some exporters write the file's name as it is.
func (p *parser) locate(uri string) (string, error) {
	decoded, err := url.PathUnescape(uri)
	if err != nil {
		decoded = uri
	}
	if remote.MatchString(decoded) {
		return "", errors.New("nothing is fetched from a network: put the file beside the model, or export a .glb")
	}
	name, err := p.FindDependency(load.Relative(p.File, decoded))
	if err != nil && decoded != uri {
		return p.FindDependency(load.Relative(p.File, uri))
	}
	return name, err
}
