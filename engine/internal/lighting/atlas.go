package lighting

import (
	"image"
	"math/bits"
)

const (
	// SmallestTile is the side of the coarsest shadow map, in texels.
	SmallestTile = 16
	maxBands     = 6 // tiles of 512 texels down to SmallestTile
	// maxAtlasHeight keeps the atlas within 200 MB, and a tile's row within the bits of packShadowTile.
	maxAtlasHeight = SmallestTile << SlotYBits
)

// Atlas divides one texture among the lamps that matter now. A lamp's slot is
// six tiles, three across and two up. Slots of one size make a band, which lies
// in shelves across the texture. When a frame needs more, shelves are added on top.
type Atlas struct {
	Size    image.Point
	SunSize int // the side of one of a sun's maps

	bands     []*band // each with tiles half as wide as the last
	maxHeight int
}

type band struct {
	side    int
	quota   int // how many lamps of one view get tiles of this size
	shelves int
	// ring is the end of a circular list of the slots, in which ring.next is the least recently used.
	ring slot
}

type slot struct {
	at       image.Point
	side     int
	owner    *lamp
	versions [cubeFaces]int // of the owner's faces, as drawn
	used     int            // the last frame that wanted it

	band           *band
	previous, next *slot
}

// newAtlas plans an atlas for tiles of up to that side, in a texture no larger than maxTexture.
func newAtlas(largestTile, maxTexture int) Atlas {
	unit := min(1024, 1<<(bits.Len(uint(maxTexture))-4))
	a := Atlas{
		Size:      image.Pt(6*unit, 0),
		SunSize:   min(4*largestTile, maxTexture/max(Cascades, MaxSuns)),
		maxHeight: min(maxTexture, maxAtlasHeight),
	}
	for side := min(largestTile, unit/2); side >= SmallestTile; side /= 2 {
		b := &band{side: side}
		b.ring.previous, b.ring.next = &b.ring, &b.ring
		shelves := min(max(unit/(2*side), 2), 12)
		b.quota = a.addShelves(b, shelves)
		a.bands = append(a.bands, b)
	}
	return a
}

// addShelves adds as many of the shelves as fit, and returns the number of new slots.
func (a *Atlas) addShelves(b *band, shelves int) int {
	shelves = min(shelves, (a.maxHeight-a.Size.Y)/(2*b.side))
	perShelf := a.Size.X / (3 * b.side)
	slots := make([]slot, shelves*perShelf)
	after := &b.ring
	for i := range slots {
		at := image.Pt(i%perShelf*3*b.side, a.Size.Y+i/perShelf*2*b.side)
		slots[i] = slot{at: at, side: b.side, band: b}
		slots[i].moveAfter(after)
		after = &slots[i]
	}
	b.shelves += shelves
	a.Size.Y += shelves * 2 * b.side
	return len(slots)
}

// grow makes a band half as large again, and reports whether there was room.
// The texture then has a new size, and has lost every map.
func (a *Atlas) grow(b *band) bool {
	if a.addShelves(b, (b.shelves+1)/2) == 0 {
		return false
	}
	for _, b := range a.bands {
		for s := b.ring.next; s != &b.ring; s = s.next {
			s.versions = [cubeFaces]int{}
		}
	}
	return true
}

// claim returns a lamp's slot in a band, taking the least recently used if it has none.
// If the texture is full, it tries the bands of smaller tiles, and at last returns nil.
func (a *Atlas) claim(l *lamp, firstBand, frame int) *slot {
	for i := firstBand; i < len(a.bands); i++ {
		b := a.bands[i]
		if l.slots[i] == nil {
			if b.ring.next.used == frame && !a.grow(b) {
				continue
			}
			s := b.ring.next
			if s.owner != nil {
				s.owner.slots[i] = nil
			}
			s.owner, s.versions = l, [cubeFaces]int{}
			l.slots[i] = s
		}
		l.slots[i].markUsed(frame)
		return l.slots[i]
	}
	return nil
}

// markUsed keeps a slot from being taken in this frame.
func (s *slot) markUsed(frame int) {
	if s.used != frame {
		s.used = frame
		s.moveAfter(s.band.ring.previous)
	}
}

// releaseSlots makes a lamp's slots the first to be taken.
func (l *lamp) releaseSlots() {
	for i, s := range l.slots {
		if s != nil {
			s.owner, s.used, l.slots[i] = nil, 0, nil
			s.moveAfter(&s.band.ring)
		}
	}
}

func (s *slot) moveAfter(other *slot) {
	if s == other {
		return
	}
	if s.next != nil {
		s.previous.next, s.next.previous = s.next, s.previous
	}
	s.previous, s.next = other, other.next
	s.previous.next, s.next.previous = s, s
}

// tile returns where a face's shadow map lies.
func (s *slot) tile(face int) image.Rectangle {
	corner := s.at.Add(image.Pt(face/2, face%2).Mul(s.side))
	return image.Rect(0, 0, s.side, s.side).Add(corner)
}
