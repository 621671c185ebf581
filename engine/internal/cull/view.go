package cull

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
)

// View is a way of looking at the world: the player's, a mirror's or a light's.
type View struct {
	// Frame has the eye at its origin, X to the right, Y up, and looks along
	// -Z. Its axes are of length 1. In a mirror it is left-handed.
	Frame geom.Affine
	// Width and Height are half the size of the picture at depth 1.
	Width, Height float64
	Near, Far     float64
	// Window is the part of the picture that matters.
	Window Window
	// Clip, if it is not zero, cuts away what is behind it.
	Clip geom.Plane
	// Pixel is the size of a pixel at depth 1.
	Pixel float64
	// Parallel makes Width and Height the same at every depth, as for the sun. Such a view hides nothing.
	Parallel bool
}

// Window is a rectangle of a picture that runs from -1 to 1 both ways.
type Window struct{ Left, Bottom, Right, Top float64 }

// Whole returns the window on all of a picture.
func Whole() Window { return Window{-1, -1, 1, 1} }

// Area returns the window's share of the picture.
func (w Window) Area() float64 { return max(0, w.Right-w.Left) * max(0, w.Top-w.Bottom) / 4 }

// Within returns the part of the window that is inside another.
func (w Window) Within(o Window) Window {
	return Window{max(w.Left, o.Left), max(w.Bottom, o.Bottom), min(w.Right, o.Right), min(w.Top, o.Top)}
}

// Union returns the window that holds both.
func (w Window) Union(o Window) Window {
	if w.Area() == 0 {
		return o
	}
	if o.Area() == 0 {
		return w
	}
	return Window{min(w.Left, o.Left), min(w.Bottom, o.Bottom), max(w.Right, o.Right), max(w.Top, o.Top)}
}

// Pixels returns the pixels of a picture that the window touches.
func (w Window) Pixels(picture image.Rectangle) image.Rectangle {
	x, y := float64(picture.Dx())/2, float64(picture.Dy())/2
	low := image.Pt(int((w.Left+1)*x), int((w.Bottom+1)*y))
	high := image.Pt(int((w.Right+1)*x)+1, int((w.Top+1)*y)+1)
	const margin = 1 // for rounding
	touched := image.Rect(low.X-margin, low.Y-margin, high.X+margin, high.Y+margin)
	return touched.Add(picture.Min).Intersect(picture)
}

// Perspective returns the view for a picture of so many pixels, with a vertical field of view in degrees.
// Near and Far are left to set.
func Perspective(frame geom.Affine, fov float64, width, height int) View {
	half := math.Tan(mgl64.DegToRad(fov) / 2)
	pixel := 2 * half / float64(max(height, 1))
	return View{Frame: frame, Width: pixel * float64(max(width, 1)) / 2, Height: half, Window: Whole(), Pixel: pixel}
}

// Eye returns where the view is from.
func (v *View) Eye() geom.Vec { return v.Frame.Origin }

// Ahead returns the direction of the view.
func (v *View) Ahead() geom.Vec { return v.Frame.Z.Mul(-1) }

// Matrix takes a point, relative to the eye, to OpenGL's clip space.
func (v *View) Matrix() mgl64.Mat4 {
	turn := geom.Affine{X: v.Frame.X, Y: v.Frame.Y, Z: v.Frame.Z}
	if v.Parallel {
		return mgl64.Ortho(-v.Width, v.Width, -v.Height, v.Height, v.Near, v.Far).Mul4(turn.Mat4().Transpose())
	}
	w, h := v.Width*v.Near, v.Height*v.Near
	return mgl64.Frustum(-w, w, -h, h, v.Near, v.Far).Mul4(turn.Mat4().Transpose())
}

// Direction returns the way to a point of the picture, with depth 1.
func (v *View) Direction(x, y float64) geom.Vec {
	return v.Frame.Direction(geom.Vec{X: x * v.Width, Y: y * v.Height, Z: -1})
}

// Planes appends the planes around what the view shows, relative to the eye.
// The four sides come first.
func (v *View) Planes(planes []geom.Plane) []geom.Plane {
	ahead, right, up, w := v.Ahead(), v.Frame.X, v.Frame.Y, v.Window
	side := func(inward geom.Vec, slope float64) geom.Plane {
		if v.Parallel {
			return geom.Plane{Normal: inward, Offset: slope}
		}
		return geom.Plane{Normal: inward.AddScaled(ahead, slope).Unit()}
	}
	planes = append(planes,
		side(right, -w.Left*v.Width), side(right.Mul(-1), w.Right*v.Width),
		side(up, -w.Bottom*v.Height), side(up.Mul(-1), w.Top*v.Height),
		geom.Plane{Normal: ahead, Offset: -v.Near})
	if v.Clip != (geom.Plane{}) {
		planes = append(planes, geom.Plane{Normal: v.Clip.Normal, Offset: v.Clip.Height(v.Eye())})
	}
	return planes
}
