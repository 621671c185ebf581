//go:build cgo

package render

import (
	"cmp"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// beginView starts a view. Its plan is nil for a shadow map.
func (r *Renderer) beginView(view *View, plan *plannedView, base gpu.State) {
	r.pass.view = view
	r.pass.base = base
	r.pass.casting = plan == nil
	r.plan, r.pass.clipSlack = plan, 0
	if plan != nil {
		r.pass.clipSlack = plan.clipSlack
	}
	r.recorder.begin()
	r.viewNumber++
	for i, x := range view.Matrix() {
		r.projection[i] = float32(x)
	}
}

// drawOpaque draws the opaque part of what culling has listed.
func (r *Renderer) drawOpaque(list *cull.List, baked []lightmap.Draw) {
	r.execute(r.recorder.opaque(list.Draws, baked))
	r.execute(r.recorder.instanced(list.Instances))
}

// execute draws a list of commands in the current view, and empties it.
func (r *Renderer) execute(list *commandList) {
	if len(list.lightmapped) > 0 {
		gpu.SetVertices(r.lightmaps.geometry, list.lightmapped)
	}
	if len(list.poses.rows) > 0 {
		r.uploadPoses(&list.poses)
	}
	for i := range list.commands {
		c := &list.commands[i]
		switch c.operation {
		case flush:
			r.device.Flush()
		case setInstances:
			c.stored.page.geometry.SetInstances(list.instances[c.part.First:c.part.End()])
		default:
			r.drawCommand(list, c)
		}
	}
	list.reset()
}

func (r *Renderer) uploadPoses(poses *poseList) {
	if r.poses == nil {
		r.poses = r.device.NewUniformBuffer()
	}
	poses.pad(poseRows) // so that the last one fills a block too
	r.poses.Set(poses.rows)
}

func (r *Renderer) drawCommand(list *commandList, c *command) {
	p := r.useMaterial(c)
	if p == nil {
		return
	}
	stored := c.stored
	if c.variant.features&(skinned|morphed) != 0 {
		r.poses.Bind(c.poseRow, poseRows)
	}
	if stored.morphs != nil {
		r.device.Bind(morphsUnit, stored.morphs, gpu.SamplerDesc{})
	}
	switch c.operation {
	case drawRanges:
		r.setTransform(p, c.place)
		stored.page.geometry.Draw(&list.ranges, c.part.First, c.part.Size)
	case drawLightmapped:
		r.setTransform(p, c.place)
		r.lightmaps.geometry.DrawVertices(c.part.First, c.part.Size)
	case drawInstanced:
		stored.page.geometry.DrawInstances(stored.vertices.First, stored.triangles.First+c.part.First, c.part.Size, c.copies)
	case drawPolygon:
		r.drawPolygon(p, stored.page.streams, list.vertices[c.part.First:c.part.End()])
	}
}

// drawPolygon draws interleaved vertices, which are relative to the eye, as a fan.
func (r *Renderer) drawPolygon(p *program, streams vertex.Set, vertices []byte) {
	identity := geom.Identity()
	rows := rowsOf(&identity, geom.Vec{})
	p.SetRows(p.model, &rows)
	p.Set(p.origin, [3]float32{}, 0)
	fan := r.store.fan(streams)
	fan.WriteVertices(0, vertices)
	r.fanRange.Reset()
	r.fanRange.Add(0, 0, len(vertices)/streams.Stride()-2)
	fan.Draw(&r.fanRange, 0, 1)
}

// useMaterial sets up a command's program, state and material. It returns nil if the program does not compile.
func (r *Renderer) useMaterial(c *command) *program {
	m, v := c.material, c.variant
	p := r.program(v)
	if p == nil && v.custom != nil { // it is drawn plain until its shader is mended
		v.features &^= displaced | shaded
		v.custom = nil
		p = r.program(v)
	}
	if p == nil {
		return nil
	}

	r.device.Apply(c.state)
	r.useProgram(p)
	for i, t := range m.textures {
		r.bindTexture(imageUnit+i, t, v.features)
	}
	color, emissive := [3]float32(m.Color), [3]float32(m.Emissive)
	if v.features&linearLight != 0 {
		color, emissive = m.linearColor, m.linearEmissive
	}
	p.Set(p.color, tintedColor(color, c.tint, v.features), m.opacity)
	p.Set(p.emissive, emissive, m.Cutoff())
	setMapUniforms(p, m.Material)
	if v.features&probed != 0 {
		r.probe = c.baked.Probe()
		p.SetArray(p.probe, r.probe[:])
	}
	p.Set(p.specular, m.specular, m.Shininess)
	if v.custom != nil {
		p.Set(p.custom, [3]float32{float32(v.custom.Reach)}, 0)
	}
	return p
}

// setMapUniforms sets what material.glsl reads.
func setMapUniforms(p *program, m *mesh.Material) {
	p.Set(p.factors, [3]float32{m.Metallic, m.Roughness, cmp.Or(m.NormalScale, 1)}, cmp.Or(m.OcclusionStrength, 1))
	if p.features&secondUV == 0 {
		return
	}
	follows := func(one mesh.Maps) float32 { return float32(min(m.SecondUV&one, 1)) }
	first := [3]float32{follows(mesh.GlowMap), follows(mesh.MetalRoughMap), follows(mesh.NormalMap)}
	p.Set(p.usesSecondUV, first, follows(mesh.OcclusionMap))
}

// bindTexture puts the frame that is due on a unit. A nil texture does nothing.
func (r *Renderer) bindTexture(unit int, t *texture, f features) {
	if t != nil {
		r.device.Bind(unit, t.frames[t.source.FrameAt(r.seconds)], r.pass.quality.sampler(t.source, f))
	}
}

// tintedColor returns a material's colour times a tint, as a program with some features works with it.
func tintedColor(color [3]float32, tint mesh.RGB, f features) [3]float32 {
	if tint == mesh.White {
		return color
	}
	factor := workingColor(tint, f&linearLight != 0)
	return [3]float32{color[0] * factor[0], color[1] * factor[1], color[2] * factor[2]}
}

// useProgram starts to use a program, and sets its uniforms for the view if that is new to it.
func (r *Renderer) useProgram(p *program) {
	p.Use()
	if p.viewNumber == r.viewNumber {
		return
	}
	p.viewNumber = r.viewNumber
	eye := r.pass.view.Eye()
	p.SetMatrix(p.projection, r.projection)
	p.Set(p.eye, eye.Narrow(), float32(r.seconds))
	p.Set(p.clip, r.pass.view.Clip.Normal.Narrow(), float32(r.pass.view.Clip.Height(eye)+r.pass.clipSlack))
	p.Set(p.clipSlack, [3]float32{float32(r.pass.clipSlack)}, 0)
	if r.pass.casting {
		return
	}
	r.environment.setUniforms(p, eye, r.seconds)
	r.lightmaps.setUniforms(p, &r.scene.baker)
	g := &r.plan.grid
	if p.features&onlyUnbakeable != 0 {
		g = &r.plan.unbakeableGrid
	}
	gridSize := [3]float32{float32(g.Size[0]), float32(g.Size[1]), float32(g.Size[2])}
	p.Set(p.gridOrigin, g.Origin.Narrow(), float32(1/g.Cell))
	p.Set(p.gridSize, gridSize, float32(g.First))
}

// maxShrink bounds how much further the eye may be in a mesh's own space than in the world's. Beyond
// it the transform is all but singular, and subtracting the eye there would lose the vertices.
const maxShrink = 1e5

// setTransform sets the uniforms that take a mesh's vertices to a space with the eye at its origin.
func (r *Renderer) setTransform(p *program, place *geom.Affine) {
	relative := *place
	relative.Origin = relative.Origin.Sub(r.pass.view.Eye())
	// The eye, rounded as the vertices are, can be subtracted from them exactly.
	var origin [3]float32
	if localEye := relative.Inverse().Origin; localEye.Len() < maxShrink*relative.Origin.Len() {
		origin = localEye.Narrow()
	}
	rows := rowsOf(&relative, relative.Point(geom.Widen(&origin)))
	p.SetRows(p.model, &rows)
	p.Set(p.origin, origin, 0)
}
