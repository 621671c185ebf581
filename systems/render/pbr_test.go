//go:build cgo

package render_test

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
)

// gltfReflectance is the formula of the glTF specification's appendix B, times pi and the cosine of the light.
func gltfReflectance(base, metallic, roughness float64, normal, toLight, toEye geom.Vec) float64 {
	halfway := toLight.Add(toEye).Unit()
	nl, nv, nh := normal.Dot(toLight), normal.Dot(toEye), normal.Dot(halfway)
	a2 := math.Pow(roughness, 4)
	spread := nh*nh*(a2-1) + 1
	distribution := a2 / (spread * spread)
	visibility := 0.5 / (nl*math.Sqrt(a2+(1-a2)*nv*nv) + nv*math.Sqrt(a2+(1-a2)*nl*nl))
	headOn := 0.04*(1-metallic) + base*metallic
	fresnel := headOn + (1-headOn)*math.Pow(1-toEye.Dot(halfway), 5)
	return nl * (base*(1-metallic) + fresnel*distribution*visibility)
}

func TestPBRFollowsTheFormulaOfGLTF(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 21))
		metallic, roughness := float64(seed%3)/2, between(random, 0.25, 0.75)
		toSun := geom.Vec{X: between(random, -0.3, 0.3), Y: 1, Z: between(random, -1.2, -0.4)}
		m := model{floorPanel(20)}
		material := fmt.Sprintf("metallic=%v roughness=%v", metallic, roughness)
		world := person + "AMBIENT 0 0 0\n" + judgedLamp{toSun, 0, 0.4}.text() + m.text(material)
		g := playtest.NewDrawn(t, side, side, playtest.World(world))
		c.Graphics.Get(g.World).Samples = 1
		picture := g.ShotFrom(0, 2, 0, 0, -55)
		for i := 0; i < side*side && !t.Failed(); i += 13 {
			at := m.seen(g, picture, i%side, i/side)
			toEye := geom.Up(2).Sub(at.at).Unit()
			want := 0.4 * gltfReflectance(linear(0.8), metallic, roughness, at.normal, toSun.Unit(), toEye)
			if got := picture.Pix[4*i]; levelsApart(got, min(want, 1)) > 4 {
				t.Errorf("%s: got %d at %v, want %d", material, got, at.at, encoded(min(want, 1)))
			}
		}
	}
}

func TestASunShowsAMatteSurfaceAsItIsInEitherShading(t *testing.T) {
	for _, options := range []string{"", "roughness=1"} {
		g := drawn(t, person+"AMBIENT 0 0 0\nSUN toward=0,-1,0\nTONEMAP\n"+model{floorPanel(9)}.text(options))
		if got := brightestRed(g.ShotFrom(0, 2, 0, 0, -90)); levelsApart(got, linear(0.8)) > 1 {
			t.Errorf("%q: got %d, want %d", options, got, encoded(linear(0.8)))
		}
	}
}

func TestOnlyASmoothMetalShowsTheSky(t *testing.T) {
	const sky = "AMBIENT 0 0 0\nSKY color=1,0,0 horizon=1,0,0\n"
	for options, want := range map[string]float64{
		"metallic=1 roughness=0": linear(0.8), "metallic=1 roughness=1": 0, "metallic=0 roughness=0": 0,
	} {
		picture := drawn(t, person+sky+model{floorPanel(9)}.text(options)).ShotFrom(0, 2, 0, 0, -90)
		if got := picture.RGBAAt(80, 60); levelsApart(got.R, want) > 2 || got.G > 0 {
			t.Errorf("%q: got %v, want a red of %d", options, got, encoded(want))
		}
	}
}

func TestAMetalRoughMapMultipliesItsFactors(t *testing.T) {
	const light = "AMBIENT 0.2 0.2 0.2\nSUN toward=0.2,0,-1 intensity=0.3\n" + aside
	plain := mesh.Material{Shading: mesh.PBR, Color: mesh.RGB{1, 0.6, 0.2}, Metallic: 0.8, Roughness: 0.2}
	mapped := plain
	mapped.Metallic, mapped.Roughness = 1, 0.5
	mapped.MetalRough = stripes(color.NRGBA{0, 102, 204, 255})
	mapped.MetalRough.ColorSpace = mesh.LinearRGB
	wantSame(t, "mapped", shotOf(t, light, pane(&mapped, 1, 0)), shotOf(t, light, pane(&plain, 1, 0)), 1)
}

func TestANormalMapTiltsTowardGrowingUAndV(t *testing.T) {
	tilted := column(color.NRGBA{204, 128, 230, 255}) // (0.6, 0, 0.8)
	tiltedUp := column(color.NRGBA{128, 204, 230, 255})
	for name, test := range map[string]struct {
		picture string
		uvs     [4]string
		want    geom.Vec
	}{
		"u":        {tilted, [4]string{"0 0", "1 0", "1 1", "0 1"}, geom.Vec{X: 0.6, Z: 0.8}},
		"v":        {tiltedUp, [4]string{"0 0", "1 0", "1 1", "0 1"}, geom.Vec{Y: 0.6, Z: 0.8}},
		"mirrored": {tilted, [4]string{"1 0", "0 0", "0 1", "1 1"}, geom.Vec{X: -0.6, Z: 0.8}},
		"turned":   {tilted, [4]string{"0 0", "0 -9", "1 -9", "1 0"}, geom.Vec{Y: 0.6, Z: 0.8}},
	} {
		toSun := geom.Vec{X: 0.5, Y: 0.2, Z: 0.6}
		wall := fmt.Sprintf("-4 -4 0 %s\n4 -4 0 %s\n4 4 0 %s\n-4 4 0 %s\n", test.uvs[0], test.uvs[1], test.uvs[2], test.uvs[3])
		head := person + "AMBIENT 0 0 0\n" + judgedLamp{toSun, 0, 1}.text()
		vertices := "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\n"
		for _, uv := range test.uvs {
			vertices += "vt " + uv + "\n"
		}
		files := []string{
			"n.png", test.picture, "m.mtl", "newmtl m\nKd 1 1 1\nmap_Bump n.png\n",
			"m.obj", "mtllib m.mtl\nusemtl m\n" + vertices + "f 1/1 2/2 3/3 4/4\n",
		}
		for _, body := range []string{"POLYGON 4\nMATERIAL m normal=n.png\n" + wall, "INCLUDE m.obj\n"} {
			g := playtest.NewDrawn(t, 33, 33, playtest.World(head+body, files...))
			want := test.want.Dot(toSun.Unit())
			if got := g.ShotFrom(0.3, 0, 2, 0, 0).RGBAAt(16, 16).R; levelsApart(got, want) > 2 {
				t.Errorf("%s, %.7s: got %d, want %d", name, body, got, encoded(want))
			}
		}
	}
}

func TestAnOcclusionMapDimsOnlyIndirectLightAndMayFollowTheSecondUVs(t *testing.T) {
	material := mesh.Plain(1, 1, 1)
	material.Occlusion = stripes(color.Black, color.Gray{128})
	material.Occlusion.ColorSpace, material.Occlusion.Filter = mesh.LinearRGB, mesh.FilterNearest
	for _, sun := range []float64{0, 0.25} { // with none, it is drawn from its lightmap
		for maps, open := range map[mesh.Maps]float64{0: 0, mesh.OcclusionMap: 0.5} {
			own := *material
			own.SecondUV = maps
			m := pane(&own, 1, 0.25)
			for range m.Points {
				m.SecondUVs = append(m.SecondUVs, [2]float32{0.75, 0})
			}
			world := fmt.Sprintf("AMBIENT 0.8 0.8 0.8\nSUN toward=0,0,-1 intensity=%v\n", sun) + aside
			want := open*linear(0.8) + sun
			if got := shotOf(t, world, m).RGBAAt(16, 16).R; levelsApart(got, want) > 2 {
				t.Errorf("sun %v, second UVs %v: got %d, want %d", sun, maps, got, encoded(want))
			}
		}
	}
}

func TestAMaskHasItsOwnCutoffAndVerticesHaveAlpha(t *testing.T) {
	mask := mesh.Textured(stripes(color.NRGBA{255, 0, 0, 100}))
	mask.Blending, mask.AlphaCutoff = mesh.BlendMask, 0.3
	if got := shotOf(t, blueWall, pane(mask, 1, 0)).RGBAAt(16, 16); got != red {
		t.Errorf("got %v over the cutoff, want red", got)
	}

	glass := mesh.Plain(1, 1, 1)
	glass.Blending = mesh.BlendAlpha
	triangles := pane(glass, 1, 0).Triangles()
	for i := range 3 * len(triangles) {
		triangles[i/3].Corners[i%3].Color = [4]uint8{255, 0, 0, 64}
	}
	if got := shotOf(t, blueWall, mesh.New(triangles)).RGBAAt(16, 16); got.R < 63 || got.R > 65 {
		t.Errorf("got %v, want a quarter of red over blue", got)
	}
}

func TestAnInverseSquareLampFadesAsItsFormulaSays(t *testing.T) {
	const height, reach, intensity = 3, 9, 6
	halfCos := func(degrees float64) float64 { return math.Cos(degrees * math.Pi / 360) }
	for _, cone := range []float64{0, 100} { // in a lightmap, and in shaders
		m := model{floorPanel(9)}
		g := playtest.NewDrawn(t, side, side, playtest.World(person+"AMBIENT 0.2 0.2 0.2\n"+m.text("")))
		c.Graphics.Get(g.World).Samples = 1
		c.Light.SetValue(g.World.Spawn(c.Transform), c.LightData{
			At: mgl64.Vec3{0, height, 0}, Toward: mgl64.Vec3{0, -1, 0}, Color: mesh.White,
			Intensity: intensity, Range: reach, InverseSquare: true, Cone: cone, InnerCone: 40,
		})
		picture := g.ShotFrom(0, 9, 0, 0, -90)
		if usesShaders := stats(g).Stats.Lamps > 0; usesShaders != (cone > 0) {
			t.Fatalf("cone %v: got %+v", cone, stats(g).Stats)
		}
		for i := 0; i < side*side && !t.Failed(); i += 7 {
			distance := m.seen(g, picture, i%side, i/side).at.Sub(geom.Up(height)).Len()
			cosine := height / distance
			light := intensity * cosine * math.Pow(max(0, 1-math.Pow(distance/reach, 4)), 2) / (distance * distance)
			if cone > 0 {
				within := max(0, min((cosine-halfCos(cone))/(halfCos(40)-halfCos(cone)), 1))
				light *= within * within * (3 - 2*within)
			}
			want := linear(0.8) * (linear(0.2) + light)
			if got := picture.Pix[4*i]; levelsApart(got, want) > 2 {
				t.Errorf("cone %v: got %d at a distance of %v, want %d", cone, got, distance, encoded(want))
			}
		}
	}
}

func TestSlopedAmbientLightFollowsTheNormal(t *testing.T) {
	slope := geom.Vec{X: 0.2, Y: 0.4, Z: -0.3}
	m := boxPanels(geom.Vec{}, geom.Vec{X: 4, Y: 4, Z: 4}, 0.6)
	for _, options := range []string{"", "metallic=1"} { // in a lightmap, and in shaders
		g := playtest.NewDrawn(t, side, side, playtest.World(person+"AMBIENT 0.6 0.6 0.6\n"+m.text(options)))
		c.AmbientSlope.SetValue(g.World.Spawn(), slope.Mgl())
		picture := g.ShotFrom(0, 6, 6, 0, -35)
		seen := map[int]bool{}
		for i := 0; i < side*side && !t.Failed(); i += 7 {
			if !m.isInner(g, picture, i%side, i/side) {
				continue
			}
			at := m.seen(g, picture, i%side, i/side)
			seen[at.panel] = true
			if want := linear(0.8) * linear(0.6) * (1 + at.normal.Dot(slope)); levelsApart(picture.Pix[4*i], want) > 1 {
				t.Errorf("%q: got %d for the normal %v, want %d", options, picture.Pix[4*i], at.normal, encoded(want))
			}
		}
		if len(seen) < 3 {
			t.Errorf("%q: %d faces were judged, want 3", options, len(seen))
		}
	}
}
