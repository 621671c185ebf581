package level

import (
	"fmt"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// bare shows vertex colours as they are.
var bare = mesh.Plain(1, 1, 1)

// build hands a group's faces to the builder, once the whole file has been read.
func (r *objReader) build(g *objGroup) {
	if g.triangles > maxTriangles {
		r.Stop("the file is over the limit of 100 million triangles")
		return
	}
	r.builder.Grow(g.triangles, min(len(r.positions), g.triangles*2/3))
	var style objStyle
	for i := range g.runs {
		run := &g.runs[i]
		if run.objStyle != style {
			style, r.stamp = run.objStyle, r.stamp+1
		}
		for at := 0; at < len(run.corners) && !r.Stopped(); at += run.count {
			if corners := run.corners[at:][:run.count]; r.inRange(corners, run.line+at/run.count) {
				r.buildFace(&style, corners)
			}
		}
	}
}

func (r *objReader) inRange(corners [][3]int32, line int) bool {
	known := [3]int{len(r.positions), len(r.texels), len(r.normals)}
	for i := range corners {
		for part, index := range &corners[i] {
			if int(index) > known[part] {
				r.Report(line, text.Error, fmt.Sprintf("bad index %d: the file has %s", index, count(known[part], [3]string{"v", "vt", "vn"}[part]+" line")))
				return false
			}
		}
	}
	return true
}

func (r *objReader) buildFace(style *objStyle, corners [][3]int32) {
	material, mapped := style.look.Material, true
	if first := int(corners[0][0]); material == nil && first <= len(r.colors) && r.colors[first-1][3] > 0 {
		material = bare
	} else if material == nil {
		material = r.defaultMaterial()
	}
	for i := range corners {
		mapped = mapped && corners[i][1] > 0
	}
	if !mapped && material.Texture != nil {
		r.outline = r.outline[:0]
		for _, corner := range corners {
			r.outline = append(r.outline, r.vertex(style, corner))
		}
		mesh.Project(r.outline)
		r.builder.Polygon(material, r.outline...)
		return
	}
	r.points = r.points[:0]
	for _, corner := range corners {
		cached := &r.cache[corner[0]-1]
		if cached.stamp != r.stamp || cached.texel != corner[1] || cached.normal != corner[2] {
			v := r.vertex(style, corner)
			if cached.stamp != r.stamp {
				*cached = objPoint{r.stamp, corner[1], corner[2], r.builder.NewPoint(&v)}
			} else { // a seam
				r.points = append(r.points, r.builder.Point(&v))
				continue
			}
		}
		r.points = append(r.points, cached.point)
	}
	r.builder.Join(material, r.points...)
}

func (r *objReader) vertex(style *objStyle, corner [3]int32) (v mesh.Vertex) {
	if v.Position = r.positions[corner[0]-1]; int(corner[0]) <= len(r.colors) {
		v.Color = r.colors[corner[0]-1]
	}
	if corner[1] > 0 {
		for k, x := range r.texels[corner[1]-1] {
			v.UV[k] = x*style.look.scale[k] + style.look.offset[k]
		}
	}
	if corner[2] > 0 {
		v.Normal = r.normals[corner[2]-1]
	} else {
		v.Crease, v.Group = style.crease, style.smoothing
	}
	return v
}
