package levels

import (
	"reflect"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
)

// start is what plugins had made by the end of the Startup stage. That stage
// never runs again, so a restart or a load brings these entities back from copies.
type start struct {
	entities []*startEntity
	byNumber map[ecs.Entity]*startEntity // the number that it had at first
	byMember map[*member]*startEntity

	resources []reflect.Value
	// mentioned lists the entities that the copies refer to, until references has identified them.
	mentioned  []ecs.Entity
	references *state
	eye        float64
	described  *siblings // nil until it is needed
}

// siblings returns what tells the start entities apart, whichever level is current.
func (s *start) siblings() *siblings {
	if s.described == nil {
		s.described = newSiblings(mapped(s.entities, func(entity *startEntity) *member { return &entity.member }))
	}
	return s.described
}

// startEntity is an entity that was made at startup. Unless it is carried, it belongs to the first level.
type startEntity struct {
	member
	number  ecs.Entity
	carried bool
	copy    *entityCopy
	added   *instance // if it is the root of an added level
	revived bool      // it has just been made again, and has no components yet
}

// recordStart lists the start entities, which are all that no level made, and copies them and the resources.
func (d *Director) recordStart() {
	s := &d.start
	s.byNumber = map[ecs.Entity]*startEntity{}
	s.byMember = map[*member]*startEntity{}
	s.eye = c.Level.Get(d.world).Eye
	isMember := map[*ecs.Entry]bool{}
	for _, in := range append(d.addedLevels(), d.instance) {
		if in != nil {
			in.walk(func(m *member) { isMember[m.entry] = true })
			isMember[in.entry] = in == d.instance // an added level's root is the plugin's
		}
	}
	mention := fields.Visitor(func(id ecs.Entity) { s.mentioned = append(s.mentioned, id) })
	lifetimeCache := lifetimes{}
	for e := range d.world.All() {
		if isMember[e] || lifetimeCache.of(e) == gone {
			continue
		}
		entity := &startEntity{
			entry: e, number: e.Entity(), carried: lifetimeCache.of(e) == carried,
			copy: copyEntity(e, mention), added: d.added[e.Entity()],
		}
		entity.takeBaseline()
		s.entities = append(s.entities, entity)
		s.byNumber[entity.number] = entity
		s.byMember[&entity.member] = entity
	}
	s.resources = copyResources(d.world, mention)
}

// identifyStartReferences must be called before any of the first level's members
// are replaced. It is put off until then because it takes a while in a large level.
func (d *Director) identifyStartReferences() {
	if d.start.references != nil {
		return
	}
	k := d.newCapture(false)
	for _, id := range d.start.mentioned {
		if d.start.byNumber[id] == nil {
			k.recordIfMember(id)
		}
	}
	d.start.mentioned = nil
	d.start.references, _ = k.finish() // it has written no component
}

// topMembers returns a member with no entity, whose children are the level's
// root and those start entities that belong in this level.
func (d *Director) topMembers() *member {
	top := &member{}
	if d.instance != nil {
		top.children = append(top.children, d.rootMember())
	}
	for _, entity := range d.start.entities {
		if entity.carried || d.inFirstLevel() {
			top.children = append(top.children, &entity.member)
		}
	}
	return top
}

// rootMember returns the current level's root, or nil if it has no files.
func (d *Director) rootMember() *member {
	if d.instance == nil {
		return nil
	}
	return &d.instance.member
}

// startEntitiesToReset lists the start entities that are reset on entering the current level.
func (d *Director) startEntitiesToReset(cause c.LevelCause) []*startEntity {
	var list []*startEntity
	for _, entity := range d.start.entities {
		reset := d.inFirstLevel()
		if entity.carried {
			reset = cause == c.SaveLoaded
		}
		if reset {
			list = append(list, entity)
		}
	}
	return list
}

// revive respawns the start entities that have been removed, at the indexes that the state
// gives them. The state may be nil. It must run before the level is made, or the level would take those indexes.
//
// It returns the entities that the state itself removes. The caller spawns those after
// the level, since the state may have given their indexes to the level's entities.
func (d *Director) revive(entities []*startEntity, s *state) (later []*startEntity) {
	records := d.displacedInState(s)
	for _, entity := range entities {
		// One that was carried out of its level is another entity by now.
		adopted := entity.entry.HasComponent(origin)
		rec := records[&entity.member]
		if rec != nil && !adopted && (rec.Removed || rec.ID.Index() != entity.entry.Entity().Index()) {
			entity.entry.Remove()
		}
		entity.revived = adopted || !entity.entry.Valid()
	}
	for _, entity := range entities {
		switch rec := records[&entity.member]; {
		case !entity.revived:
		case rec == nil:
			entity.entry = spawnLike(d.world, entity.number)
		case rec.Removed:
			later = append(later, entity)
		default:
			entity.entry = spawnLike(d.world, rec.ID)
		}
	}
	return later
}

// displacedInState returns the records of those start entities that no longer have their first indexes.
func (d *Director) displacedInState(s *state) map[*member]*record {
	records := map[*member]*record{}
	if s == nil {
		return records
	}
	top, cache := d.topMembers(), siblingCache{}
	for _, rec := range s.Entities {
		if rec.Parent == ecs.Null && (rec.Removed || rec.Reindexed) {
			records[cache.under(top).find(rec.Keys)] = rec
		}
	}
	return records
}

// resetStart gives start entities their first components. When a save is loaded, one that
// has lived on keeps those that are not saved. It returns how it renamed references.
func (d *Director) resetStart(entities []*startEntity, cause c.LevelCause) fields.Rename {
	for _, entity := range entities {
		if entity.added != nil {
			_, _ = d.addUnder(entity.entry, entity.added.source) // its problems were reported at the start
		}
	}
	r := d.newRestoration(d.start.references)
	if d.inFirstLevel() { // or else what they refer to is not there
		r.findMembers()
	}
	rename := func(id ecs.Entity) ecs.Entity {
		if entity := d.start.byNumber[id]; entity != nil {
			return entity.entry.Entity()
		}
		return r.rename(id)
	}
	for _, entity := range entities {
		if cause == c.SaveLoaded && !entity.revived {
			entity.copy.resetSaved(entity.entry, rename)
		} else {
			entity.copy.resetAll(entity.entry, rename)
		}
		entity.takeBaseline()
	}
	return rename
}
