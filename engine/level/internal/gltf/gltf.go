// Package gltf reads glTF 2.0, as .gltf and as .glb. See docs/gltf.md.
//
// The JSON is parsed into a document (document.go), whose indices are checked as they are followed. Only what
// the default scene uses is read: its nodes become sectors, and buffers, pictures and meshes are decoded once each.
package gltf

import (
	"errors"
	"fmt"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/internal/text"
)

// Format is glTF 2.0.
var Format = load.Format{Extensions: []string{".gltf", ".glb"}, Read: read}

// eyeHeight is the player's in a glTF file, whose unit is a metre.
const eyeHeight = 1.6

// parser holds what has been made of one file so far.
type parser struct {
	*load.Reader
	doc       document
	temporary int64 // the bytes that chargeTemporary has counted

	buffers    bufferCache
	accessors  accessorCache
	duplicates duplicates
	textures   textureCache
	materials  map[integer]*surface
	meshes     meshCache
	scene      scene
}

func read(r *load.Reader) {
	r.Contents.IsGLTF = true
	r.Contents.Eye = eyeHeight
	p := &parser{
		Reader:     r,
		accessors:  newAccessorCache(),
		duplicates: newDuplicates(),
		textures:   textureCache{},
		materials:  map[integer]*surface{},
		meshes:     newMeshCache(),
	}
	for _, step := range []func() error{
		p.readDocument,
		p.checkSupport,
		p.readScene,
		p.readTextures,
		p.makeSectors,
		p.addLights,
		p.addEntities,
		p.makeModel,
	} {
		err := step()
		if err == nil {
			continue
		}
		r.Contents.Sectors = nil
		if !r.Stopped() { // or else the budget has said why
			r.Stop(err.Error())
		}
		return
	}
}

var errOverBudget = errors.New("the world is over its limit of memory")

// chargeTemporary counts memory that is needed until the file has been read. It must be called before that is allocated.
func (p *parser) chargeTemporary(bytes int) error {
	p.temporary += int64(bytes)
	p.SetParsedSize(p.temporary)
	return p.budgetErr()
}

// chargeRetained counts memory that the level keeps. It must be called before that is allocated.
func (p *parser) chargeRetained(bytes int, what string) error {
	p.Spend(int64(bytes), what)
	return p.budgetErr()
}

func (p *parser) budgetErr() error {
	if p.OverBudget() {
		return errOverBudget
	}
	return nil
}

// lookUp returns an element of one of the document's lists.
func lookUp[T any](list []T, index integer, kind string) (*T, error) {
	if int(index) >= len(list) {
		return nil, fmt.Errorf("there is no %s %d: the file has %d", kind, index, len(list))
	}
	return &list[index], nil
}

// label names a part of the file for a message, such as: node 3 "gate".
func label(kind string, index integer, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, index)
	}
	return fmt.Sprintf("%s %d %s", kind, index, text.Quote(name))
}

// valueOr returns an optional value, or its default.
func valueOr[T any](optional *T, fallback T) T {
	if optional == nil {
		return fallback
	}
	return *optional
}
