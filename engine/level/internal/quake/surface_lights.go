package quake

import (
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// surfaceLight is a light that is copied over the faces with some texture.
type surfaceLight struct {
	entity *mapEntity
	light  desc.Light
}

// maxSurfaceLights bounds the copies in one map.
const maxSurfaceLights = 4096

// copySurfaceLights puts a light above each square of those faces.
func (v *converter) copySurfaceLights(entities []*mapEntity) {
	const defaultOffset = 2
	if len(v.surfaceLights) == 0 {
		return
	}
	byTexture := map[string][]surfaceLight{}
	for _, template := range v.surfaceLights {
		name := strings.ToLower(template.entity.text("_surface"))
		byTexture[name] = append(byTexture[name], template)
	}
	budget := maxSurfaceLights
	for face := range drawnFaces(entities) {
		for _, template := range byTexture[strings.ToLower(face.texture)] {
			light, normal := template.light, face.plane.Normal
			if template.entity.number("_surface_spotlight", 0) > 0 {
				light.Toward = fromQuake(normal).Unit().Mgl()
				setCone(template.entity, &light)
			}
			offset := normal.Mul(template.entity.number("_surface_offset", defaultOffset))
			centers := appendSquareCenters(nil, face.winding, budget+1)
			for _, center := range centers[:min(len(centers), budget)] {
				light.At = fromQuake(center.Add(offset)).Mgl()
				v.lateLights = append(v.lateLights, light)
			}
			budget -= len(centers)
			if budget < 0 {
				v.Report(template.entity.line, text.Warning,
					fmt.Sprintf("_surface makes more than %d lights; the rest are left out", maxSurfaceLights))
				return
			}
		}
	}
}

// drawnFaces yields those of some entities' brushes.
func drawnFaces(entities []*mapEntity) iter.Seq[*brushFace] {
	return func(yield func(*brushFace) bool) {
		for _, e := range entities {
			for _, b := range e.brushes {
				for i := range b.faces {
					face := &b.faces[i]
					// The sides of a pool lie against its walls.
					isPoolSide := b.contents == contentsLiquid && face.plane.Normal.Z <= 0
					if face.material != nil && len(face.winding) > 0 && !isPoolSide && !yield(face) {
						return
					}
				}
			}
		}
	}
}

// appendSquareCenters cuts a polygon along the map's grid, and appends the centers of the pieces, up to a total.
func appendSquareCenters(centers []geom.Vec, polygon winding, limit int) []geom.Vec {
	const side, narrowest = 128, 8
	if len(polygon) == 0 || len(centers) >= limit {
		return centers
	}
	bounds := polygon.bounds()
	for _, axis := range [...]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		cut := side * math.Round(axis.Dot(bounds.Centre())/side)
		if cut-axis.Dot(bounds.Min) >= narrowest && axis.Dot(bounds.Max)-cut >= narrowest {
			plane := geom.Plane{Normal: axis, Offset: -cut}
			centers = appendSquareCenters(centers, geom.Clip(nil, polygon, plane, 0), limit)
			return appendSquareCenters(centers, geom.Clip(nil, polygon, plane.Flipped(), 0), limit)
		}
	}
	var sum geom.Vec
	for _, corner := range polygon {
		sum = sum.Add(corner)
	}
	return append(centers, sum.Mul(1/float64(len(polygon))))
}
