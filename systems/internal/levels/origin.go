package levels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
)

// origin is on an entity that has been carried out of the level that made it, such as a
// key in the player's hand. A save holds only its registered components, so its
// mesh and the rest are fetched from that level again.
var origin = ecs.NewComponentType[originData]()

type originData struct {
	Maker maker
	// levelFiles names its level, unless it was made at startup.
	levelFiles
	// Path has the keys of each member on the way to it, from below the level's root or from among the start entities.
	Path [][]string
}

// maker says what made an entity.
type maker string

const (
	madeByFiles      maker = "files"
	madeOnLoading    maker = "LevelLoaded" // which only entering the level would make again
	madeInFirstLevel maker = "startup"
	madeToBeCarried  maker = "startup, carried"
)

func (o originData) key() string { return fmt.Sprintf("%q %q", o.Files, o.Path) }

func (d *Director) setOrigin(e *ecs.Entry, from originData) {
	d.originals[from.key()] = copyEntity(e, fields.Same)
	origin.SetValue(e, from)
}

// originOf says where a member of the level that is being left came from.
func (k *capture) originOf(node *memberNode) originData {
	if entity := k.start.byMember[node.member]; entity != nil {
		return k.startOrigin(entity)
	}
	from := originData{Maker: madeByFiles}
	for step := node; step != nil; step = k.members[step.parent.entry.Entity()] {
		if step.member == k.rootMember() {
			from.levelFiles = k.nameFiles(k.current.source)
			break
		}
		from.Path = slices.Insert(from.Path, 0, k.siblingsOf(step).identify(step.member))
		if step.madeOnLoading {
			from.Maker = madeOnLoading
		}
		if added := k.added[step.parent.entry.Entity()]; added != nil {
			from.levelFiles = k.nameFiles(added.source)
			break
		}
	}
	return from
}

func (d *Director) startOrigin(entity *startEntity) originData {
	from := originData{Maker: madeInFirstLevel, Path: [][]string{d.start.siblings().identify(&entity.member)}}
	if entity.carried {
		from.Maker = madeToBeCarried
	}
	return from
}

// isFromCurrentLevel reports whether making the current level afresh makes an entity again.
func (d *Director) isFromCurrentLevel(from originData) bool {
	if from.Files == nil {
		return from.Maker == madeInFirstLevel && d.inFirstLevel()
	}
	return d.current.source != nil && from.equal(d.nameFiles(d.current.source))
}

var errNoOriginal = errors.New("its level no longer has it")

// completeFromOrigins gives each restored entity that has an origin its unsaved parts, such as its mesh.
func (r *restoration) completeFromOrigins() {
	var entities []*ecs.Entry
	for _, rec := range r.state.Entities {
		if e := r.world.Entry(r.entities[rec.ID]); e.HasComponent(origin) && r.state.unsaved[rec.ID] == nil {
			entities = append(entities, e)
		}
	}
	fetched := map[string]error{} // by the level's files, each of which is made only once
	for _, e := range entities {
		from := origin.GetValue(e)
		if r.originals[from.key()] == nil && from.Maker != madeOnLoading {
			level := fmt.Sprintf("%q", from.Files)
			if fetched[level] == nil {
				fetched[level] = cmp.Or(r.fetchOriginals(from.levelFiles, entities), errNoOriginal)
			}
			if r.originals[from.key()] == nil {
				r.failf("%s, which was carried out of %v, has only its saved components: %v",
					c.Describe(e), from.Files, fetched[level])
			}
		}
		if original := r.originals[from.key()]; original != nil {
			original.completeUnsaved(e)
		}
	}
}

// fetchOriginals fills in r.originals for the entities that came from one level, by making that
// level on trial and copying them. With no files, it takes the copies of the start entities.
func (r *restoration) fetchOriginals(files levelFiles, entities []*ecs.Entry) error {
	origins := slices.DeleteFunc(mapped(entities, origin.GetValue), func(from originData) bool {
		return !from.equal(files) || r.originals[from.key()] != nil
	})
	if files.Files == nil {
		for _, from := range origins {
			if len(from.Path) != 1 {
				continue
			}
			if entity := r.start.byMember[r.start.siblings().find(from.Path[0])]; entity != nil {
				r.originals[from.key()] = entity.copy
			}
		}
		return nil
	}
	source, err := r.sourceOf(&addedLevel{levelFiles: files})
	if err != nil {
		return err
	}
	// Errors in the level's other entities do not matter here.
	_ = r.withTrial(source, func(trial *instance) {
		trial.walk((*member).takeBaseline) // which describes what classes make
		cache := siblingCache{}
		for _, from := range origins {
			if m := cache.descend(&trial.member, from.Path); m != nil && m.entry.Valid() {
				r.originals[from.key()] = copyEntity(m.entry, fields.Same)
			}
		}
	})
	return nil
}
