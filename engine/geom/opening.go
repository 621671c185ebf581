package geom

// Opening is a rectangle that shows another place: a mirror or a portal.
type Opening struct {
	// Frame has the rectangle's centre at its origin, X to the right, Y up and
	// Z out of its front. Its axes are of length 1.
	Frame Affine
	// Width and Height are half of its size.
	Width, Height float64
}

// NewOpening returns the opening with these corners, counter-clockwise from the
// bottom left, once they have been placed. A mirror image keeps its front.
func NewOpening(corners [4]Vec, transform *Affine) Opening {
	across := transform.Direction(corners[1].Sub(corners[0]))
	up := transform.Direction(corners[3].Sub(corners[0]))
	o := Opening{Frame: Affine{Origin: transform.Point(corners[1].Lerp(corners[3], 0.5))}, Width: across.Len() / 2}
	o.Frame.X = across.Unit()
	if transform.Det() < 0 {
		o.Frame.X = o.Frame.X.Mul(-1)
	}
	o.Frame.Z = o.Frame.X.Cross(up).Unit()
	o.Frame.Y = o.Frame.Z.Cross(o.Frame.X)
	o.Height = o.Frame.Y.Dot(up) / 2
	return o
}

// Plane returns the opening's plane.
func (o *Opening) Plane() Plane { return PlaneAt(o.Frame.Origin, o.Frame.Z) }

// Bounds returns the box around it.
func (o *Opening) Bounds() Box {
	return Around(o.Frame.Origin, o.Frame.Half(Vec{X: o.Width, Y: o.Height}))
}

// Corners returns its corners, counter-clockwise from the bottom left.
func (o *Opening) Corners() [4]Vec {
	at := func(x, y float64) Vec { return o.Frame.Point(Vec{X: x * o.Width, Y: y * o.Height}) }
	return [4]Vec{at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)}
}

// Slack returns how far in front of the opening a wall may be, and still count as flush with it.
func (o *Opening) Slack() float64 {
	const shareOfSize = 2e-4
	return float64(shareOfSize * (o.Width + o.Height))
}

// Sides returns the planes through its four edges, facing inwards.
func (o *Opening) Sides() [4]Plane {
	side := func(inward Vec, half float64) Plane { return PlaneAt(o.Frame.Origin.AddScaled(inward, -half), inward) }
	return [4]Plane{
		side(o.Frame.X, o.Width), side(o.Frame.X.Mul(-1), o.Width),
		side(o.Frame.Y, o.Height), side(o.Frame.Y.Mul(-1), o.Height),
	}
}

// Entered returns how much of a move is made when it goes into the opening's front, if it does.
func (o *Opening) Entered(from, to Vec) (share float64, ok bool) {
	before, after := o.Plane().Height(from), o.Plane().Height(to)
	if before < 0 || after >= 0 {
		return 0, false
	}
	share = before / (before - after)
	at := from.Lerp(to, share).Sub(o.Frame.Origin)
	x, y := at.Dot(o.Frame.X), at.Dot(o.Frame.Y)
	return share, max(x, -x) <= o.Width && max(y, -y) <= o.Height
}

// Reflection returns the transform to the mirror image in the opening.
func (o *Opening) Reflection() Affine {
	toLocal := o.Frame.Inverse()
	flipped := o.Frame
	flipped.Z = flipped.Z.Mul(-1)
	return flipped.Mul(&toLocal)
}

// Passage returns the transform by which what goes into this opening's front comes
// out of the exit's, bottom edge on bottom edge.
func (o *Opening) Passage(exit *Opening) Affine {
	toLocal := o.Frame.Inverse()
	turned := exit.Frame
	turned.X, turned.Z = turned.X.Mul(-1), turned.Z.Mul(-1)
	turned.Origin = turned.Origin.AddScaled(turned.Y, o.Height-exit.Height)
	return turned.Mul(&toLocal)
}
