package scene

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// stage is a level's entities, which can be changed into those of a later version of it.
type stage struct {
	root  *ecs.Entry
	files []*instance
}

func newStage(w ecs.World, l *level.Level) (*stage, error) {
	s := &stage{root: w.Spawn(c.Transform)}
	if len(l.Roots) > 0 {
		c.Identified.SetValue(s.root, derive(0, l.Roots[0].Name(), 0))
	}
	if err := s.show(l).Err(); err != nil {
		s.root.Remove()
		return nil, err
	}
	return s, nil
}

func (s *stage) clear() {
	for _, in := range s.files {
		in.remove()
	}
	s.files = nil
}

// swap is a copy of a file that is to give way to a new one. Either may be nil.
type swap struct {
	place      **instance
	old, fresh *instance
}

// show makes anew the copies of files that are not those that stand, and
// leaves the rest as they are. If that ends in an error, it changes nothing.
func (s *stage) show(l *level.Level) text.Problems {
	w := s.root.World
	spawner, standing, names := newSpawner(w, l), map[string]*instance{}, map[string]int{}
	for _, in := range s.files {
		standing[in.file.Path] = in
	}
	var swaps []swap
	files := make([]*instance, len(l.Roots))
	for i, f := range l.Roots {
		names[f.Name()]++
		files[i] = standing[f.Path]
		delete(standing, f.Path)
		want := instance{file: f, scope: &level.Scope{Name: f.Name()}, key: derive(0, f.Name(), names[f.Name()]), parent: s.root, matrix: l.RootMatrix(f)}
		swaps = spawner.compare(swaps, &files[i], want)
	}
	for _, in := range s.files {
		if standing[in.file.Path] == in {
			swaps = append(swaps, swap{place: new(*instance), old: in})
		}
	}

	problems := spawner.finish()
	for _, change := range swaps {
		loser := change.fresh
		if problems.Err() == nil {
			loser, *change.place = change.old, change.fresh
		}
		if loser != nil {
			loser.remove()
		}
	}
	if problems.Err() == nil {
		s.files, c.Level.Get(w).Problems = files, problems
		setAir(s.root, l.Air)
		linkPortals(s.root)
	}
	return problems
}

func (s *spawner) compare(swaps []swap, place **instance, want instance) []swap {
	old := *place
	if old == nil || old.file != want.file {
		return append(swaps, swap{place, old, s.instance(&want, old)})
	}
	i := 0
	for _, sector := range old.file.Sectors {
		for k := range sector.Includes {
			child := old.includes[i]
			swaps = s.compare(swaps, &old.includes[i], instance{
				file: s.level.Included(&sector.Includes[k]), scope: child.scope, key: child.key, parent: child.parent, matrix: child.matrix,
			})
			i++
		}
	}
	return swaps
}
