package render

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// followPoses has the shadows of rigged meshes drawn again, if their poses have changed and the shadows may be in a view.
func (s *Scene) followPoses(view *View) {
	eye := view.Eye()
	planes := view.Planes(s.planner.planes[:0])
	s.planner.planes = planes
	world := s.meshes.Bounds()
	inView := func(box geom.Box) bool {
		return !slices.ContainsFunc(planes, func(p geom.Plane) bool { return highest(p, box, eye) < 0 })
	}
	seesOpening := false // through which anything may show
	s.openingIndex.Search(func(box geom.Box) bool { return inView(box.Grown(view.Near)) }, func(int) { seesOpening = true })

	s.meshes.NotePoses(func(box geom.Box) bool {
		const blurShare = 0.03 // of its distance, by which a far shadow is blurred
		blurred := box.Grown(s.meshes.Scale/2 + blurShare*box.Centre().Sub(eye).Len())
		return seesOpening || s.baker.AnyLight(box, func(light *Light) bool {
			if light.Sun {
				return inView(swept(box, light.Toward, world).Union(blurred))
			}
			reach := geom.Box{Min: light.At, Max: light.At}.Grown(light.Range)
			pointsOut := func(p geom.Plane) bool { return highest(p, blurred, eye) < min(0, p.Height(light.At.Sub(eye))) }
			return inView(reach) && !slices.ContainsFunc(planes, pointsOut)
		})
	})
	s.lights.FollowChanges()
	s.baker.FollowAnimations()
}

// highest returns the greatest height of a box above a plane that is relative to the eye.
func highest(plane geom.Plane, box geom.Box, eye geom.Vec) float64 {
	return plane.Height(box.Centre().Sub(eye)) + plane.Normal.Abs().Dot(box.Half())
}

// swept returns where a box is once it has moved in a direction until it has left the world.
func swept(box geom.Box, direction geom.Vec, world geom.Box) geom.Box {
	distance := math.Inf(1)
	for axis := range 3 {
		switch step := direction.Axis(axis); {
		case step > 0:
			distance = min(distance, (world.Max.Axis(axis)-box.Min.Axis(axis))/step)
		case step < 0:
			distance = min(distance, (world.Min.Axis(axis)-box.Max.Axis(axis))/step)
		}
	}
	shift := direction.Mul(distance)
	return geom.Box{Min: box.Min.Add(shift), Max: box.Max.Add(shift)}
}
