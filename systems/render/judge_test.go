//go:build cgo

package render_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/systems/playtest"
)

// model is a world of parallelograms, which a test both draws and judges by brute force.
type model []panel

// panel is a parallelogram of one color, in sRGB.
type panel struct {
	corner, across, up geom.Vec
	color              [3]float32
}

var lightGray = [3]float32{0.8, 0.8, 0.8}

func floorPanel(half float64) panel {
	return panel{geom.Vec{X: -half, Z: half}, geom.Vec{X: 2 * half}, geom.Vec{Z: -2 * half}, lightGray}
}

// boxPanels returns the four sides and the top of a box that stands at a point, turned by an angle in radians.
func boxPanels(foot, size geom.Vec, turn float64) model {
	sin, cos := math.Sincos(turn)
	x, y, z := geom.Vec{X: cos, Z: sin}.Mul(size.X), geom.Up(size.Y), geom.Vec{X: -sin, Z: cos}.Mul(size.Z)
	low := foot.AddScaled(x, -0.5).AddScaled(z, -0.5)
	return model{
		{low, x, y, lightGray}, {low.Add(z), x, y, lightGray},
		{low, z, y, lightGray}, {low.Add(x), z, y, lightGray},
		{low.Add(y), x, z, lightGray},
	}
}

// text returns the model as a sector file's, with more options for its materials.
func (m model) text(options string) string {
	var b strings.Builder
	b.WriteString("POLYGON 4\n")
	for _, p := range m {
		name := strings.ReplaceAll(fmt.Sprint(p.color, options), " ", "_")
		fmt.Fprintf(&b, "MATERIAL %q color=%v,%v,%v %s\n",
			strings.ReplaceAll(name, "=", ""), p.color[0], p.color[1], p.color[2], options)
		for _, v := range []geom.Vec{p.corner, p.corner.Add(p.across), p.corner.Add(p.across).Add(p.up), p.corner.Add(p.up)} {
			fmt.Fprintf(&b, "%.6f %.6f %.6f\n", v.X, v.Y, v.Z)
		}
	}
	return b.String()
}

// touch is where a ray ends.
type touch struct {
	panel      int // or -1 for none
	distance   float64
	at, normal geom.Vec // the normal is on the ray's side
}

func (m model) cast(from, direction geom.Vec) touch {
	const selfDistance = 1e-6
	nearest := touch{panel: -1, distance: math.Inf(1)}
	for i, p := range m {
		normal := p.across.Cross(p.up)
		distance := normal.Dot(p.corner.Sub(from)) / normal.Dot(direction)
		if !(distance > selfDistance && distance < nearest.distance) {
			continue
		}
		at := from.AddScaled(direction, distance)
		offset := at.Sub(p.corner)
		u := offset.Cross(p.up).Dot(normal) / normal.Dot(normal)
		v := p.across.Cross(offset).Dot(normal) / normal.Dot(normal)
		if u >= 0 && u <= 1 && v >= 0 && v <= 1 {
			nearest = touch{i, distance, at, normal.Unit().Mul(-math.Copysign(1, normal.Dot(direction)))}
		}
	}
	return nearest
}

// judgedLamp is a white point light or, if it has no range, a sun in that direction.
type judgedLamp struct {
	at               geom.Vec
	reach, intensity float64
}

func (l judgedLamp) text() string {
	if l.reach == 0 {
		return fmt.Sprintf("SUN toward=%v,%v,%v intensity=%v\n", -l.at.X, -l.at.Y, -l.at.Z, l.intensity)
	}
	return fmt.Sprintf("LIGHT at=%v,%v,%v range=%v intensity=%v\n", l.at.X, l.at.Y, l.at.Z, l.reach, l.intensity)
}

// direct returns a lamp's light on a point, by the manual's formula.
func (m model) direct(l judgedLamp, at, normal geom.Vec) float64 {
	toLamp, distance, falloff := l.at.Unit(), math.Inf(1), 1.0
	if l.reach > 0 {
		toLamp, distance = l.at.Sub(at).Unit(), l.at.Sub(at).Len()
		falloff = math.Pow(max(0, 1-distance*distance/(l.reach*l.reach)), 2)
	}
	if m.cast(at, toLamp).distance < distance {
		return 0
	}
	return l.intensity * falloff * max(0, normal.Dot(toLamp))
}

// randomDirection returns one that is as likely as its cosine with a normal.
func randomDirection(random *rand.Rand, normal geom.Vec) geom.Vec {
	onSphere := geom.Vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
	return normal.Add(onSphere).Unit()
}

// bounced returns the light that gets to a point from a lamp by way of other surfaces, from random paths.
func (m model) bounced(random *rand.Rand, l judgedLamp, start touch, paths int) (light [3]float64) {
	const bounces = 12
	for range paths {
		carried, here := [3]float64{1, 1, 1}, start
		for range bounces {
			here = m.cast(here.at, randomDirection(random, here.normal))
			if here.panel < 0 {
				break
			}
			direct := m.direct(l, here.at, here.normal)
			for i := range carried {
				carried[i] *= linear(m[here.panel].color[i])
				light[i] += carried[i] * direct / float64(paths)
			}
		}
	}
	return light
}

// seen returns what a pixel of the last frame shows of the model.
func (m model) seen(g *playtest.Game, picture *image.RGBA, x, y int) touch {
	view, size := c.Frame.Get(g.World).View, picture.Rect.Size()
	direction := view.Direction((float64(x)+0.5)*2/float64(size.X)-1, 1-(float64(y)+0.5)*2/float64(size.Y))
	return m.cast(view.Eye(), direction.Unit())
}

// isInner reports whether a pixel and its neighbors show one panel, so that antialiasing has not mixed it.
func (m model) isInner(g *playtest.Game, picture *image.RGBA, x, y int) bool {
	own := m.seen(g, picture, x, y).panel
	for _, step := range []image.Point{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}} {
		if m.seen(g, picture, x+step.X, y+step.Y).panel != own {
			return false
		}
	}
	return own >= 0
}

func levelsApart(got uint8, want float64) int {
	return int(max(got, encoded(want)) - min(got, encoded(want)))
}
