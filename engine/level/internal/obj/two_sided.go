package obj

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// This file finds faces that lie back to back, which is how SketchUp and others
// write a face with a different material on each side. Each is then drawn only
// from its front. They share their corners, but may be cut into different polygons.

// sidesMayDiffer reports whether it could matter which of two such faces is drawn.
func (r *parser) sidesMayDiffer() bool {
	var only *materialUse
	for _, use := range r.uses {
		if use.used && only != nil {
			return true
		}
		if use.used {
			only = use
		}
	}
	if only == nil {
		return false
	}
	return only.plain.Translucent() || only.plain.Texture != nil && only.plain != r.DefaultMaterial()
}

// roundedNormal is a face's normal, quantized so that it can be hashed. The opposite side's is exactly its negative.
type roundedNormal [3]int8

// cornerKey hashes a position and a normal. The multipliers are arbitrary odd numbers that mix the bits.
func cornerKey(p geom.Vec, f roundedNormal) uint64 {
	hash := uint64(uint8(f[0])) | uint64(uint8(f[1]))<<8 | uint64(uint8(f[2]))<<16
	// Adding 0 turns -0 into 0, so that the two hash alike.
	hash += math.Float64bits(p.X+0) + bits.RotateLeft64(math.Float64bits(p.Y+0), 21)*0x9e3779b97f4a7c15
	hash ^= bits.RotateLeft64(math.Float64bits(p.Z+0), 42) * 0xd1b54a32d192ed03
	high, low := bits.Mul64(hash, 0xa0761d6478bd642f)
	return high ^ low
}

func (f roundedNormal) opposite() roundedNormal { return roundedNormal{-f[0], -f[1], -f[2]} }

type keyedFace struct {
	key  uint64
	face faceRef
}

func compareKey(c keyedFace, key uint64) int { return cmp.Compare(c.key, key) }

// backFinder finds the faces that have another at their back.
type backFinder struct {
	*parser
	outline, other []geom.Vec
	triangulator   geom.Triangulator
	corners        []keyedFace // of the candidates, sorted
}

func (r *parser) findBackedFaces() map[faceRef]bool {
	b := backFinder{parser: r}
	candidates := b.candidates()
	const candidateSize, cornerSize = 100, 24
	corners := 0
	for _, face := range candidates {
		corners += len(face.corners())
	}
	r.parsedSize += int64(len(candidates)*candidateSize + corners*cornerSize)
	r.countMemory()
	if r.Stopped() {
		return nil
	}
	b.corners = make([]keyedFace, 0, corners)
	for _, face := range candidates {
		b.outline = b.outlineOf(b.outline, face)
		side := roundedNormalOf(b.outline)
		for _, p := range b.outline {
			b.corners = append(b.corners, keyedFace{cornerKey(p, side), face})
		}
	}
	slices.SortFunc(b.corners, func(a, b keyedFace) int { return cmp.Compare(a.key, b.key) })
	backed := map[faceRef]bool{}
	for _, face := range candidates {
		if b.isBacked(face) {
			backed[face] = true
		}
	}
	return backed
}

// outlineOf returns the positions of a face's corners, in dst.
func (b *backFinder) outlineOf(dst []geom.Vec, face faceRef) []geom.Vec {
	dst = dst[:0]
	for _, corner := range face.corners() {
		dst = append(dst, geom.V(b.positions[corner[positionIndex]-1]))
	}
	return dst
}

func roundedNormalOf(outline []geom.Vec) roundedNormal {
	const steps = 100.3 // not round, so that no common normal lies on the boundary between two steps
	n := geom.AreaNormal(outline).Unit().Mul(steps)
	return roundedNormal{int8(n.X), int8(n.Y), int8(n.Z)}
}

// candidates returns the faces each of whose corners may also be a corner of a
// face that looks the other way. A Bloom filter keeps that quick for a model with none.
func (b *backFinder) candidates() (candidates []faceRef) {
	const bitsPerTriangle = 16
	triangles := 0
	for _, g := range b.groups {
		triangles += g.triangles
	}
	filter := make([]uint64, 1<<bits.Len(uint(triangles*bitsPerTriangle/64)))
	slot := func(key uint64) (word *uint64, mask uint64) {
		// The lowest two groups of 6 bits each pick a bit, and the rest of the key picks the word.
		mask = 1<<(key&63) | 1<<(key>>6&63)
		return &filter[key>>12&uint64(len(filter)-1)], mask
	}
	normals := make([]roundedNormal, 0, triangles)
	for _, g := range b.groups {
		for face := range g.faces {
			b.outline = b.outlineOf(b.outline, face)
			side := roundedNormalOf(b.outline)
			normals = append(normals, side)
			for _, p := range b.outline {
				word, mask := slot(cornerKey(p, side))
				*word |= mask
			}
		}
	}
	for _, g := range b.groups {
		for face := range g.faces {
			back := normals[0].opposite()
			normals = normals[1:]
			unmatched := func(corner faceCorner) bool {
				word, mask := slot(cornerKey(geom.V(b.positions[corner[positionIndex]-1]), back))
				return *word&mask != mask
			}
			if back != (roundedNormal{}) && !slices.ContainsFunc(face.corners(), unmatched) {
				candidates = append(candidates, face)
			}
		}
	}
	return candidates
}

// isBacked reports whether a face that looks the other way, and shares a corner,
// covers a point inside this one. Neighbours that are only wound differently do not.
func (b *backFinder) isBacked(face faceRef) bool {
	const maxTries = 64 // at one corner, which may be the hub of a large fan
	b.outline = b.outlineOf(b.outline, face)
	back := roundedNormalOf(b.outline).opposite()
	inside := b.pointInside()
	for _, p := range b.outline {
		key := cornerKey(p, back)
		first, _ := slices.BinarySearchFunc(b.corners, key, compareKey)
		for i := first; i < min(first+maxTries, len(b.corners)) && b.corners[i].key == key; i++ {
			b.other = b.outlineOf(b.other, b.corners[i].face)
			if covers(b.other, inside) {
				return true
			}
		}
	}
	return false
}

// pointInside returns a point in the outline's largest triangle, away from where other faces' edges tend to lie.
func (b *backFinder) pointInside() (inside geom.Vec) {
	const towardSecond, towardThird = 0.47, 0.31 // not round, since edges often run through halves and thirds
	largest := 0.0
	for _, t := range b.triangulator.Cut(b.outline) {
		p, q, r := b.outline[t[0]], b.outline[t[1]], b.outline[t[2]]
		if area := q.Sub(p).Cross(r.Sub(p)).Len(); area > largest {
			largest = area
			inside = p.Lerp(q, towardSecond).Lerp(r, towardThird)
		}
	}
	return inside
}

// covers reports whether a point lies in a polygon, seen along its normal, by the even-odd rule.
func covers(polygon []geom.Vec, p geom.Vec) (inside bool) {
	u, v := geom.AreaNormal(polygon).Unit().Tangents()
	a := polygon[len(polygon)-1].Sub(p)
	for _, corner := range polygon {
		b := corner.Sub(p)
		ax, ay := a.Dot(u), a.Dot(v)
		bx, by := b.Dot(u), b.Dot(v)
		if (ay > 0) != (by > 0) && ax+(bx-ax)*ay/(ay-by) > 0 {
			inside = !inside
		}
		a = b
	}
	return inside
}
