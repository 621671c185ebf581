package lightmap

import (
	"hash/maphash"
	"image"
	"math"
	"math/bits"

	"github.com/warren/warren/engine/geom"
)

// surface is a rectangle of texels on an object, and the light that falls on them.
type surface struct {
	kind
	complete bool // see sideKey
	sealable bool // see sideKey
	object   int32
	probeOf  *placedBlock // nil unless it is a part of a probe
	key      uint64       // see fingerprint

	size    image.Point
	lattice geom.Affine // from texels to the object's space
	// open has the samples that belong to it: not those beyond a wall, or far outside its triangles.
	open      mask
	borrowers []borrower
	normals   [][3]float32 // for each texel, in the object's space; nil if it is flat

	// Where it is in the world.
	place, toWorld, fromWorld geom.Affine
	normal                    geom.Vec
	bounds                    geom.Box

	at        image.Point // in the atlas
	released  bool        // it has given up its place there
	shadows   []shadow
	sealed    bool  // see reach.go
	reachedBy *lamp // one that shines on it, if it is sealable
	indirect  indirectLight
	checkedAt int             // the frame that its shadows are right for, or 0
	shownAt   int             // the last frame that drew it
	stale     image.Rectangle // texels that are to be composed again
}

// borrower is a texel with no open sample. It has the shadows of one nearby.
type borrower struct{ texel, lender shortPoint }

// shortPoint is a texel's place in a quarter of the memory of an image.Point.
type shortPoint struct{ x, y int16 }

func shortened(p image.Point) shortPoint { return shortPoint{int16(p.X), int16(p.Y)} }

func (p shortPoint) point() image.Point { return image.Pt(int(p.x), int(p.y)) }

// borrowReach is how far a borrower may be from its lender.
const borrowReach = 2

func newSurface(of *side, lattice geom.Affine, size image.Point) *surface {
	s := &surface{complete: of.complete, sealable: of.sealable, object: of.block.object, lattice: lattice, size: size}
	if of.chart != nil {
		s.kind = of.chart.kind
	}
	s.open.reset(size)
	s.setPlace(&of.block.place)
	s.indirect.fit(s, of.level)
	return s
}

func (s *surface) area() image.Rectangle { return image.Rectangle{Max: s.size} }

func (s *surface) setPlace(place *geom.Affine) {
	s.place = *place
	s.toWorld = place.Mul(&s.lattice)
	s.fromWorld = s.toWorld.Inverse()
	_, _, plane := coordinatePlanes(&s.fromWorld)
	s.normal = plane.Normal.Unit()
	s.bounds = s.toWorld.Box(areaBox(s.area()))
}

// normalAt returns a texel's normal in the world.
func (s *surface) normalAt(x, y int) geom.Vec {
	if s.normals == nil {
		return s.normal
	}
	normal := geom.Widen(&s.normals[y*s.size.X+x])
	if s.place.IsShift() {
		return normal
	}
	return s.place.Normal(normal).Mul(s.place.Det()).Unit()
}

// ignores reports whether a face is one of those that the surface stands for, and so does not keep light from it.
func (s *surface) ignores(object int32, face uint32) bool {
	return s.probeOf != nil && object == s.object && s.probeOf.isProbed(face)
}

// findBorrowers spreads outward from the open texels, a ring at a time. It uses the storage of rings, and returns that.
func (s *surface) findBorrowers(rings []uint8) []uint8 {
	const unreached = borrowReach + 1
	rings = resized(rings, s.size.X*s.size.Y)
	for y := range s.size.Y {
		for x := range s.size.X {
			rings[y*s.size.X+x] = unreached
			if s.open.texel(x, y) != 0 {
				rings[y*s.size.X+x] = 0
			}
		}
	}
	lend := func(lender, around image.Point, ring uint8) {
		for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			if texel := around.Add(step); texel.In(s.area()) && rings[texel.Y*s.size.X+texel.X] == unreached {
				rings[texel.Y*s.size.X+texel.X] = ring
				s.borrowers = append(s.borrowers, borrower{shortened(texel), shortened(lender)})
			}
		}
	}
	for y := range s.size.Y {
		row := rings[y*s.size.X:][:s.size.X]
		below, above := rings[max(y-1, 0)*s.size.X:], rings[min(y+1, s.size.Y-1)*s.size.X:]
		for x, ring := range row {
			isInner := row[max(x-1, 0)]|row[min(x+1, len(row)-1)]|below[x]|above[x] == 0
			if ring == 0 && !isInner {
				lend(image.Pt(x, y), image.Pt(x, y), 1)
			}
		}
	}
	for _, b := range s.borrowers { // the first ring only, since a range does not see what is appended
		lend(b.lender.point(), b.texel.point(), borrowReach)
	}
	return rings
}

// nearestOpenTexel looks within a distance along each axis for a texel with an open sample.
func (s *surface) nearestOpenTexel(to image.Point, reach int) (nearest image.Point, found bool) {
	least := math.MaxInt
	around := image.Rectangle{Min: to, Max: to.Add(image.Pt(1, 1))}.Inset(-reach).Intersect(s.area())
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			if distance := (x-to.X)*(x-to.X) + (y-to.Y)*(y-to.Y); distance < least && s.open.texel(x, y) != 0 {
				least, nearest = distance, image.Pt(x, y)
			}
		}
	}
	return nearest, least < math.MaxInt
}

// openPoint returns that open sample of a texel which is nearest to its center. It must have one.
func (s *surface) openPoint(texel image.Point) (nearest geom.Vec) {
	center := geom.Vec{X: float64(texel.X), Y: float64(texel.Y)}
	samples := s.open.texel(texel.X, texel.Y)
	if samples == math.MaxUint16 {
		return center
	}
	least := math.Inf(1)
	for ; samples != 0; samples &= samples - 1 {
		i := bits.TrailingZeros16(samples)
		point := samplePoint(texel.X*samplesPerSide+i%samplesPerSide, texel.Y*samplesPerSide+i/samplesPerSide)
		if distance := flatDistance(point, center); distance < least {
			least, nearest = distance, point
		}
	}
	return nearest
}

var hashSeed = maphash.MakeSeed()

// fingerprint returns a hash of all that a surface's light depends on, besides the scene around it.
func (s *surface) fingerprint() uint64 {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	maphash.WriteComparable(&h, s.kind)
	maphash.WriteComparable(&h, s.complete)
	maphash.WriteComparable(&h, s.sealable)
	maphash.WriteComparable(&h, s.toWorld)
	maphash.WriteComparable(&h, [...]image.Point{s.size, s.indirect.size})
	const prime = 0x9e3779b97f4a7c15
	var sum uint64
	for _, word := range s.open.bits {
		sum = bits.RotateLeft64(sum^word, 29) * prime
	}
	maphash.WriteComparable(&h, sum)
	for _, normal := range s.normals {
		maphash.WriteComparable(&h, normal)
	}
	return h.Sum64()
}
