package level

import (
	"fmt"
	"strings"

	"github.com/warren/warren/engine/text"
)

// Scope is one copy of a file in a world: a top-level file, or one INCLUDE.
type Scope struct {
	Name   string
	Parent *Scope
}

// Names finds things by the names that level files use. The zero value is empty.
type Names[T comparable] struct {
	all   map[string][]named[T]
	local map[named[string]][]T
}

type named[T comparable] struct {
	scope *Scope
	thing T
}

// Add gives a thing a name, in a scope. Names ignore case.
func (n *Names[T]) Add(in *Scope, name string, thing T) {
	if n.all == nil {
		n.all, n.local = map[string][]named[T]{}, map[named[string]][]T{}
	}
	name = strings.ToLower(name)
	n.all[name] = append(n.all[name], named[T]{in, thing})
	n.local[named[string]{in, name}] = append(n.local[named[string]{in, name}], thing)
}

// Find returns the things of that name in the same scope or, if there are
// none, in the one other scope that has any. "copy/name" picks a scope by its
// name, and the copies that lie within from come before the others.
func (n *Names[T]) Find(from *Scope, name string) ([]T, error) {
	lower := strings.ToLower(name)
	if things := n.local[named[string]{from, lower}]; things != nil {
		return things, nil
	}
	parts := strings.Split(lower, "/")
	last := len(parts) - 1
	var found, within []named[T]
	for _, candidate := range n.all[parts[last]] {
		if above, ok := candidate.scope.endsWith(parts[:last]); ok {
			if found = append(found, candidate); above == from {
				within = append(within, candidate)
			}
		}
	}
	if within != nil {
		found = within
	}
	if found == nil {
		return nil, fmt.Errorf("nothing is named %s", text.Quote(name))
	}
	things := make([]T, len(found))
	for i, f := range found {
		if things[i] = f.thing; f.scope != found[0].scope {
			return nil, fmt.Errorf("the name %s is ambiguous: it is in more than one copy. Give each INCLUDE its own name= and write copy/%s",
				text.Quote(name), parts[last])
		}
	}
	return things, nil
}

// endsWith reports whether the scope's innermost names are these, and returns the scope around them.
func (s *Scope) endsWith(names []string) (above *Scope, ok bool) {
	for i := len(names) - 1; i >= 0; i-- {
		if s == nil || !strings.EqualFold(s.Name, names[i]) {
			return nil, false
		}
		s = s.Parent
	}
	return s, true
}
