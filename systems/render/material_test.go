//go:build cgo

package render_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
)

// stripes returns a texture that is one texel high.
func stripes(colors ...color.Color) *mesh.Texture {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, texel := range colors {
		picture.Set(x, 0, texel)
	}
	return mesh.NewTexture(picture)
}

// pane returns a square in the plane z = 0 that reaches half to each side. Its u is x + offset.
func pane(material *mesh.Material, half float64, offset float32) *mesh.Mesh {
	corner := func(x, y float64) mesh.Vertex {
		return mesh.Vertex{Position: mgl64.Vec3{x, y, 0}, UV: [2]float32{float32(x) + offset}}
	}
	var b mesh.Builder
	b.Polygon(material, corner(-half, -half), corner(half, -half), corner(half, half), corner(-half, half))
	return b.Mesh()
}

// blueWall lies behind a pane, and hides nothing of it.
const blueWall = "MATERIAL wall color=0,0,1\nTRANSLATE 0 0 -0.5\n" + square

// aside is out of sight. A world must have some geometry.
const aside = "TRANSLATE 50 0 0\n" + square

// shotOf shows a mesh in a world from 0,0,1. The origin is in the middle of pixel 16,16.
func shotOf(t *testing.T, world string, m *mesh.Mesh) *image.RGBA {
	g := playtest.NewDrawn(t, 33, 33, playtest.World(world))
	spawnMesh(g, m, 0, 0)
	return g.ShotFrom(0, 0, 1, 0, 0)
}

func TestEachBlendingCombinesItsOwnWay(t *testing.T) {
	faint, strong := color.NRGBA{255, 0, 0, 64}, color.NRGBA{255, 0, 0, 191}
	for name, test := range map[string]struct {
		blending     mesh.Blending
		texel        color.Color
		transparency float32
		want         color.RGBA
	}{
		"auto":             {mesh.BlendAuto, faint, 0, color.RGBA{64, 0, 191, 255}},
		"opaque":           {mesh.BlendOpaque, faint, 0.5, red},
		"a mask's hole":    {mesh.BlendMask, faint, 0, blue},
		"a mask's surface": {mesh.BlendMask, strong, 0.5, red},
		"alpha":            {mesh.BlendAlpha, color.NRGBA{255, 0, 0, 242}, 0, color.RGBA{242, 0, 13, 255}},
		"add":              {mesh.BlendAdd, red, 0, color.RGBA{255, 0, 255, 255}},
		"add, weighted":    {mesh.BlendAdd, strong, 0.5, color.RGBA{96, 0, 255, 255}},
	} {
		t.Run(name, func(t *testing.T) {
			m := mesh.Textured(stripes(test.texel))
			m.Blending = test.blending
			m.Transparency = test.transparency
			// The pane is large enough to be an occluder, if it is taken for one.
			wantPixel(t, shotOf(t, blueWall, pane(m, 4, 0)), 16, 16, test.want)
		})
	}
}

func TestAnAdditiveSurfaceFadesToNothingInFog(t *testing.T) {
	m := &mesh.Material{Color: mesh.RGB{1, 0, 0}, Blending: mesh.BlendAdd}
	wantPixel(t, shotOf(t, "FOG color=0,0.4,0 range=2\n"+aside, pane(m, 1, 0)), 16, 16, color.RGBA{128, 102, 0, 255})
}

func TestOnlyPhongShadingFollowsTheLight(t *testing.T) {
	const dim = "AMBIENT 0.5 0.5 0.5\nSUN toward=0,0,1\nLIGHT at=0,0,-1 range=3\n" // both shine on its back
	for shading, want := range map[mesh.Shading]color.RGBA{mesh.Phong: {128, 60, 0, 255}, mesh.Unlit: {255, 128, 0, 255}} {
		m := mesh.Textured(stripes(color.RGBA{255, 128, 0, 255}))
		m.Shading = shading
		wantPixel(t, shotOf(t, dim+aside, pane(m, 1, 0)), 16, 16, want)
	}
}

func TestShadowsFollowTheBlending(t *testing.T) {
	const sunlitWall = "AMBIENT 0 0 0\nSUN toward=0,0,-1\n" + blueWall
	faint := stripes(color.NRGBA{255, 0, 0, 64})
	for name, test := range map[string]struct {
		material mesh.Material
		want     color.RGBA
	}{
		"opaque":           {mesh.Material{Blending: mesh.BlendOpaque, Texture: faint, Transparency: 0.5}, black},
		"a mask's surface": {mesh.Material{Blending: mesh.BlendMask, Texture: stripes(color.NRGBA{A: 191})}, black},
		"a mask's hole":    {mesh.Material{Blending: mesh.BlendMask, Texture: faint}, blue},
		"alpha":            {mesh.Material{Blending: mesh.BlendAlpha}, blue},
		"add":              {mesh.Material{Blending: mesh.BlendAdd}, blue},
		"unlit":            {mesh.Material{Shading: mesh.Unlit}, black},
	} {
		t.Run(name, func(t *testing.T) {
			g := playtest.NewDrawn(t, 33, 33, playtest.World(sunlitWall))
			spawnMesh(g, pane(&test.material, 1, 0), 0, 2) // behind the eye
			wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, test.want)
		})
	}
}

func TestATextureWrapsItsOwnWay(t *testing.T) {
	// The texture is red up to u = 0.5, and then blue. These are its colours at u = 1.25 and u = 1.75.
	for wrap, want := range map[mesh.Wrap][2]color.RGBA{
		mesh.WrapRepeat: {red, blue}, mesh.WrapClamp: {blue, blue}, mesh.WrapMirror: {blue, red},
	} {
		for _, half := range []float64{1, 1e5} { // a giant's coordinates lose whole repeats
			texture := stripes(red, red, blue, blue)
			texture.WrapU, texture.WrapV = wrap, wrap
			for _, offset := range []float32{1.5, 3.5, 5.5} {
				g := playtest.NewDrawn(t, 33, 33)
				spawnMesh(g, pane(mesh.Textured(texture), half, offset), 0, 0)
				wantPixel(t, g.ShotFrom(-0.25, 0, 0.3, 0, 0), 16, 16, want[0])
				wantPixel(t, g.ShotFrom(0.25, 0, 0.3, 0, 0), 16, 16, want[1])
			}
		}
	}
}

func TestATexturesFilterWinsOverTheSettings(t *testing.T) {
	mixed := color.RGBA{153, 0, 102, 255} // at u = 0.45, which is 40% of the way from one texel to the next
	for _, test := range []struct {
		texture  mesh.Filter
		settings c.GraphicsData
		want     color.RGBA
	}{
		{mesh.FilterAuto, c.GraphicsData{}, mixed},
		{mesh.FilterAuto, c.GraphicsData{Filter: c.Nearest}, red},
		{mesh.FilterNearest, c.GraphicsData{}, red},
		{mesh.FilterLinear, c.GraphicsData{Filter: c.Nearest}, mixed},
	} {
		texture := stripes(red, blue)
		texture.Filter = test.texture
		g := playtest.NewDrawn(t, 33, 33)
		*c.Graphics.Get(g.World) = test.settings
		spawnMesh(g, pane(mesh.Textured(texture), 1, 0.45), 0, 0)
		wantPixel(t, g.ShotFrom(0, 0, 1, 0, 0), 16, 16, test.want)
	}
}

func TestATextureIsReadInItsOwnColorSpace(t *testing.T) {
	inSpace := func(space mesh.ColorSpace, texel color.RGBA) *mesh.Texture {
		texture := stripes(texel)
		texture.ColorSpace = space
		return texture
	}
	shown := map[mesh.ColorSpace]uint8{mesh.SRGB: 128, mesh.LinearRGB: encoded(128.0 / 255)}
	for _, world := range []string{blueWall, "AMBIENT 1 1 1\n" + blueWall} {
		for _, spaces := range [][2]mesh.ColorSpace{{mesh.SRGB, mesh.LinearRGB}, {mesh.LinearRGB, mesh.SRGB}} {
			m := mesh.Textured(inSpace(spaces[0], color.RGBA{128, 0, 0, 255}))
			m.Glow = inSpace(spaces[1], color.RGBA{0, 128, 0, 255})
			m.Emissive = mesh.White
			wantPixel(t, shotOf(t, world, pane(m, 1, 0)), 16, 16, color.RGBA{shown[spaces[0]], shown[spaces[1]], 0, 255})
		}
	}
}

func TestAGlowingSpriteIsTinted(t *testing.T) {
	for name, world := range map[string]string{"unlit": aside, "dark": "AMBIENT 0.1 0.1 0.1\n" + aside} {
		t.Run(name, func(t *testing.T) {
			g := playtest.NewDrawn(t, 33, 33, playtest.World(world))
			e := g.World.Spawn(c.Transform)
			c.Sprite.SetValue(e, c.SpriteData{Texture: stripes(color.White), Width: 1, Height: 1, Glows: true})
			c.Tint.SetValue(e, mesh.RGB{1, 0, 0})
			wantPixel(t, g.ShotFrom(0, 0.5, 1, 0, 0), 16, 16, red)
		})
	}
}

func TestAnEmptyPictureIsDrawnAsThePlaceholder(t *testing.T) {
	want := shotOf(t, aside, pane(mesh.Textured(mesh.Placeholder()), 1, 0))
	for name, texture := range map[string]*mesh.Texture{
		"no picture": mesh.NewTexture(),
		"nil":        mesh.NewTexture(nil),
		"0 by 0":     mesh.NewTexture(image.NewNRGBA(image.Rectangle{})),
	} {
		wantSame(t, name, shotOf(t, aside, pane(mesh.Textured(texture), 1, 0)), want, 0)
	}
}

func TestAnUnknownWrapRepeats(t *testing.T) {
	unknown := stripes(red, blue)
	unknown.WrapU, unknown.WrapV = 9, 9
	want := shotOf(t, aside, pane(mesh.Textured(stripes(red, blue)), 1, 0))
	wantSame(t, "wrap 9", shotOf(t, aside, pane(mesh.Textured(unknown), 1, 0)), want, 0)
}
