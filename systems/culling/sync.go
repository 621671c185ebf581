package culling

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/systems/internal/drawing"
)

// syncer keeps a scene in step with the world. It visits only the entities that have changed.
type syncer struct {
	scene   *render.Scene
	objects []object // by Entity.Index, which is also the index in the scene
	scale   float64  // the level's eye height, at the last sync

	meshChanges, effectChanges, tintChanges, poserChanges *ecs.Changes

	flickering map[ecs.Entity]*ecs.Entry // the lights that have patterns
	letter     int                       // how many letters of those have gone by

	visibility visibility
	held       map[ecs.Entity]*mesh.Mesh // the meshes of hidden entities, which would else be uploaded again when shown
}

// object is an entity's counterpart in the scene.
type object struct {
	entity ecs.Entity
	handle render.Handle
}

func newSyncer(scene *render.Scene) *syncer {
	return &syncer{
		scene:         scene,
		meshChanges:   ecs.NewChanges(c.Triangles, c.RenderTransform),
		effectChanges: ecs.NewChanges(c.Light, c.Opening),
		tintChanges:   ecs.NewChanges(c.Tint),
		poserChanges:  ecs.NewChanges(drawing.Posed),
		flickering:    map[ecs.Entity]*ecs.Entry{},
		visibility:    newVisibility(),
		held:          map[ecs.Entity]*mesh.Mesh{},
	}
}

func (s *syncer) sync(app *engine.App) error {
	w := app.World
	if hook := *drawing.BeforeCulling.Get(w); hook != nil {
		hook()
	}
	oldScale := s.scale
	s.scale = c.Level.Get(w).Eye
	s.scene.Begin(app.Clock.Seconds(), s.scale)
	oldLetter := s.letter
	s.letter = int(max(0, app.Clock.Seconds())*lettersPerSecond + letterRounding)
	for _, e := range s.visibility.update(w) {
		s.syncMesh(e)
		s.syncEffects(e)
	}
	for e := range s.tintChanges.Drain(w) {
		s.syncTint(e)
	}
	for e := range s.poserChanges.Drain(w) {
		s.syncPoser(e)
	}
	for e := range s.effectChanges.Drain(w) {
		s.syncEffects(e)
	}
	if s.scale != oldScale {
		for e := range c.Light.Iter(w) { // whose default range follows the scale
			s.syncEffects(e)
		}
	}
	for e := range s.meshChanges.Drain(w) {
		s.syncMesh(e)
		if e.HasComponent(c.Light) || e.HasComponent(c.Opening) {
			s.syncEffects(e)
		}
	}
	if s.letter != oldLetter {
		for _, e := range s.flickering {
			light := s.worldLight(e)
			s.scene.SetLight(s.handle(e), &light)
		}
	}
	s.scene.Commit(*c.Graphics.Get(w))
	return nil
}

// handle returns an entity's object, which it adds if need be.
// For a dead entity it removes the object, and returns a stale handle.
func (s *syncer) handle(e *ecs.Entry) render.Handle {
	index := e.Entity().Index()
	if index >= len(s.objects) {
		s.objects = slices.Grow(s.objects, index+1-len(s.objects))[:index+1]
	}
	o := &s.objects[index]
	if !e.Valid() {
		if o.entity == e.Entity() {
			s.scene.Remove(o.handle)
			*o = object{}
		}
		return render.Handle{}
	}
	if o.entity != e.Entity() {
		*o = object{entity: e.Entity(), handle: s.scene.Add(index)}
	}
	return o.handle
}

var identity = geom.Identity()

func renderTransform(e *ecs.Entry) *geom.Affine {
	if e.HasComponent(c.RenderTransform) {
		return c.RenderTransform.Peek(e)
	}
	return &identity
}

func (s *syncer) syncMesh(e *ecs.Entry) {
	var m *mesh.Mesh
	if e.HasComponent(c.Triangles) {
		m = c.Triangles.Peek(e).Mesh
	}
	if len(s.held) > 0 {
		s.releaseHeld(e.Entity())
	}
	if s.visibility.hides(e) {
		if s.scene.Hold(m) {
			s.held[e.Entity()] = m
		}
		m = nil
	}
	s.scene.SetMesh(s.handle(e), m, renderTransform(e))
}

func (s *syncer) releaseHeld(entity ecs.Entity) {
	if m, ok := s.held[entity]; ok {
		s.scene.Release(m)
		delete(s.held, entity)
	}
}

func (s *syncer) syncPoser(e *ecs.Entry) {
	var posed drawing.PosedData
	if e.HasComponent(drawing.Posed) {
		posed = drawing.Posed.GetValue(e)
	}
	s.scene.SetPoser(s.handle(e), posed.Poser, posed.Bounds)
}

func (s *syncer) syncTint(e *ecs.Entry) {
	tint := mesh.White
	if e.HasComponent(c.Tint) {
		tint = c.Tint.GetValue(e)
	}
	s.scene.SetTint(s.handle(e), tint)
}

// syncEffects copies an entity's light and its opening.
func (s *syncer) syncEffects(e *ecs.Entry) {
	handle := s.handle(e)
	delete(s.flickering, e.Entity())
	if e.HasComponent(c.Light) && !s.visibility.hides(e) {
		light := s.worldLight(e)
		if c.Light.Peek(e).Pattern != "" {
			s.flickering[e.Entity()] = e
		}
		s.scene.SetLight(handle, &light)
	} else {
		s.scene.SetLight(handle, nil)
	}
	if e.HasComponent(c.Opening) {
		opening := s.worldOpening(e)
		s.scene.SetOpening(handle, &opening)
	} else {
		s.scene.SetOpening(handle, nil)
	}
}

func (s *syncer) worldOpening(e *ecs.Entry) render.Opening {
	local := c.Opening.Peek(e)
	opening := render.Opening{
		Shape:  geom.NewOpening(local.Corners, renderTransform(e)),
		Tint:   local.Tint,
		Portal: local.To != ecs.Null,
		Hidden: s.visibility.hides(e),
	}
	if e.World.Valid(local.To) {
		opening.Exit = s.handle(e.World.Entry(local.To))
	}
	return opening
}
