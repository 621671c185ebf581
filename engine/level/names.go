package level

import (
	"fmt"
	"slices"
	"strings"

	"github.com/warren/warren/internal/text"
)

// Scope is one copy of a file in a world: a top-level file, or one INCLUDE.
type Scope struct {
	Name   string
	Parent *Scope
}

// Names finds things by the names that level files use. Adding and removing
// take the same time however many there are. The zero value is empty.
type Names[T comparable] struct {
	// Compare, if set, orders the things that Find returns.
	Compare func(a, b T) int

	groups map[nameKey]map[*Scope]*nameGroup[T]
	places map[T]placeInGroup[T]
}

// nameKey is a name in lower case. Each group is listed twice: with the name
// of its scope, for "copy/name", and without.
type nameKey struct{ scope, name string }

// nameGroup holds the things that have one name in one scope.
type nameGroup[T comparable] struct {
	scope  *Scope
	name   string
	things []T
	sorted []T // a copy that Find has handed out, and so never changes; nil when out of date
}

type placeInGroup[T comparable] struct {
	group *nameGroup[T]
	index int
}

// keys returns what a group is listed under.
func (g *nameGroup[T]) keys() []nameKey {
	if g.scope == nil {
		return []nameKey{{name: g.name}}
	}
	return []nameKey{{name: g.name}, {strings.ToLower(g.scope.Name), g.name}}
}

// Add gives a name to a thing that has none, in a scope. Names ignore case.
func (n *Names[T]) Add(scope *Scope, name string, thing T) {
	if n.groups == nil {
		n.groups = map[nameKey]map[*Scope]*nameGroup[T]{}
		n.places = map[T]placeInGroup[T]{}
	}
	name = strings.ToLower(name)
	group := n.groups[nameKey{name: name}][scope]
	if group == nil {
		group = &nameGroup[T]{scope: scope, name: name}
		for _, key := range group.keys() {
			if n.groups[key] == nil {
				n.groups[key] = map[*Scope]*nameGroup[T]{}
			}
			n.groups[key][scope] = group
		}
	}
	n.places[thing] = placeInGroup[T]{group, len(group.things)}
	group.things = append(group.things, thing)
	group.sorted = nil
}

// Remove takes away a thing's name, if it has one.
func (n *Names[T]) Remove(thing T) {
	place, ok := n.places[thing]
	if !ok {
		return
	}
	group := place.group
	last := len(group.things) - 1
	group.things[place.index] = group.things[last]
	n.places[group.things[last]] = place
	group.things = slices.Delete(group.things, last, last+1)
	group.sorted = nil
	delete(n.places, thing)
	if len(group.things) > 0 {
		return
	}
	for _, key := range group.keys() {
		delete(n.groups[key], group.scope)
		if len(n.groups[key]) == 0 {
			delete(n.groups, key)
		}
	}
}

// Find returns the things of that name in the same scope or, if there are
// none, in the one other scope that has any. "copy/name" picks a scope by its
// name. Copies that are included directly by the scope from are preferred to others.
func (n *Names[T]) Find(from *Scope, name string) ([]T, error) {
	lower := strings.ToLower(name)
	if group := n.groups[nameKey{name: lower}][from]; group != nil {
		return n.sorted(group), nil
	}
	parts := strings.Split(lower, "/")
	last := len(parts) - 1
	key := nameKey{name: parts[last]}
	if last > 0 {
		key.scope = parts[last-1]
	}
	var found, within []*nameGroup[T]
	for scope, group := range n.groups[key] {
		above, ok := scope.endsWith(parts[:last])
		if !ok {
			continue
		}
		found = append(found, group)
		if above == from {
			within = append(within, group)
		}
	}
	if within != nil {
		found = within
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("nothing is named %s", text.Quote(name))
	case 1:
		return n.sorted(found[0]), nil
	default:
		return nil, fmt.Errorf("the name %s is ambiguous: it is in more than one copy. "+
			"Give each INCLUDE its own name= and write copy/%s", text.Quote(name), parts[last])
	}
}

func (n *Names[T]) sorted(group *nameGroup[T]) []T {
	if group.sorted == nil {
		group.sorted = slices.Clone(group.things)
		if n.Compare != nil {
			slices.SortFunc(group.sorted, n.Compare)
		}
	}
	return group.sorted
}

// endsWith reports whether the scope's innermost names are these, and returns the scope around them.
func (s *Scope) endsWith(names []string) (above *Scope, ok bool) {
	for _, name := range slices.Backward(names) {
		if s == nil || !strings.EqualFold(s.Name, name) {
			return nil, false
		}
		s = s.Parent
	}
	return s, true
}
