package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/warren/warren/internal/text"
)

// A .glb is a header of magic, version and length, and then chunks, each of which starts with its length and type.
const (
	glbMagic        = "glTF"
	glbVersion      = 2
	glbHeaderSize   = 12
	chunkHeaderSize = 8
	jsonChunk       = "JSON"
	binaryChunk     = "BIN\x00"
)

// lenient accepts two mistakes that exporters make in names and custom properties.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// readDocument reads the file's JSON, and finds its binary chunk. The first bytes say which kind of file it is.
func (p *parser) readDocument() error {
	data, err := p.readFile(p.File)
	if err != nil {
		return errors.New(text.Cause(err))
	}
	isBinary := bytes.HasPrefix(data, []byte(glbMagic))
	if isBinary {
		data, p.buffers.chunk, err = splitChunks(data)
		if err != nil {
			return err
		}
	}
	if err := p.chargeTemporary(parsedSize(data)); err != nil {
		return err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return err
	}
	data = bytes.TrimRight(data, "\x00") // some exporters pad with zeros, and not with spaces
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return errors.New("this is only Git LFS's pointer to the file: fetch that with git lfs pull")
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return errors.New("this is not glTF: it is neither a JSON object nor a GLB")
	}

	err = json.Unmarshal(data, &p.doc, lenient)
	if err == nil {
		return p.doc.checkVersion()
	}
	var other header // another version's members have other shapes
	if json.Unmarshal(data, &other, lenient) == nil && other.Asset.Version != "" && other.checkVersion() != nil {
		return other.checkVersion()
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !isBinary {
		p.Line = 1 + bytes.Count(data[:min(int(syntax.ByteOffset), len(data))], []byte("\n"))
	}
	return explainJSON(err)
}

// parsedSize returns about the most memory that parsing some JSON takes. A short object may fill a large struct.
func parsedSize(data []byte) int {
	const (
		copies     = 2 // without its byte-order mark, and as strings
		objectSize = 400
		memberSize = 32
	)
	objects := bytes.Count(data, []byte("{")) + bytes.Count(data, []byte("null"))
	return copies*len(data) + objectSize*objects + memberSize*bytes.Count(data, []byte(","))
}

// splitChunks returns the JSON of a .glb and its binary chunk, which may be nil.
func splitChunks(data []byte) (jsonData, binaryData []byte, err error) {
	if len(data) < glbHeaderSize {
		return nil, nil, errors.New("the file is cut off within its header")
	}
	version := binary.LittleEndian.Uint32(data[4:])
	if version != glbVersion {
		return nil, nil, versionError(fmt.Sprintf("%d.0", version))
	}
	length := int(binary.LittleEndian.Uint32(data[8:]))
	if length > len(data) {
		return nil, nil, fmt.Errorf("the file is cut off: it has %d of its %d bytes", len(data), length)
	}
	rest := data[glbHeaderSize:max(length, glbHeaderSize)]
	for len(rest) >= chunkHeaderSize && (jsonData == nil || binaryData == nil) {
		size := int(binary.LittleEndian.Uint32(rest))
		kind := string(rest[4:chunkHeaderSize])
		rest = rest[chunkHeaderSize:]
		if size > len(rest) {
			return nil, nil, fmt.Errorf("the chunk %q is cut off: it has %d of its %d bytes", kind, len(rest), size)
		}
		if kind == jsonChunk && jsonData == nil {
			jsonData = rest[:size]
		} else if kind == binaryChunk && binaryData == nil {
			binaryData = rest[:size]
		}
		rest = rest[size:]
	}
	if jsonData == nil {
		return nil, nil, errors.New("the file has no JSON chunk")
	}
	return jsonData, binaryData, nil
}

// explainJSON words an error without the names of Go's types.
func explainJSON(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("the JSON is damaged at %s: %w", describePointer(syntax.JSONPointer), syntax.Err)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	cause := semantic.Err
	if cause == nil {
		cause = errors.New("it is the wrong kind of value")
	}
	return fmt.Errorf("%s: %w", describePointer(semantic.JSONPointer), cause)
}

// describePointer turns /nodes/3/mesh into nodes[3].mesh.
func describePointer(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if strings.Trim(token, "0123456789") == "" {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	if path.Len() == 0 {
		return "its top level"
	}
	return fmt.Sprintf("%.200q", strings.TrimPrefix(path.String(), "."))
}
