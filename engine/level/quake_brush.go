package level

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/bvh"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// brush is the space behind all of its faces' planes, in Quake's units.
type brush struct {
	line    int
	faces   []brushFace
	bounds  geom.Box
	content content
}

type brushFace struct {
	plane   geom.Plane
	axes    [2]geom.Plane // whose heights are texels across and down
	texture string
	outline []geom.Vec
	skin    skin
}

// content is what a brush is made of. It hides the faces of its own kind and of later kinds.
type content uint8

const (
	rock content = iota
	illusion
	liquid
	lattice // can be seen through, and hides nothing
	unseen  // is only solid
)

const (
	// onPlane is how near a plane, in Quake's units, a point counts as on it.
	onPlane = 0.01
	// mostFaces bounds the work on one brush, which grows as their square.
	mostFaces = 2048
)

// project gives a standard-format face its texture axes. They lie on the wall
// or floor that the face is most like, and ties go to the floor, then to X.
func (f *brushFace) project(across, down, degrees float64) {
	u, v, n := geom.Vec{X: 1}, geom.Vec{Y: -1}, f.plane.Normal.Abs()
	sin, cos := math.Sincos(mgl64.DegToRad(degrees))
	const tie = 1e-9
	if n.Z+tie < max(n.X, n.Y) {
		if v = (geom.Vec{Z: -1}); n.X+tie >= n.Y {
			u = geom.Vec{Y: 1}
		}
	}
	f.axes = [2]geom.Plane{{Normal: u.Mul(cos).AddScaled(v, -sin), Offset: across}, {Normal: u.Mul(sin).AddScaled(v, cos), Offset: down}}
}

// shape works out the faces' outlines, or says why the planes make no solid.
func (b *brush) shape() (why string) {
	if len(b.faces) > mostFaces {
		return "it has more than 2048 faces"
	}
	const far = 4 * maxCoordinate
	b.bounds = geom.NoBox()
	var spare []geom.Vec
	solid := 0
	for i := range b.faces {
		f := &b.faces[i]
		u, v := f.plane.Normal.Tangents()
		for _, corner := range [][2]float64{{-far, -far}, {far, -far}, {far, far}, {-far, far}} {
			f.outline = append(f.outline, f.plane.Normal.Mul(-f.plane.Offset).AddScaled(u, corner[0]).AddScaled(v, corner[1]))
		}
		for j := range b.faces {
			other := b.faces[j].plane
			if repeated := other.Normal.Dot(f.plane.Normal) > 1-1e-12 && math.Abs(other.Offset-f.plane.Offset) < onPlane; !repeated || j < i {
				f.outline, spare = geom.Clip(spare[:0], f.outline, other.Flipped(), onPlane/10), f.outline
			}
		}
		f.outline = slices.Clone(f.outline)
		for _, p := range f.outline {
			b.bounds = b.bounds.With(p)
		}
		solid += min(1, len(f.outline))
	}
	if size := b.bounds.Max.Abs().Max(b.bounds.Min.Abs()); solid > 0 && max(size.X, size.Y, size.Z) > far/2 {
		return "its faces do not close it on every side"
	}
	if solid < 4 {
		return "its faces enclose nothing"
	}
	return ""
}

// outside appends the pieces of a face's polygon that a brush does not bury.
// Where the face lies in the brush's own surface, facing the same way, it is
// buried only if it yields: so one of the two is left, and nothing flickers.
func (b *brush) outside(pieces [][]geom.Vec, polygon []geom.Vec, normal geom.Vec, yields bool) [][]geom.Vec {
	before, inside := len(pieces), polygon
	for i := range b.faces {
		plane := b.faces[i].plane
		front, back := geom.Clip(nil, inside, plane, onPlane), geom.Clip(nil, inside, plane.Flipped(), onPlane)
		switch {
		case len(front) == 0 && len(back) == 0:
			if plane.Normal.Dot(normal) > 0 && !yields {
				return append(pieces[:before], polygon)
			}
		case len(back) == 0:
			return append(pieces[:before], polygon) // and not in needless pieces
		case len(front) > 0:
			pieces, inside = append(pieces, front), back
		}
	}
	return pieces
}

// surface is a visible piece of a face.
type surface struct {
	face    *brushFace
	outline []geom.Vec
}

// expose returns what is left of the brushes' faces when the buried parts are dropped.
func expose(brushes []*brush) (surfaces []surface) {
	var index bvh.Index
	for i, b := range brushes {
		if b.content <= liquid {
			index.Set(i, b.bounds.Centre(), b.bounds.Half())
		}
	}
	index.Commit()
	var near []int
	for i, b := range brushes {
		for k := range b.faces {
			f := &b.faces[k]
			if len(f.outline) == 0 {
				continue
			}
			near = near[:0]
			index.Overlapping(around(f.outline).Grown(onPlane), func(j int) {
				if other := brushes[j].content; j != i && (other == rock || other == b.content) {
					near = append(near, j)
				}
			})
			slices.Sort(near)
			pieces := [][]geom.Vec{f.outline}
			for _, j := range near {
				var rest [][]geom.Vec
				for _, piece := range pieces {
					rest = brushes[j].outside(rest, piece, f.plane.Normal, j > i || brushes[j].content < b.content)
				}
				pieces = rest
			}
			for _, piece := range pieces {
				surfaces = append(surfaces, surface{f, piece})
			}
		}
	}
	return surfaces
}

func around(points []geom.Vec) geom.Box {
	box := geom.NoBox()
	for _, p := range points {
		box = box.With(p)
	}
	return box
}

// stitch makes surfaces share their corners exactly, and adds to each edge the
// corners that lie along it. Without those, pixels would sparkle through the seams.
func stitch(surfaces []surface) {
	var corners []geom.Vec
	known := map[[3]int64]geom.Vec{}
	for _, s := range surfaces {
		for i, p := range s.outline {
			round := func(x float64) int64 { return int64(math.Round(x / (2 * onPlane))) }
			key := [3]int64{round(p.X), round(p.Y), round(p.Z)}
			if _, ok := known[key]; !ok {
				tidy := func(x float64) float64 { return math.Round(x*4096) / 4096 }
				known[key] = geom.Vec{X: tidy(p.X), Y: tidy(p.Y), Z: tidy(p.Z)}
				corners = append(corners, known[key])
			}
			s.outline[i] = known[key]
		}
	}
	var index bvh.Index
	for i, p := range corners {
		index.Set(i, p, geom.Vec{})
	}
	index.Commit()
	for i := range surfaces {
		var outline []geom.Vec
		for k, from := range surfaces[i].outline {
			to := surfaces[i].outline[(k+1)%len(surfaces[i].outline)]
			if from == to {
				continue
			}
			way, first := to.Sub(from).Unit(), len(outline)
			outline = append(outline, from)
			index.Overlapping(around([]geom.Vec{from, to}).Grown(2*onPlane), func(j int) {
				if p := corners[j]; p.Sub(from).Dot(way) > onPlane && to.Sub(p).Dot(way) > onPlane && p.Sub(from).Cross(way).Len() < 2*onPlane {
					outline = append(outline, p)
				}
			})
			slices.SortFunc(outline[first:], func(a, b geom.Vec) int { return cmp.Compare(a.Dot(way), b.Dot(way)) })
		}
		surfaces[i].outline = outline
	}
}

// model makes a mesh of brushes.
func (r *reader) model(brushes []*brush) *mesh.Mesh {
	surfaces := expose(brushes)
	stitch(surfaces)
	var polygon []mesh.Vertex
	for _, s := range surfaces {
		if len(s.outline) < 3 || len(s.outline) > maxCorners {
			continue
		}
		texel := func(p geom.Vec, axis int) float64 { return s.face.axes[axis].Height(p) / s.face.skin.size[axis] }
		// Whole repeats are dropped, to keep precision.
		u0, v0 := 16*math.Round(texel(s.outline[0], 0)/16), 16*math.Round(texel(s.outline[0], 1)/16)
		normal := fromQuake(s.face.plane.Normal).Unit().Narrow()
		polygon = polygon[:0]
		for _, p := range s.outline {
			uv := [2]float32{float32(texel(p, 0) - u0), float32(v0 - texel(p, 1))}
			polygon = append(polygon, mesh.Vertex{Position: fromQuake(p).Mgl(), UV: uv, Detail: mesh.Detail{Normal: normal}})
		}
		r.polygon(s.face.skin.material, polygon)
	}
	return r.builder.Mesh()
}
