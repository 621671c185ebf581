package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warren/warren/internal/text"
)

// schedule sorts the systems into their stages, in the order that they run.
func (a *App) schedule() error {
	names, err := a.uniqueNames()
	if err != nil {
		return err
	}
	needs, err := a.constraints(names)
	if err != nil {
		return err
	}
	order, err := ordered(needs, func(i int) string { return a.systems[i].String() })
	if err != nil {
		return fmt.Errorf("systems must each run after the next: %w", err)
	}
	if err := a.applyEdits(names); err != nil {
		return err
	}
	for _, i := range order {
		s := a.systems[i]
		s.Name = names[i]
		if s.Run != nil && !s.plugin.omitted {
			a.stages[s.Stage] = append(a.stages[s.Stage], s)
		}
	}
	return nil
}

// uniqueNames checks the systems, and returns what each is called in the app as a whole.
func (a *App) uniqueNames() ([]string, error) {
	var names []string
	for _, s := range a.systems {
		lacksRun := s.Run == nil && !s.plugin.omitted
		if s.Name == "" || lacksRun || s.Stage < 0 || s.Stage >= stageCount {
			return nil, fmt.Errorf("%v needs a name, a stage and a Run function", s)
		}
		name := s.Name
		if slices.ContainsFunc(a.systems, s.isShadowedBy) {
			name = s.plugin.qualify(name)
		}
		if i := slices.Index(names, name); i >= 0 {
			return nil, fmt.Errorf("%v has the name of %v", s, a.systems[i])
		}
		names = append(names, name)
	}
	return names, nil
}

// isShadowedBy reports whether two plugins of one name gave their systems one
// name too, as is likely, and this one belongs to a later plugin.
func (s *system) isShadowedBy(other *system) bool {
	return s.Name == other.Name && s.plugin.name == other.plugin.name && s.plugin.index > other.plugin.index
}

func (p *plugin) qualify(system string) string { return p.fullName + ":" + system }

// constraints lists, for each system, those of its stage that must run earlier.
func (a *App) constraints(names []string) ([][]int, error) {
	needs := make([][]int, len(names))
	for i, s := range a.systems {
		for _, name := range slices.Concat(s.After, s.Before) {
			if a.lookUp(names, i, name) < 0 {
				return nil, fmt.Errorf("%v is ordered around system %s, which is missing%s",
					s, name, text.Suggest(name, names))
			}
		}
		for _, name := range slices.Concat(s.After, s.AfterIfPresent) {
			if err := a.constrain(needs, a.lookUp(names, i, name), i); err != nil {
				return nil, err
			}
		}
		for _, name := range slices.Concat(s.Before, s.BeforeIfPresent) {
			if err := a.constrain(needs, i, a.lookUp(names, i, name)); err != nil {
				return nil, err
			}
		}
	}
	return needs, nil
}

// lookUp returns the index of the system that another one means by a name, or
// -1. It prefers a system of the same plugin.
func (a *App) lookUp(names []string, from int, name string) int {
	if i := slices.Index(names, a.systems[from].plugin.qualify(name)); i >= 0 && i != from {
		return i
	}
	return slices.Index(names, name)
}

// constrain notes that one system runs before another, unless either index is -1.
func (a *App) constrain(needs [][]int, first, second int) error {
	if first < 0 || second < 0 {
		return nil
	}
	early, late := a.systems[first], a.systems[second]
	if early.Stage > late.Stage {
		return fmt.Errorf("%v cannot run before %v, whose stage is earlier", early, late)
	}
	if early.Stage == late.Stage {
		needs[second] = append(needs[second], first)
	}
	return nil
}

func (a *App) applyEdits(names []string) error {
	for i, e := range a.edits {
		at := slices.Index(names, e.name)
		if at < 0 {
			return fmt.Errorf("plugin %v changes system %s, which is missing%s",
				e.plugin, e.name, text.Suggest(e.name, names))
		}
		for _, earlier := range a.edits[:i] {
			if earlier.name == e.name && (earlier.run != nil || e.run != nil) {
				return fmt.Errorf("plugins %v and %v both change system %s", earlier.plugin, e.plugin, e.name)
			}
		}
		if s := a.systems[at]; !s.plugin.omitted {
			s.Run = e.run
			s.plugin = e.plugin
		}
	}
	return nil
}

// ordered returns the indices of needs, each after those that it lists and
// otherwise as they come. A cycle is an error that names its members.
func ordered(needs [][]int, name func(int) string) (order []int, err error) {
	done := make([]bool, len(needs))
	var visit func(i int, path []int) error
	visit = func(i int, path []int) error {
		if at := slices.Index(path, i); at >= 0 {
			var cycle strings.Builder
			for _, member := range path[at:] {
				cycle.WriteString(name(member) + " > ")
			}
			return errors.New(cycle.String() + name(i))
		}
		if done[i] {
			return nil
		}
		for _, earlier := range slices.Sorted(slices.Values(needs[i])) {
			if err := visit(earlier, append(path, i)); err != nil {
				return err
			}
		}
		done[i] = true
		order = append(order, i)
		return nil
	}
	for i := 0; i < len(needs) && err == nil; i++ {
		err = visit(i, nil)
	}
	return order, err
}
