package gltf

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/warren/warren/engine/mesh"
)

// This file finds meshes that have the same geometry. Exporters write out each copy of an object in full
// unless its author linked them, so a level of crates and barrels is mostly repeats.

// duplicates knows which accessors hold the same numbers.
type duplicates struct {
	originals map[integer]integer
	byContent map[fingerprint]original
	hashed    int64 // bytes so far
}

func newDuplicates() duplicates {
	return duplicates{originals: map[integer]integer{}, byContent: map[fingerprint]original{}}
}

// fingerprint is the same for accessors with the same layout and bytes.
type fingerprint struct {
	elementType          string
	componentType, count integer
	normalized           bool
	stride               int
	hash                 uint64
}

type original struct {
	index integer
	data  []byte
}

var fingerprintSeed = maphash.MakeSeed()

// originalOf returns the first accessor that was found to hold the same as this one, which may be itself.
func (p *parser) originalOf(index integer) integer {
	first, known := p.duplicates.originals[index]
	if !known {
		first = p.findOriginal(index)
		p.duplicates.originals[index] = first
	}
	return first
}

// findOriginal takes a damaged accessor for an original. What is wrong with it is reported when it is decoded.
func (p *parser) findOriginal(index integer) integer {
	const maxPasses = 16 // over the file; without a limit, many accessors over one long view would take for ever
	a, err := lookUp(p.doc.Accessors, index, "accessor")
	if err != nil || a.Sparse != nil || a.elementSize() == 0 || p.duplicates.hashed > maxPasses*p.temporary {
		return index
	}
	data, stride, err := p.elementsOf(a)
	if err != nil {
		return index
	}
	p.duplicates.hashed += int64(len(data))
	key := fingerprint{a.Type, a.ComponentType, a.Count, a.Normalized, stride, maphash.Bytes(fingerprintSeed, data)}
	first, known := p.duplicates.byContent[key]
	if known && bytes.Equal(first.data, data) {
		return first.index
	}
	p.duplicates.byContent[key] = original{index, data}
	return index
}

// geometryKey describes all that a geometry depends on. Of materials, that is
// which primitives share one, and which texture coordinates it needs.
func (p *parser) geometryKey(parts []drawnPart, skinned bool, targets int) string {
	key := fmt.Appendln(nil, skinned, targets)
	firstUser := map[*mesh.Material]int{}
	for i, part := range parts {
		material := part.surface.material
		if _, ok := firstUser[material]; !ok {
			firstUser[material] = i
		}
		key = fmt.Appendln(key, "primitive", part.mode(), firstUser[material], part.surface.mappings)
		if part.Indices != nil {
			key = fmt.Appendln(key, "indices", p.originalOf(*part.Indices))
		}
		key = p.appendAttributes(key, part.Attributes)
		for _, target := range part.Targets {
			key = p.appendAttributes(key, target)
		}
	}
	return string(key)
}

func (p *parser) appendAttributes(key []byte, from attributes) []byte {
	for _, name := range slices.Sorted(maps.Keys(from)) {
		key = fmt.Appendf(key, "%q %d ", name, p.originalOf(from[name]))
	}
	return append(key, '\n')
}
