package scene

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// instance is one copy of a file in a world.
type instance struct {
	file     *level.File
	scope    *level.Scope
	key      c.Identity
	parent   *ecs.Entry
	matrix   mgl64.Mat4
	entities []*ecs.Entry // the first holds the others
	includes []*instance  // in the file's order
}

func (in *instance) remove() {
	for _, e := range in.entities {
		e.Remove()
	}
	for _, child := range in.includes {
		child.remove()
	}
}

// spawner makes the entities for a level.
type spawner struct {
	world    ecs.World
	level    *level.Level
	waiting  []classed // until every name exists
	problems text.Problems
}

type classed struct {
	entry *ecs.Entry
	in    *instance
	*level.Entity
	keys level.Keys
}

func newSpawner(w ecs.World, l *level.Level) *spawner {
	return &spawner{world: w, level: l, problems: slices.Clone(l.Problems)}
}

// derive returns an identity for the nth thing of some name within another. Saved games depend on it.
func derive(from c.Identity, name string, n int) c.Identity {
	h := fnv.New64a()
	_, _ = h.Write(append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(make([]byte, 0, 64), uint64(from)), uint64(n)), name...)) // a hash takes anything
	return c.Identity(h.Sum64())
}

// instance makes a copy of a file. It takes over the names' scopes from the copy that it is to replace, if any.
func (s *spawner) instance(in *instance, old *instance) *instance {
	if old != nil && old.scope.Name == in.scope.Name {
		in.scope = old.scope
	}
	counts := map[string]int{}
	child := func(parent *ecs.Entry, name string, matrix mgl64.Mat4) *ecs.Entry {
		e := s.world.Spawn()
		counts[name]++
		c.Transform.SetValue(e, c.TransformData{Matrix: matrix, Parent: parent.Entity()})
		c.Identified.SetValue(e, derive(in.key, name, counts[name]))
		in.entities = append(in.entities, e)
		return e
	}
	holder := child(in.parent, "", in.matrix)
	// The copy answers to its name, unless that would clash with one of its sectors.
	if !slices.ContainsFunc(in.file.Sectors, func(sector *level.Sector) bool { return strings.EqualFold(sector.Name, in.scope.Name) }) {
		c.Name.SetValue(holder, c.NameData{Name: in.scope.Name, Scope: in.scope.Parent})
	}
	for _, sector := range in.file.Sectors {
		e := child(holder, "sector "+sector.Name, sector.Matrix)
		if sector.Name != "" {
			c.Sector.SetValue(e, c.SectorData{Name: sector.Name, File: in.file.Path})
			c.Name.SetValue(e, c.NameData{Name: sector.Name, Scope: in.scope})
		}
		if sector.Mesh != nil {
			c.Triangles.SetValue(e, c.TrianglesData{Mesh: sector.Mesh})
		}
		for i := range sector.Includes {
			include, replaced := &sector.Includes[i], (*instance)(nil)
			if old != nil && len(in.includes) < len(old.includes) && old.scope == in.scope {
				replaced = old.includes[len(in.includes)]
			}
			counts[include.Name]++
			in.includes = append(in.includes, s.instance(&instance{
				file: s.level.Included(include), scope: &level.Scope{Name: include.Name, Parent: in.scope},
				key: derive(in.key, include.Name, counts[include.Name]), parent: e, matrix: include.Matrix,
			}, replaced))
		}
		for _, light := range sector.Lights {
			c.Light.SetValue(child(e, "light", mgl64.Ident4()), light)
		}
		for i := range sector.Openings {
			setOpening(child(e, "opening", mgl64.Ident4()), &sector.Openings[i], in.scope)
		}
		for i := range sector.Entities {
			s.entity(child(e, sector.Entities[i].Class, mgl64.Ident4()), &sector.Entities[i], in)
		}
	}
	return in
}

func (s *spawner) entity(e *ecs.Entry, entity *level.Entity, in *instance) {
	keys := entity.Keys
	if c.Classes.Get(s.world).Find(entity.Class) != nil {
		t := c.Transform.Get(e)
		t.SetPosition(keys.Vec("at", mgl64.Vec3{}))
		t.Rotate(keys.Number("yaw", 0), mgl64.Vec3{0, 1, 0})
	}
	c.Name.SetValue(e, c.NameData{Name: keys.Text("name", ""), Scope: in.scope})
	s.waiting = append(s.waiting, classed{e, in, entity, keys})
}
