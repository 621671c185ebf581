package engine

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
)

// Plugin adds something to an App. Its fields are its settings; state belongs
// in the world or in what Build makes, so that one value can serve many apps.
//
// A plugin may also have these methods:
//
//	Name() string        // see NameOf
//	Requires() []string  // the plugins that must be there, and be built first
type Plugin interface {
	Build(*App) error
}

// NameOf returns what a plugin is called: the result of its Name method, or
// else its package's name if its type is Plugin, or else its type's name.
func NameOf(p Plugin) string {
	if named, ok := p.(interface{ Name() string }); ok {
		return named.Name()
	}
	return strings.TrimSuffix(strings.TrimPrefix(reflect.TypeOf(p).String(), "*"), ".Plugin")
}

// Func makes a plugin of a function.
func Func(name string, build func(*App) error) Plugin { return funcPlugin{name, build} }

type funcPlugin struct {
	name  string
	build func(*App) error
}

func (f funcPlugin) Name() string       { return f.name }
func (f funcPlugin) Build(a *App) error { return f.build(a) }

// Has reports whether the app has a plugin of that name, built yet or not.
func (a *App) Has(plugin string) bool { return slices.Contains(a.plugins, plugin) }

func (a *App) build(plugins []Plugin) error {
	for _, p := range plugins {
		if a.Has(NameOf(p)) {
			return fmt.Errorf("plugin %s is added twice", NameOf(p))
		}
		a.plugins = append(a.plugins, NameOf(p))
	}
	needs := make([][]int, len(plugins))
	for i, p := range plugins {
		needy, ok := p.(interface{ Requires() []string })
		if !ok {
			continue
		}
		for _, name := range needy.Requires() {
			if !a.Has(name) {
				return fmt.Errorf("plugin %s requires plugin %s, which is missing", a.plugins[i], name)
			}
			needs[i] = append(needs[i], slices.Index(a.plugins, name))
		}
	}
	order, err := ordered(needs, func(i int) string { return a.plugins[i] })
	if err != nil {
		return fmt.Errorf("plugins require each other: %w", err)
	}
	for _, i := range order {
		a.building = a.plugins[i]
		if err := a.buildOne(plugins[i]); err != nil {
			return err
		}
	}
	a.building = ""
	return nil
}

func (a *App) buildOne(p Plugin) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("plugin %s panicked: %v\n%s", a.building, cause, debug.Stack())
		}
	}()
	if err := p.Build(a); err != nil {
		return fmt.Errorf("%s: %w", a.building, err)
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
		done[i], order = true, append(order, i)
		return nil
	}
	for i := 0; i < len(needs) && err == nil; i++ {
		err = visit(i, nil)
	}
	return order, err
}
