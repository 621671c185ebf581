package levels

import (
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// instance is the entities that have been made from a level's files.
type instance struct {
	// member is the root entity. Its children are the files, then whatever
	// subscribers to LevelLoaded made.
	member
	source *level.Level
	files  []*fileCopy

	isAdded       bool // to another level, by Director.Add
	hasDefaultSun bool
}

// spawnInstance makes a level's entities under a root, even if there is an error among the problems.
func spawnInstance(root *ecs.Entry, source *level.Level, isAdded bool) (*instance, text.Problems) {
	root.AddComponent(c.Transform)
	in := &instance{entry: root, describe: describeLevel, source: source, isAdded: isAdded}
	s := &spawner{world: root.World, level: source}
	collect(root.World, nil, func() {
		for _, f := range source.Roots {
			spawned := s.spawnFile(in.placementOf(source, f), func() description { return describeFile(f) }, nil)
			in.files = append(in.files, spawned)
			in.children = append(in.children, &spawned.member)
		}
	})
	problems := s.runClasses()
	in.setEnvironment()
	linkPortals(&in.member)
	return in, problems
}

func (in *instance) placementOf(source *level.Level, f *level.File) placement {
	return placement{f, &level.Scope{Name: f.Name()}, in.entry, source.RootMatrix(f)}
}

// removeContents removes everything but the root.
func (in *instance) removeContents() {
	for _, child := range in.children {
		child.remove()
	}
}

// replacement is a copy of a file that is to give way to a new one. Either may be nil.
type replacement struct{ old, fresh *fileCopy }

// reload changes the entities into those of a later version of the level. It
// makes anew only the copies of files that differ. After an error nothing has changed.
func (in *instance) reload(source *level.Level) text.Problems {
	s := &spawner{world: in.entry.World, level: source}
	files, replacements := in.compare(s)

	var outgoing []*ecs.Entry
	for _, r := range replacements {
		if r.old != nil {
			r.old.walk(func(m *member) { outgoing = append(outgoing, m.entry) })
		}
	}
	showNames := hideNames(outgoing)
	problems := s.runClasses()
	showNames()
	if problems.Err() != nil {
		for _, r := range replacements {
			if r.fresh != nil {
				r.fresh.remove()
			}
		}
		return problems
	}

	madeByCode := in.children[len(in.files):]
	in.source, in.files, in.children = source, files, nil
	for _, f := range files {
		in.children = append(in.children, &f.member)
	}
	in.children = append(in.children, madeByCode...)
	var kept []keptAnimator
	for _, r := range replacements {
		kept = keepAnimators(kept, r.old, r.fresh)
	}
	in.replace(replacements)
	for _, animator := range kept { // after the baselines have been taken, since a save must hold this
		problems = append(problems, animator.resume()...)
	}
	return problems
}

// compare makes fresh copies of the files that have changed, and returns the top-level copies of the new version.
func (in *instance) compare(s *spawner) (files []*fileCopy, replacements []replacement) {
	standing := map[string]*fileCopy{}
	for _, f := range in.files {
		standing[f.file.Path] = f
	}
	for _, f := range s.level.Roots {
		old := standing[f.Path]
		delete(standing, f.Path)
		if old == nil {
			fresh := s.spawnFile(in.placementOf(s.level, f), func() description { return describeFile(f) }, nil)
			files = append(files, fresh)
			replacements = append(replacements, replacement{fresh: fresh})
			continue
		}
		files = append(files, old)
		replacements = s.compareCopy(replacements, old, f)
	}
	for _, f := range in.files {
		if standing[f.file.Path] == f {
			replacements = append(replacements, replacement{old: f})
		}
	}
	return files, replacements
}

// compareCopy adds a replacement for a copy whose file has changed, or else for those within it.
func (s *spawner) compareCopy(replacements []replacement, old *fileCopy, file *level.File) []replacement {
	if old.file != file {
		at := old.placement
		at.file = file
		fresh := s.spawnFile(at, old.describe, old)
		playOnInclude(fresh, old.play)
		return append(replacements, replacement{old, fresh})
	}
	next := 0
	for _, sector := range file.Sectors {
		for i := range sector.Includes {
			replacements = s.compareCopy(replacements, old.includes[next], s.level.Included(&sector.Includes[i]))
			next++
		}
	}
	return replacements
}

func (in *instance) replace(replacements []replacement) {
	for _, r := range replacements {
		if r.old != nil {
			r.old.remove()
		}
		if r.old != nil && r.fresh != nil {
			*r.old = *r.fresh // whatever listed the old copy now lists the fresh one
		}
	}
	linkPortals(&in.member)
	for _, r := range replacements {
		if r.fresh != nil {
			r.fresh.walk((*member).takeBaseline)
		}
	}

	if in.entry.Valid() {
		in.reloadEnvironment()
	}
}

// reloadEnvironment gives the root the level's ambient light, sky and fog. They
// go into its baseline too, since they are no change that a save should hold.
func (in *instance) reloadEnvironment() {
	in.setEnvironment()
	before := in.baseline
	in.takeBaseline()
	saved := []int{c.Ambient.ID(), c.AmbientSlope.ID(), c.Bounce.ID(), c.Fog.ID(), c.ToneMap.ID(), c.Light.ID()}
	isEnvironment := func(v componentValue) bool { return slices.Contains(saved, v.component.ID()) }
	environment := slices.DeleteFunc(in.baseline, func(v componentValue) bool { return !isEnvironment(v) })
	in.baseline = append(slices.DeleteFunc(before, isEnvironment), environment...)
}

// hideNames takes away some entities' names until show is called. Classes that
// look a name up then find what is coming, and not what it is to replace.
func hideNames(entities []*ecs.Entry) (show func()) {
	var hidden []*ecs.Entry
	var names []c.NameData
	for _, e := range entities {
		if e.HasComponent(c.Name) {
			hidden = append(hidden, e)
			names = append(names, c.Name.GetValue(e))
			e.RemoveComponent(c.Name)
		}
	}
	return func() {
		for i, e := range hidden {
			if e.Valid() {
				c.Name.SetValue(e, names[i])
			}
		}
	}
}
