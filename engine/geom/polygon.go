package geom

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
// unless some corner is further in front than that. This is Sutherland–Hodgman clipping.
func Clip(dst, polygon []Vec, plane Plane, slack float64) []Vec {
	if len(polygon) == 0 {
		return dst
	}
	start := len(dst)
	anyInFront := false
	a := polygon[len(polygon)-1]
	heightA := plane.Height(a)
	for _, b := range polygon {
		heightB := plane.Height(b)
		if heightA > slack && heightB < -slack || heightA < -slack && heightB > slack {
			dst = append(dst, a.Lerp(b, heightA/(heightA-heightB)))
		}
		if heightB >= -slack {
			dst = append(dst, b)
			anyInFront = anyInFront || heightB > slack
		}
		a, heightA = b, heightB
	}
	if !anyInFront {
		return dst[:start]
	}
	return dst
}
