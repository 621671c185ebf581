//go:build cgo

package render

import (
	"math"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/lighting"
	"github.com/warren/warren/engine/mesh"
)

// air is the light, sky and fog of one frame.
type air struct {
	features   features
	ambient    mesh.RGB
	background mesh.RGB
	fog        *level.Fog
	sky        *level.Sky
	panorama   *texture
	atlas      *lighting.Atlas
	suns       []*lighting.Sun
	mainEye    geom.Vec
	rows       [][4]float32
}

var dimGrey = mesh.RGB{0.25, 0.25, 0.25}

func first[T any](w ecs.World, component *ecs.ComponentType[T]) *T {
	if e, ok := component.First(w); ok {
		return component.Get(e)
	}
	return nil
}

func (r *renderer) readAir(w ecs.World, frame *c.FrameData) {
	a, ambient, lights := &r.air, first(w, c.Ambient), &frame.Lights
	a.fog, a.sky, a.atlas, a.suns, a.mainEye = first(w, c.Fog), first(w, c.Sky), &lights.Atlas, lights.Suns, frame.View.Eye()
	isLit := ambient != nil || lights.Len() > 0
	if isLit != r.store.lit {
		a.panorama = nil
		r.store.relight(isLit)
	}
	a.features = foggy.when(a.fog != nil) | lit.when(isLit) | decode.when(isLit && r.rawTexels) | lamps.when(lights.HasLamps()) | spots.when(lights.HasSpots())
	if a.ambient, a.background = dimGrey, (mesh.RGB{}); ambient != nil {
		a.ambient = *ambient
	}
	if a.fog != nil {
		a.background = a.fog.Color
	}
	var picture *mesh.Texture
	if a.sky != nil {
		picture = a.sky.Texture
	}
	if old := a.panorama; old == nil || old.source != picture {
		a.panorama = r.store.useTexture(picture)
		r.store.releaseTexture(old)
	}
	a.panorama.bind(panoramaUnit, r.seconds)
}

func (a *air) skyFeatures() features {
	return sky | (textured | a.features&(lit|decode)).when(a.panorama != nil)
}

// tell sets a program's inputs, for a view from an eye.
func (a *air) tell(p *program, eye geom.Vec, seconds float64) {
	if p.ambient >= 0 {
		p.Set(p.ambient, a.ambient.Linear(), 0)
	}
	if a.fog != nil {
		p.Set(p.fog, working(a.fog.Color, a.features&lit != 0), float32(1/max(a.fog.Range, 1e-30)))
	}
	behind := level.Sky{Color: a.background, Horizon: a.background}
	if a.sky != nil {
		behind = *a.sky
	}
	var clouds float32
	if behind.Clouds {
		clouds = 1
	}
	p.Set(p.zenith, behind.Color, 0)
	p.Set(p.horizon, behind.Horizon, clouds)
	p.Set(p.drift, [3]float32{float32(math.Mod(seconds/20, 1)), float32(math.Mod(seconds/30, 1))}, 0)
	p.Set(p.atlasTexel, [3]float32{1 / float32(a.atlas.Size.X), 1 / float32(a.atlas.Size.Y)}, 0)
	if p.suns >= 0 {
		a.setSunUniforms(p, eye)
	}
}

// working returns a colour as shaders work with it.
func working(color mesh.RGB, lit bool) [3]float32 {
	if lit {
		return color.Linear()
	}
	return color
}

// setSunUniforms writes the rows that light.glsl describes.
func (a *air) setSunUniforms(p *program, eye geom.Vec) {
	a.rows = a.rows[:0]
	addRow := func(v geom.Vec, w float64) {
		a.rows = append(a.rows, [4]float32{float32(v.X), float32(v.Y), float32(v.Z), float32(w)})
	}
	for _, sun := range a.suns {
		frame := &sun.Maps[0].View.Frame
		right, up, back := frame.X, frame.Y, frame.Z
		addRow(geom.Widen(&sun.Color), 1/float64(a.atlas.SunSize))
		addRow(right, right.Dot(a.mainEye.Sub(eye)))
		addRow(up, up.Dot(a.mainEye.Sub(eye)))
		addRow(back, 0)
		for i := range sun.Maps {
			m := &sun.Maps[min(i, max(0, sun.Count-1))]
			origin := m.View.Eye().Sub(eye)
			addRow(geom.Vec{X: right.Dot(origin), Y: up.Dot(origin), Z: 1 / m.View.Width}, min(m.Serves, math.MaxFloat32))
			addRow(geom.Vec{X: back.Dot(origin), Y: 1 / m.View.Far}, 0)
		}
	}
	p.SetArray(p.suns, a.rows)
}
