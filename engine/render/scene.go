package render

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/mesh"
)

// Scene is a set of objects, each of which may have a mesh, a light and an opening.
// The zero value is empty. Change it only between Begin and Commit.
type Scene struct {
	slots        []slot
	meshes       cull.Scene
	tints        map[int32]mesh.RGB // of the objects that are not white
	lights       lighting.Planner   // for shaders
	baker        lightmap.Baker
	openings     map[int]Opening
	openingIndex bvh.Index // of those that are not hidden

	planner     viewPlanner
	shadowSizes shadowSizes
}

// Handle names an object of a Scene. Once the object is removed, the handle is
// stale for good, and changes through it do nothing. The zero Handle is always stale.
type Handle struct {
	index      int32
	generation uint32
}

// slot is the place of one object after another.
type slot struct {
	generation uint32
	used       bool
}

// Light is a point light, a spot or a sun, in world space.
type Light = lighting.Light

// MaxSuns is how many suns can shine at once. The brightest do.
const MaxSuns = lighting.MaxSuns

// Opening is a mirror or a portal.
type Opening struct {
	Shape geom.Opening // in world space
	Tint  mesh.RGB
	// Portal makes it show what is in front of Exit's opening. Without such an opening it is not drawn.
	Portal bool
	Exit   Handle
	// Hidden keeps it from being drawn. It can still be another's exit.
	Hidden bool
}

// Add makes an empty object at an index, and removes any that was there.
//
// The caller chooses the index because it settles ties, such as the order of two surfaces at one
// depth. A picture then does not depend on the order in which objects came. Keep indices small.
func (s *Scene) Add(index int) Handle {
	if index >= len(s.slots) {
		s.slots = slices.Grow(s.slots, index+1-len(s.slots))[:index+1]
	}
	s.Remove(Handle{int32(index), s.slots[index].generation})
	s.slots[index] = slot{generation: s.slots[index].generation + 1, used: true}
	return Handle{int32(index), s.slots[index].generation}
}

// Valid reports whether a handle's object is still in the scene.
func (s *Scene) Valid(h Handle) bool {
	return int(h.index) < len(s.slots) && s.slots[h.index] == slot{generation: h.generation, used: true}
}

// Remove takes an object out of the scene.
func (s *Scene) Remove(h Handle) {
	if !s.Valid(h) {
		return
	}
	s.SetMesh(h, nil, nil)
	s.SetPoser(h, nil, geom.Box{})
	s.SetTint(h, mesh.White)
	s.SetLight(h, nil)
	s.SetOpening(h, nil)
	s.slots[h.index].used = false
}

// SetMesh gives an object a mesh, and the transform from the mesh's space to the world. Nil takes it away.
func (s *Scene) SetMesh(h Handle, m *mesh.Mesh, transform *geom.Affine) {
	if s.Valid(h) {
		s.baker.SetMesh(&s.meshes, int(h.index), m, transform)
	}
}

// SetPoser says where the poses of an object's rigged mesh come from, and gives a box in
// the mesh's space that holds it in all of them. With nil, the mesh has its bind pose.
func (s *Scene) SetPoser(h Handle, poser Poser, bounds geom.Box) {
	if s.Valid(h) {
		s.baker.SetPoser(&s.meshes, int(h.index), poser, bounds)
	}
}

// SetTint sets what the colours of an object's materials are multiplied by. It starts white.
func (s *Scene) SetTint(h Handle, tint mesh.RGB) {
	if !s.Valid(h) {
		return
	}
	if tint == mesh.White {
		delete(s.tints, h.index)
		return
	}
	if s.tints == nil {
		s.tints = map[int32]mesh.RGB{}
	}
	s.tints[h.index] = tint
}

// SetLight gives an object a light. Nil takes it away.
func (s *Scene) SetLight(h Handle, light *Light) {
	if !s.Valid(h) {
		return
	}
	if light != nil && light.Steady == [3]float32{} {
		steady := *light
		steady.Steady = light.Color
		light = &steady
	}
	s.lights.Set(int(h.index), light)
	s.baker.SetLight(int(h.index), light)
}

// SetOpening makes an object a mirror or a portal. Nil undoes that.
func (s *Scene) SetOpening(h Handle, opening *Opening) {
	if !s.Valid(h) {
		return
	}
	id := int(h.index)
	if opening == nil {
		delete(s.openings, id)
		s.openingIndex.Remove(id)
		return
	}
	if s.openings == nil {
		s.openings = map[int]Opening{}
	}
	s.openings[id] = *opening
	if opening.Hidden {
		s.openingIndex.Remove(id)
		return
	}
	shape := &opening.Shape
	s.openingIndex.Set(id, shape.Frame.Origin, shape.Bounds().Grown(shape.Slack()).Half())
}

// exitOf returns where an opening leads, and false if either end is missing or has no area.
// A mirror leads to itself.
func (s *Scene) exitOf(opening *Opening) (exit geom.Opening, ok bool) {
	exit = opening.Shape
	if opening.Portal {
		if !s.Valid(opening.Exit) {
			return exit, false
		}
		exit = s.openings[int(opening.Exit.index)].Shape
	}
	return exit, opening.Shape.Width*opening.Shape.Height > 0 && exit.Width*exit.Height > 0
}

// Hold keeps a mesh on the GPU while no object has it, as between the turns of a flip-book's frame.
// It reports false, and does nothing, for a mesh that is not in the scene. Each Hold that succeeds needs a Release.
func (s *Scene) Hold(m *mesh.Mesh) bool { return s.meshes.Hold(m) }

// Release undoes a Hold.
func (s *Scene) Release(m *mesh.Mesh) { s.meshes.Release(m) }

// Begin starts a frame's changes. Animated materials follow seconds. Scale is about
// the height of a person, which tells what is too small to hide much, or 0 if that is unknown.
func (s *Scene) Begin(seconds, scale float64) {
	hasShadows := s.lights.Len() > 0
	s.meshes.Begin(hasShadows)
	s.meshes.Seconds = seconds
	s.meshes.Scale = scale
}

// Commit ends a frame's changes. If the scene has a Renderer, a Draw must follow
// each Commit, since that is when the meshes that have left are freed.
func (s *Scene) Commit(settings Settings) {
	s.meshes.Commit()
	s.openingIndex.Commit()
	s.baker.Commit()
	s.shadowSizes.apply(settings.Quality, &s.lights)
	s.lights.Begin(&s.meshes, settings.Cull)
}

// defaultAmbient is that of a scene which has lights, and says nothing of it.
var defaultAmbient = mesh.RGB{0.25, 0.25, 0.25}

// lighting returns the light that comes from no lamp, and false if the scene is unlit.
func (s *Scene) lighting(e *Environment) (light lightmap.Environment, lit bool) {
	light = lightmap.Environment{Ambient: cmp.Or(e.Ambient, &defaultAmbient).Linear(), Bounce: e.Bounce}
	if !(e.Bounce > 0) && e.AmbientSlope.Finite() {
		light.AmbientSlope = e.AmbientSlope.Mul(1 / max(1, e.AmbientSlope.Len()))
	}
	if e.QuakeLight != nil {
		light.Quake = *e.QuakeLight
	}
	return light, e.Ambient != nil || s.baker.HasLights()
}

// shadowSizes is what the planning of shadow maps must know of the driver. A Renderer fills it in.
type shadowSizes struct {
	defaultQuality Quality
	maxTexture     int // 0 if there is no Renderer, and then no shadow map is planned
	largestTile    int // the side of the sharpest maps, as last applied
}

// The side of a lamp's sharpest shadow maps, in texels, for each quality.
const (
	gpuShadowTile      = 512
	softwareShadowTile = 256
)

func (s *shadowSizes) apply(quality Quality, lights *lighting.Planner) {
	tile := gpuShadowTile
	if cmp.Or(quality, s.defaultQuality) == SoftwareQuality {
		tile = softwareShadowTile
	}
	if s.maxTexture > 0 && tile != s.largestTile {
		s.largestTile = tile
		lights.SetQuality(tile, s.maxTexture)
	}
}
