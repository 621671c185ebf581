package mesh

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"sync"
)

// RGB is an sRGB colour, with parts from 0 to 1.
type RGB [3]float32

// White leaves a texture as it is.
var White = RGB{1, 1, 1}

// Linear returns the colour in linear light.
func (c RGB) Linear() (light [3]float32) {
	for i, v := range c {
		if v > 0.04045 {
			light[i] = float32(math.Pow((float64(v)+0.055)/1.055, 2.4))
		} else {
			light[i] = v / 12.92
		}
	}
	return light
}

// Material is how a surface looks and whether it can be walked through. It
// must not change once a mesh uses it: see Mesh.Recoloured.
type Material struct {
	Texture   *Texture // nil for plain colour
	Color     RGB      // multiplies the texture
	Specular  RGB
	Shininess float32  // the Phong exponent
	Emissive  RGB      // light of its own
	Glow      *Texture // if set, multiplies Emissive
	// Transparency is 0 for an opaque surface and 1 for a clear one.
	Transparency float32
	Shader       *Shader

	OneSided  bool // drawn only from the side where it winds counter-clockwise
	Passable  bool // bodies and rays go through
	Invisible bool // not drawn, though perhaps solid
	NoShadow  bool // lets light through, as the glass of a lamp does
	Sky       bool // shows the sky and lets the sun in
}

// Shader is GLSL that a material brings.
type Shader struct {
	File   string // for messages
	Source string
	// Displaces and Shades say which of the functions displace and shade it has.
	Displaces, Shades bool
	Reach             float64 // the furthest that it moves a vertex
}

const defaultShininess = 32

// Plain returns a material of one colour.
func Plain(r, g, b float32) *Material {
	return &Material{Color: RGB{r, g, b}, Shininess: defaultShininess}
}

// Textured returns a material that shows a texture.
func Textured(t *Texture) *Material {
	return &Material{Texture: t, Color: White, Shininess: defaultShininess}
}

// Translucent reports whether the material is blended with what lies behind.
func (m *Material) Translucent() bool {
	return m.Transparency > 0 || m.Texture != nil && m.Texture.Alpha == Blended
}

// Casts reports whether the material has a shadow.
func (m *Material) Casts() bool { return !m.Invisible && !m.NoShadow && !m.Sky && !m.Translucent() }

// HasAnimatedShadow reports whether the material's shadow may change with time.
func (m *Material) HasAnimatedShadow() bool {
	return m.Casts() && (m.displaces() || m.animatedCutOut())
}

// ShadowDiffers reports whether the material's shadow may differ between two times, in seconds.
func (m *Material) ShadowDiffers(before, after float64) bool {
	if m.displaces() {
		return before != after
	}
	return m.animatedCutOut() && m.Texture.FrameAt(before) != m.Texture.FrameAt(after)
}

func (m *Material) displaces() bool { return m.Shader != nil && m.Shader.Displaces }

func (m *Material) animatedCutOut() bool {
	return m.Texture != nil && m.Texture.Alpha == CutOut && len(m.Texture.Frames) > 1
}

// Hides reports whether neither sight nor light can get through the material.
func (m *Material) Hides() bool {
	return m.Casts() && m.Shader == nil && (m.Texture == nil || m.Texture.Alpha == Opaque)
}

// Alpha says what a texture does with its alpha channel.
type Alpha uint8

// The kinds of Alpha.
const (
	Opaque  Alpha = iota
	CutOut        // texels are there or not, as in a fence
	Blended       // many are partly there, as in stained glass
)

// Texture is a picture, or several shown in turn. It repeats, and v = 0 is its
// bottom edge.
type Texture struct {
	Frames []*image.NRGBA
	Rate   float64 // frames a second
	Alpha  Alpha
}

// FrameAt returns the index of the frame that shows at a time, in seconds.
func (t *Texture) FrameAt(seconds float64) int { return int(max(0, seconds*t.Rate)) % len(t.Frames) }

// NewTexture makes a texture from one picture or the frames of an animation,
// and works out its Alpha.
func NewTexture(pictures ...image.Image) *Texture {
	const (
		defaultRate = 5
		holeBelow   = 16  // a texel with less alpha than this is a hole
		opaqueFrom  = 240 // and one with at least this much is opaque
	)
	t := &Texture{Rate: defaultRate}
	var holes, partial, all int
	for _, picture := range pictures {
		frame := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
		draw.Draw(frame, frame.Rect, picture, picture.Bounds().Min, draw.Src)
		t.Frames = append(t.Frames, frame)
		for i := 3; i < len(frame.Pix); i += 4 {
			all++
			if alpha := frame.Pix[i]; alpha < holeBelow {
				holes++
			} else if alpha < opaqueFrom {
				partial++
			}
		}
	}
	if holes > 0 {
		for _, frame := range t.Frames {
			fillHoles(frame)
		}
	}
	switch {
	case partial*4 > all-holes: // over a quarter of what shows, which is more than a cut-out's soft rim
		t.Alpha = Blended
	case holes > 0:
		t.Alpha = CutOut
	}
	return t
}

// fillHoles gives clear texels the average colour of the visible ones.
// Otherwise, filtering would draw a dark fringe around them.
func fillHoles(picture *image.NRGBA) {
	const alpha = 3 // the index of that channel
	var sum [4]int
	for texel := range slices.Chunk(picture.Pix, 4) {
		if texel[alpha] >= 128 {
			for channel, value := range texel {
				sum[channel] += int(value)
			}
		}
	}
	if sum[alpha] == 0 {
		return
	}
	var average [3]uint8
	for channel := range average {
		average[channel] = uint8(min(255, sum[channel]*255/sum[alpha]))
	}
	for texel := range slices.Chunk(picture.Pix, 4) {
		if texel[alpha] == 0 {
			copy(texel, average[:])
		}
	}
}

// Default returns the material of triangles that name none: grey tiles.
var Default = sync.OnceValue(func() *Material {
	return Textured(tiles(color.NRGBA{176, 170, 158, 255}, color.NRGBA{150, 145, 136, 255}))
})

// Placeholder returns the texture that stands in for a missing one.
var Placeholder = sync.OnceValue(func() *Texture {
	return tiles(color.NRGBA{190, 130, 190, 255}, color.NRGBA{120, 110, 130, 255})
})

func tiles(light, dark color.NRGBA) *Texture {
	const size, tile = 128, 64
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			c := light
			if (x/tile+y/tile)%2 == 1 {
				c = dark
			}
			if (x+1)%tile < 2 || (y+1)%tile < 2 { // the joint between tiles
				c = color.NRGBA{dark.R / 2, dark.G / 2, dark.B / 2, 255}
			}
			picture.SetNRGBA(x, y, c)
		}
	}
	return NewTexture(picture)
}
