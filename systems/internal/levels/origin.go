package levels

import (
	"fmt"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/fields"
)

// origin is on an entity that was carried out of the level that made it, such
// as a key in the player's hand. A save holds only its registered components,
// so its mesh and the rest are fetched from that level again.
var origin = ecs.NewComponentType[originData]()

type originData struct {
	// Files and OnDisk name its level, as they do an added one. An entity that was made at startup has no Files.
	Files  []string
	OnDisk bool
	// Path has the keys of each member on the way to it, from below the level's root or from among the start entities.
	Path [][]string
}

func (o originData) key() string { return fmt.Sprintf("%q %q", o.Files, o.Path) }

// adopt notes where a member came from, as it is carried out of its level.
func (k *capture) adopt(node *memberNode) {
	var from originData
	for step := node; step != nil; step = k.members[step.parent.entry.Entity()] {
		if step.member == k.rootMember() {
			from.Files = k.paths.relativeAll(filesOf(k.current.source))
			break
		}
		from.Path = slices.Insert(from.Path, 0, k.siblingsOf(step).identify(step.member))
		if step.parent.entry == nil {
			break // it was made at startup
		}
		if added := k.added[step.parent.entry.Entity()]; added != nil {
			from.Files, from.OnDisk = k.addedFiles(added.source, added.onDisk), added.onDisk
			break
		}
	}
	k.originals[from.key()] = copyEntity(node.entry, fields.Same)
	origin.SetValue(node.entry, from)
}

func (d *Director) rootMember() *member {
	if d.instance == nil {
		return nil
	}
	return &d.instance.member
}

// completeAdopted gives restored entities that have an origin what no save holds of them.
func (r *restoration) completeAdopted() {
	for _, rec := range r.state.Entities {
		e := r.world.Entry(r.entities[rec.ID])
		if !e.HasComponent(origin) || r.state.unsaved[rec.ID] != nil {
			continue
		}
		from := origin.GetValue(e)
		if r.originals[from.key()] == nil {
			r.originals[from.key()] = r.fetchOriginal(from)
		}
		if original := r.originals[from.key()]; original != nil {
			original.completeUnsaved(e)
		} else {
			r.failf("%s, which was carried out of %v, is no longer there", c.Describe(e), from.Files)
		}
	}
}

// fetchOriginal returns a copy of an entity as its level makes it, or nil.
func (r *restoration) fetchOriginal(from originData) (original *entityCopy) {
	if from.Files == nil {
		starts := &member{}
		for _, entity := range r.start.entities {
			if !entity.carried {
				starts.children = append(starts.children, &entity.member)
			}
		}
		if entity := r.start.byMember[starts.descend(from.Path)]; entity != nil {
			return entity.copy
		}
		return nil
	}
	source := r.sourceOf(&addedLevel{Files: from.Files, OnDisk: from.OnDisk})
	if source == nil {
		return nil
	}
	r.withTrial(source, func(trial *instance) {
		trial.walk((*member).takeBaseline) // which describes what classes make
		if m := trial.descend(from.Path); m != nil && m.entry.Valid() {
			original = copyEntity(m.entry, fields.Same)
		}
	})
	return original
}

// descend returns the member at the end of a path of keys, or nil.
func (m *member) descend(path [][]string) *member {
	for _, keys := range path {
		m = newSiblings(m.children).find(keys)
		if m == nil {
			return nil
		}
	}
	return m
}
