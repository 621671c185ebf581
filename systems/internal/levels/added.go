package levels

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// Add adds a level's entities to the current level, under a new root. After an error nothing is added.
//
// While the events of a restored level are being sent, a level that was restored
// with it is returned in place of a second copy. So a plugin may add its levels
// on every LevelEntered. It must do so if their files are neither the game's own nor on disk.
func (d *Director) Add(source *level.Level) (*ecs.Entry, error) {
	if root := d.claimRestored(source); root != nil {
		return root, nil
	}
	owner := collectors.Get(d.world).owner
	var root *ecs.Entry
	collect(d.world, nil, func() { root = d.world.Spawn() })
	added, problems := d.addUnder(root, source)
	if err := problems.Err(); err != nil {
		added.remove()
		return nil, err
	}
	if owner != nil { // it is being added while a level is made, and so is a part of that level
		delete(d.added, root.Entity())
		added.describe = nil // as for anything else that code makes
		owner.children = append(owner.children, &added.member)
	}
	c.Level.Get(d.world).Problems = problems
	return root, nil
}

func (d *Director) addUnder(root *ecs.Entry, source *level.Level) (*instance, text.Problems) {
	added, problems := spawnInstance(root, source, true)
	added.hoistAnimator()
	added.walk((*member).takeBaseline)
	d.added[root.Entity()] = added
	return added, problems
}

// addedLevels lists the added levels in order of their roots.
func (d *Director) addedLevels() []*instance {
	return slices.SortedFunc(maps.Values(d.added), func(a, b *instance) int {
		return compareEntities(a.entry.Entity(), b.entry.Entity())
	})
}

// nameFiles returns the names by which a save knows an added level.
func (d *Director) nameFiles(source *level.Level) levelFiles {
	switch {
	case sameFileSystem(source.FS, cmp.Or(d.fsys, text.Disk)):
		return levelFiles{d.paths.relativeAll(filesOf(source)), withGame}
	case sameFileSystem(source.FS, text.Disk):
		return levelFiles{filesOf(source), onDisk}
	default:
		return levelFiles{filesOf(source), elsewhere}
	}
}

// sameFileSystem is == for file systems, some of which are maps and would make that panic.
func sameFileSystem(a, b fs.FS) bool {
	first, second := reflect.ValueOf(a), reflect.ValueOf(b)
	if first.Kind() == reflect.Map && second.Kind() == reflect.Map {
		return first.Pointer() == second.Pointer()
	}
	return first.Comparable() && second.Comparable() && a == b
}

// addLevels adds again the levels that had been added, as far as their files can be had.
func (r *restoration) addLevels() {
	for _, rec := range r.state.Entities {
		if rec.Added == nil {
			continue
		}
		r.unclaimed = append(r.unclaimed, rec)
		source, err := r.sourceOf(rec.Added)
		if err != nil {
			r.loadErrors[rec] = err // a plugin may still supply it, by calling Add
			continue
		}
		r.addLevel(rec, source)
	}
}

func (r *restoration) addLevel(rec *record, source *level.Level) {
	root := r.world.Entry(r.entities[rec.ID])
	withIndexes(r.world, rec.Added.Indexes, func() {
		added, problems := r.addUnder(root, source)
		if problems.Err() != nil {
			r.loadErrors[rec] = problems
			added.removeContents()
			delete(r.added, root.Entity())
		}
	})
}

// sourceOf returns an added level from memory, or else from its files.
func (r *restoration) sourceOf(added *addedLevel) (source *level.Level, err error) {
	if added.source != nil {
		return added.source, nil
	}
	if known := r.takeKnownSource(added.levelFiles); known != nil {
		return known, nil
	}
	switch added.Where {
	case withGame:
		source, err = r.Read(r.fsys, r.paths.resolveAll(added.Files)...)
	case onDisk:
		source, err = r.Read(text.Disk, added.Files...)
	default:
		err = errors.New("its files are neither the game's own nor on disk, and no plugin has loaded them")
	}
	if err != nil {
		return nil, err
	}
	r.knownSources = append(r.knownSources, knownSource{added.levelFiles, source})
	return source, nil
}

// knownSource is an added level that is in memory.
type knownSource struct {
	files  levelFiles
	source *level.Level
}

// addedSources lists the added levels that are in the world now.
func (d *Director) addedSources() []knownSource {
	return mapped(d.addedLevels(), func(added *instance) knownSource {
		return knownSource{d.nameFiles(added.source), added.source}
	})
}

// takeKnownSource returns a level of these files from memory, or nil. Files of one
// name may have come from different file systems, so levels of the same name are returned in rotation.
func (r *restoration) takeKnownSource(files levelFiles) *level.Level {
	i := slices.IndexFunc(r.knownSources, func(known knownSource) bool { return known.files.equal(files) })
	if i < 0 {
		return nil
	}
	known := r.knownSources[i]
	r.knownSources = append(slices.Delete(r.knownSources, i, i+1), known)
	return known.source
}

// claimRestored returns the root of a restored level that has these files and has not been asked for yet, or nil.
func (d *Director) claimRestored(source *level.Level) *ecs.Entry {
	r := d.restoring
	if r == nil {
		return nil
	}
	files := d.nameFiles(source)
	i := slices.IndexFunc(r.unclaimed, func(rec *record) bool {
		return rec.Added.equal(files) && d.world.Valid(r.entities[rec.ID])
	})
	if i < 0 {
		return nil
	}
	rec := r.unclaimed[i]
	r.unclaimed = slices.Delete(r.unclaimed, i, i+1)
	if d.added[r.entities[rec.ID]] == nil {
		r.addLevel(rec, source)
		r.findMembers()
		r.applyRecords()
		retries := r.retries
		r.retries = nil
		for _, decode := range retries {
			r.decodeOrRetry(decode)
		}
	}
	return d.world.Entry(r.entities[rec.ID])
}

// dropMissingLevels gives up on the added levels that could not be read, and that no plugin supplied.
func (r *restoration) dropMissingLevels() {
	for _, rec := range r.unclaimed {
		root := r.world.Entry(r.entities[rec.ID])
		if root.Valid() && r.added[root.Entity()] == nil {
			r.failf("the added level %v cannot be loaded: %v", rec.Added.Files, r.loadErrors[rec])
			root.Remove()
		}
	}
	r.unclaimed = nil
}
