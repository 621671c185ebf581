package levels

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
)

// fileCopy is one copy of a file in a world: a top-level file, or one INCLUDE.
type fileCopy struct {
	// member is the entity that holds the others. Its children are, for each
	// sector in turn: the sector, its includes, lights, openings and entities.
	member
	placement
	includes []*fileCopy // in the file's order
	play     string      // the clip that its INCLUDE loops, if any
}

// placement says what to make a copy of, and where.
type placement struct {
	file   *level.File
	scope  *level.Scope
	parent *ecs.Entry
	matrix mgl64.Mat4
}

// spawner makes the entities for a level's files.
type spawner struct {
	world   ecs.World
	level   *level.Level
	waiting []classEntity // for their classes, which run once every name exists
}

// spawnMember makes an entity, and returns its member.
func (s *spawner) spawnMember(parent *ecs.Entry, matrix mgl64.Mat4, describe func() description) member {
	e := s.world.Spawn()
	c.Transform.SetValue(e, c.TransformData{Matrix: matrix, Parent: parent.Entity()})
	return member{entry: e, describe: describe}
}

// spawnFile makes a copy of a file. It takes over the scopes of the copy that
// it is to replace, if any, so that names which led there lead here.
func (s *spawner) spawnFile(at placement, describe func() description, old *fileCopy) *fileCopy {
	if old != nil && old.scope.Name == at.scope.Name {
		at.scope = old.scope
	} else {
		old = nil
	}
	f := &fileCopy{member: s.spawnMember(at.parent, at.matrix, describe), placement: at}
	// The copy answers to its name, unless that would clash with one of its sectors.
	sameName := func(sector *level.Sector) bool { return strings.EqualFold(sector.Name, at.scope.Name) }
	if !slices.ContainsFunc(at.file.Sectors, sameName) {
		c.Name.SetValue(f.entry, c.NameData{Name: at.scope.Name, Scope: at.scope.Parent})
	}
	if model := at.file.Model(); model != nil {
		c.Animator.SetValue(f.entry, c.AnimatorData{Model: model})
	}
	parents := map[*level.Sector]*ecs.Entry{nil: f.entry}
	for _, sector := range at.file.Sectors {
		parents[sector] = s.spawnSector(f, sector, parents[sector.Parent], old)
	}
	return f
}

func (s *spawner) spawnSector(f *fileCopy, sector *level.Sector, parent *ecs.Entry, old *fileCopy) *ecs.Entry {
	add := func(parent *ecs.Entry, matrix mgl64.Mat4, describe func() description) *member {
		m := new(s.spawnMember(parent, matrix, describe))
		f.children = append(f.children, m)
		return m
	}
	e := add(parent, sector.Matrix, func() description { return describeSector(sector) }).entry
	if sector.Name != "" {
		c.Sector.SetValue(e, c.SectorData{Name: sector.Name, File: f.file.Path})
		c.Name.SetValue(e, c.NameData{Name: sector.Name, Scope: f.scope})
	}
	if sector.Mesh != nil {
		c.Triangles.SetValue(e, c.TrianglesData{Mesh: sector.Mesh})
	}
	if f.file.Model() != nil {
		c.ModelPart.SetValue(e, f.file.PartOf(sector))
	}
	for i := range sector.Includes {
		include := &sector.Includes[i]
		var replaced *fileCopy
		if old != nil && len(f.includes) < len(old.includes) {
			replaced = old.includes[len(f.includes)]
		}
		at := placement{s.level.Included(include), &level.Scope{Name: include.Name, Parent: f.scope}, e, include.Matrix}
		included := s.spawnFile(at, func() description { return describeInclude(sector, include, at.file) }, replaced)
		playOnInclude(included, include.Play)
		f.includes = append(f.includes, included)
		f.children = append(f.children, &included.member)
	}
	for i := range sector.Lights {
		light := &sector.Lights[i]
		m := add(e, mgl64.Ident4(), func() description { return describeLight(sector, light) })
		c.Light.SetValue(m.entry, *light)
		if light.Name != "" {
			c.Name.SetValue(m.entry, c.NameData{Name: light.Name, Scope: f.scope})
		}
	}
	for i := range sector.Openings {
		opening := &sector.Openings[i]
		m := add(e, mgl64.Ident4(), func() description { return describeOpening(sector, opening) })
		setOpening(m.entry, opening, f.scope)
	}
	for i := range sector.Entities {
		entity := &sector.Entities[i]
		m := add(e, mgl64.Ident4(), func() description { return describeEntity(sector, entity) })
		s.placeEntity(m, entity, f.scope)
	}
	return e
}

// placeEntity applies the keys that every class takes. One of an unknown class
// gets them too, since a teleporter may be aimed at it.
func (s *spawner) placeEntity(m *member, entity *level.Entity, scope *level.Scope) {
	keys := entity.Keys
	transform := c.Transform.Get(m.entry)
	transform.SetPosition(keys.Vec("at", mgl64.Vec3{}))
	transform.Rotate(keys.Number("yaw", 0), mgl64.Vec3{0, 1, 0})
	c.Name.SetValue(m.entry, c.NameData{Name: keys.Text("name", ""), Scope: scope})
	s.waiting = append(s.waiting, classEntity{m, entity, keys})
}
