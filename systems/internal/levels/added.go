package levels

import (
	"maps"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// Add adds a level's entities to the current level, under a new root. After an error nothing is added.
//
// While the events of a restored level are being sent, a level that was restored
// with it is returned in place of a second copy. So a plugin may add its levels
// every time that one is entered, and must if the game cannot find their files.
func (d *Director) Add(source *level.Level, onDisk bool) (*ecs.Entry, error) {
	if root := d.claimRestored(source, onDisk); root != nil {
		return root, nil
	}
	owner := collectors.Get(d.world).owner
	var root *ecs.Entry
	collect(d.world, nil, func() { root = d.world.Spawn() })
	added, problems := d.addUnder(root, source, onDisk)
	if err := problems.Err(); err != nil {
		added.remove()
		return nil, err
	}
	if owner != nil { // it is being added while a level is made, and so is a part of that level
		delete(d.added, root.Entity())
		added.describe = nil
		owner.children = append(owner.children, &added.member)
	}
	c.Level.Get(d.world).Problems = problems
	return root, nil
}

func (d *Director) addUnder(root *ecs.Entry, source *level.Level, onDisk bool) (*instance, text.Problems) {
	added, problems := spawnInstance(root, source)
	added.onDisk = onDisk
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

// addedFiles returns the paths by which a save knows an added level.
func (d *Director) addedFiles(source *level.Level, onDisk bool) []string {
	if onDisk && !d.paths.onDisk {
		return filesOf(source)
	}
	return d.paths.relativeAll(filesOf(source))
}

// addLevels adds again the levels that had been added, as far as their files can be had.
func (r *restoration) addLevels() {
	for _, rec := range r.state.Entities {
		if rec.Added == nil {
			continue
		}
		r.unclaimed = append(r.unclaimed, rec)
		if source := r.sourceOf(rec.Added); source != nil {
			r.addLevel(rec, source)
		}
	}
}

func (r *restoration) addLevel(rec *record, source *level.Level) {
	root := r.world.Entry(r.entities[rec.ID])
	withIndexes(r.world, rec.Added.Indexes, func() {
		added, problems := r.addUnder(root, source, rec.Added.OnDisk)
		if problems.Err() != nil {
			added.removeContents()
			delete(r.added, root.Entity())
		}
	})
}

// sourceOf returns an added level from memory or else from its files, or nil.
func (r *restoration) sourceOf(added *addedLevel) *level.Level {
	if added.source != nil {
		return added.source
	}
	for _, known := range r.knownSources {
		if slices.Equal(known.Files, added.Files) {
			return known.source
		}
	}
	fsys, files := r.fsys, r.paths.resolveAll(added.Files)
	if added.OnDisk && !r.paths.onDisk {
		fsys, files = nil, added.Files
	}
	source, err := level.Load(fsys, files...)
	if err != nil {
		return nil // a plugin may yet bring it
	}
	r.knownSources = append(r.knownSources, addedLevel{Files: added.Files, source: source})
	return source
}

// claimRestored returns the root of a restored level that has these files and has not been asked for yet, or nil.
func (d *Director) claimRestored(source *level.Level, onDisk bool) *ecs.Entry {
	r := d.restoring
	if r == nil {
		return nil
	}
	files := d.addedFiles(source, onDisk)
	i := slices.IndexFunc(r.unclaimed, func(rec *record) bool {
		return slices.Equal(rec.Added.Files, files) && d.world.Valid(r.entities[rec.ID])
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
	}
	return d.world.Entry(r.entities[rec.ID])
}

// dropMissingLevels gives up on the added levels whose files nobody had.
func (r *restoration) dropMissingLevels() {
	for _, rec := range r.unclaimed {
		root := r.world.Entry(r.entities[rec.ID])
		if root.Valid() && r.added[root.Entity()] == nil {
			r.failf("the added level %v cannot be loaded", rec.Added.Files)
			root.Remove()
		}
	}
	r.unclaimed = nil
}
