package geom

import "math"

// AreaNormal returns the polygon's normal, as long as its area. It points to
// the side from which the corners run counter-clockwise.
func AreaNormal(polygon []Vec) (sum Vec) {
	for i := 2; i < len(polygon); i++ {
		sum = sum.Add(polygon[i-1].Sub(polygon[0]).Cross(polygon[i].Sub(polygon[0])))
	}
	return sum.Mul(0.5)
}

// Clip appends to dst the part of a convex polygon that is in front of a
// plane. Corners within slack of the plane count as on it. Nothing is appended
// unless some corner is further in front than that.
func Clip(dst, polygon []Vec, plane Plane, slack float64) []Vec {
	if len(polygon) == 0 {
		return dst
	}
	start, some := len(dst), false
	a := polygon[len(polygon)-1]
	ha := plane.Height(a)
	for _, b := range polygon {
		hb := plane.Height(b)
		if ha > slack && hb < -slack || ha < -slack && hb > slack {
			dst = append(dst, a.Lerp(b, ha/(ha-hb)))
		}
		if hb >= -slack {
			dst, some = append(dst, b), some || hb > slack
		}
		a, ha = b, hb
	}
	if !some {
		return dst[:start]
	}
	return dst
}

// Triangulator cuts polygons into triangles. Its zero value is ready, and
// keeps its buffers from one polygon to the next.
type Triangulator struct {
	ring      []corner
	triangles [][3]int
}

type corner struct {
	x, y       float64
	prev, next int
}

// Cut returns len(polygon)-2 triangles, as indices of corners, wound like the
// polygon. It may be concave, not quite flat, and touch itself to make holes.
// The result is good until the next call.
func (t *Triangulator) Cut(polygon []Vec) [][3]int {
	t.ring, t.triangles = t.ring[:0], t.triangles[:0]
	u, v := AreaNormal(polygon).Unit().Tangents()
	n := len(polygon)
	for i, p := range polygon {
		p = p.Sub(polygon[0])
		t.ring = append(t.ring, corner{p.Dot(u), p.Dot(v), (i + n - 1) % n, (i + 1) % n})
	}
	// A polygon that crosses itself runs out of ears. From then on, any corner will do.
	at, refused, hopeless := 1, 0, false
	for left := n; left >= 3; {
		c := t.ring[at]
		if hopeless = hopeless || refused > 2*left; !hopeless && left > 3 && !t.isEar(at, refused >= left) {
			at, refused = c.next, refused+1
			continue
		}
		t.triangles = append(t.triangles, [3]int{c.prev, at, c.next})
		t.ring[c.prev].next, t.ring[c.next].prev = c.next, c.prev
		at, refused, left = c.next, 0, left-1
		if n > 16 {
			at = t.ring[at].next // going round, not fanning, gives fatter triangles and fewer laps
		}
	}
	return t.triangles
}

// turn is positive if a, b, c turn left, and 0 if they are in line but for rounding.
func turn(a, b, c corner) float64 {
	p, q := (b.x-a.x)*(c.y-a.y), (b.y-a.y)*(c.x-a.x)
	if math.Abs(p-q) <= 1e-12*(math.Abs(b.x-a.x)+math.Abs(b.y-a.y))*(math.Abs(c.x-a.x)+math.Abs(c.y-a.y)) {
		return 0
	}
	return p - q
}

// isEar reports whether the triangle at a corner lies inside the polygon.
func (t *Triangulator) isEar(at int, allowFlat bool) bool {
	b := t.ring[at]
	a, c := t.ring[b.prev], t.ring[b.next]
	if area := turn(a, b, c); area <= 0 {
		return area == 0 && (allowFlat || (a.x-b.x)*(c.x-b.x)+(a.y-b.y)*(c.y-b.y) >= 0) // a spike or a repeated corner
	}
	left, right, low, high := min(a.x, b.x, c.x), max(a.x, b.x, c.x), min(a.y, b.y, c.y), max(a.y, b.y, c.y)
	for i := c.next; i != b.prev; i = t.ring[i].next {
		p := t.ring[i]
		if p.x < left || p.x > right || p.y < low || p.y > high || p.at(a) || p.at(c) {
			continue
		}
		if p.at(b) { // the outline comes back here: it must not enter the triangle
			q, r := t.ring[p.prev], t.ring[p.next]
			if turn(a, b, q) > 0 && turn(b, c, q) > 0 || turn(a, b, r) > 0 && turn(b, c, r) > 0 {
				return false
			}
		} else if turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 {
			return false
		}
	}
	return true
}

func (c corner) at(o corner) bool { return c.x == o.x && c.y == o.y }
