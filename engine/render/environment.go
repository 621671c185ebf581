//go:build cgo

package render

import (
	"cmp"
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/mesh"
)

// environment is the light, sky and fog of one frame.
type environment struct {
	lit          bool
	ambient      [3]float32 // in linear light
	ambientSlope [3]float32
	exposure     float32
	background   mesh.RGB
	fog          *Fog
	sky          *Sky
	panorama     *texture
	atlas        *lighting.Atlas
	nearLimit    float32
	suns         []*lighting.Sun
	mainEye      geom.Vec
	rows         [][4]float32
}

func (r *Renderer) setEnvironment(frame *Frame) {
	e, lights := &r.environment, &r.scene.lights
	e.fog = frame.Environment.Fog
	e.sky = frame.Environment.Sky
	e.atlas = &lights.Atlas
	e.suns = lights.Suns
	e.nearLimit = float32(lights.NearLimit())
	if frame.View != nil {
		e.mainEye = frame.View.Eye()
	}

	e.background = mesh.RGB{}
	if e.fog != nil {
		e.background = e.fog.Color
	}

	light, lit := r.scene.lighting(&frame.Environment)
	e.ambient, e.ambientSlope, e.lit = light.Ambient, light.AmbientSlope.Narrow(), lit
	if e.lit != r.store.lit {
		e.panorama = nil
		r.store.setLit(e.lit)
		r.preloader.invalidate()
	}
	r.bindPanorama()

	r.pass.suns = len(e.suns)
	r.pass.features = foggy.when(e.fog != nil) | linearLight.when(e.lit) |
		lamps.when(lights.HasLamps()) | spots.when(lights.HasSpots()) | inverseSquares.when(lights.HasInverseSquares()) |
		reflectsSky.when(e.sky != nil)
	if toneMap := frame.Environment.ToneMap; toneMap != nil && e.lit {
		e.exposure = float32(cmp.Or(toneMap.Exposure, 1))
		r.pass.features |= toneMapped
	}
	r.pass.skyFeatures = sky | e.panoramaFeatures(&r.pass.quality) | r.pass.features&toneMapped
}

func (r *Renderer) bindPanorama() {
	e := &r.environment
	var picture *mesh.Texture
	if e.sky != nil {
		picture = e.sky.Texture
	}
	if old := e.panorama; old == nil || old.source != picture {
		e.panorama = r.store.useTexture(picture)
		r.store.releaseTexture(old)
	}
	isLinear := e.panoramaFeatures(&r.pass.quality)&linearPanorama != 0
	r.bindTexture(panoramaUnit, e.panorama, linearLight.when(isLinear))
}

// panoramaFeatures returns the features of the programs that read the sky's picture, if it has one.
func (e *environment) panoramaFeatures(q *quality) features {
	if e.panorama == nil {
		return 0
	}
	return panorama | linearPanorama.when(e.lit && !q.readsStored(e.panorama.source))
}

// How many seconds a layer of clouds takes to drift by its own size, along each of its axes.
const cloudPeriodX, cloudPeriodY = 20, 30

// minFogRange keeps a range of 0 from dividing by zero.
const minFogRange = 1e-30

// setUniforms sets a program's inputs, for a view from an eye.
func (e *environment) setUniforms(p *program, eye geom.Vec, seconds float64) {
	p.Set(p.ambient, e.ambient, 0)
	p.Set(p.ambientSlope, e.ambientSlope, 0)
	p.Set(p.exposure, [3]float32{e.exposure}, 0)
	if e.fog != nil {
		p.Set(p.fog, workingColor(e.fog.Color, p.features&linearLight != 0), float32(1/max(e.fog.Range, minFogRange)))
	}
	behind := Sky{Color: e.background, Horizon: e.background}
	if e.sky != nil {
		behind = *e.sky
	}
	var clouds float32
	if behind.Clouds {
		clouds = 1
	}
	p.Set(p.zenith, behind.Color, 0)
	p.Set(p.horizon, behind.Horizon, clouds)
	p.Set(p.drift, geom.Vec{X: math.Mod(seconds/cloudPeriodX, 1), Y: math.Mod(seconds/cloudPeriodY, 1)}.Narrow(), 0)
	p.Set(p.atlasTexel, [3]float32{1 / float32(e.atlas.Size.X), 1 / float32(e.atlas.Size.Y)}, e.nearLimit)
	if p.suns >= 0 {
		e.setSunUniforms(p, eye)
	}
}

// workingColor returns a colour as shaders work with it.
func workingColor(color mesh.RGB, lit bool) [3]float32 {
	if lit {
		return color.Linear()
	}
	return color
}

// setSunUniforms writes the rows that light.glsl describes.
func (e *environment) setSunUniforms(p *program, eye geom.Vec) {
	e.rows = e.rows[:0]
	addRow := func(v geom.Vec, w float64) {
		e.rows = append(e.rows, [4]float32{float32(v.X), float32(v.Y), float32(v.Z), float32(w)})
	}
	for _, sun := range e.suns {
		frame := &sun.Maps[0].View.Frame
		right, up, back := frame.X, frame.Y, frame.Z
		addRow(geom.Widen(&sun.Color), 1/float64(e.atlas.SunSize))
		addRow(right, right.Dot(e.mainEye.Sub(eye)))
		addRow(up, up.Dot(e.mainEye.Sub(eye)))
		addRow(back, 0)
		for i := range sun.Maps {
			m := &sun.Maps[min(i, max(0, sun.Count-1))]
			origin := m.View.Eye().Sub(eye)
			addRow(geom.Vec{X: right.Dot(origin), Y: up.Dot(origin), Z: 1 / m.View.Width}, min(m.Serves, math.MaxFloat32))
			addRow(geom.Vec{X: back.Dot(origin), Y: 1 / m.View.Far}, 0)
		}
	}
	p.SetArray(p.suns, e.rows)
}
