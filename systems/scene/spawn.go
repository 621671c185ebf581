package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// spawner makes the entities for a level.
type spawner struct {
	world    ecs.World
	level    *level.Level
	made     []*ecs.Entry
	waiting  []classed // until every name exists
	portals  []portal
	exits    level.Names[ecs.Entity]
	problems text.Problems
}

type classed struct {
	entry *ecs.Entry
	*level.Entity
	keys level.Keys
}

func newSpawner(w ecs.World, l *level.Level) *spawner {
	return &spawner{world: w, level: l, problems: slices.Clone(l.Problems)}
}

// child makes an entity under a parent, which may be nil.
func (s *spawner) child(parent *ecs.Entry) *ecs.Entry {
	e := s.world.Spawn(c.Transform)
	if s.made = append(s.made, e); parent != nil {
		c.Transform.Get(e).Parent = parent.Entity()
	}
	return e
}

func (s *spawner) undo() {
	for _, e := range s.made {
		e.Remove()
	}
}

// file makes one copy of a file under an entity.
func (s *spawner) file(holder *ecs.Entry, f *level.File, scope *level.Scope) {
	// The copy answers to its name, unless that would clash with one of its sectors.
	if !slices.ContainsFunc(f.Sectors, func(sector *level.Sector) bool { return strings.EqualFold(sector.Name, scope.Name) }) {
		c.Name.SetValue(holder, c.NameData{Name: scope.Name, Scope: scope.Parent})
	}
	for _, sector := range f.Sectors {
		e := s.child(holder)
		if c.Transform.Get(e).Matrix = sector.Matrix; sector.Name != "" {
			c.Sector.SetValue(e, c.SectorData{Name: sector.Name, File: f.Path})
			c.Name.SetValue(e, c.NameData{Name: sector.Name, Scope: scope})
		}
		if sector.Mesh != nil {
			c.Triangles.SetValue(e, c.TrianglesData{Mesh: sector.Mesh})
		}
		for i := range sector.Includes {
			include, child := &sector.Includes[i], s.child(e)
			c.Transform.Get(child).Matrix = include.Matrix
			s.file(child, s.level.Included(include), &level.Scope{Name: include.Name, Parent: scope})
		}
		for _, light := range sector.Lights {
			c.Light.SetValue(s.child(e), light)
		}
		for i := range sector.Openings {
			s.opening(s.child(e), &sector.Openings[i], scope)
		}
		for i := range sector.Entities {
			s.entity(e, &sector.Entities[i], scope)
		}
	}
}

func (s *spawner) entity(sector *ecs.Entry, entity *level.Entity, scope *level.Scope) {
	e, keys := s.child(sector), entity.Keys
	if c.Classes.Get(s.world).Find(entity.Class) != nil {
		t := c.Transform.Get(e)
		t.SetPosition(keys.Vec("at", mgl64.Vec3{}))
		t.Rotate(keys.Number("yaw", 0), mgl64.Vec3{0, 1, 0})
	}
	c.Name.SetValue(e, c.NameData{Name: keys.Text("name", ""), Scope: scope})
	s.waiting = append(s.waiting, classed{e, entity, keys})
}

// finish hands each entity to its class, and returns all the level's problems.
func (s *spawner) finish() text.Problems {
	s.linkPortals()
	classes := c.Classes.Get(s.world)
	var known []string
	for _, class := range *classes {
		known = append(known, class.Name)
	}
	reported := map[*level.Entity]bool{} // copies of a file share their problems
	report := func(w *classed, severity text.Severity, message string) {
		if !reported[w.Entity] {
			reported[w.Entity], s.problems = true, append(s.problems, w.Place.Problem(severity, message))
		}
	}
	for i := range s.waiting {
		w := &s.waiting[i]
		if class := classes.Find(w.Class); class == nil {
			report(w, text.Warning, "no plugin makes entities of the class "+text.Quote(w.Class)+text.Suggest(w.Class, known))
		} else if err := class.Spawn(w.entry, &w.keys); err != nil || w.keys.Err() != nil {
			report(w, text.Error, fmt.Sprintf("%s: %v", w.Class, cmp.Or(w.keys.Err(), err)))
		}
	}
	return s.problems.Capped(250)
}
