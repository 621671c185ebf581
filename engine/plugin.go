package engine

import (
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
//	Name() string        // by default "package.Type", or "package" for a type called Plugin
//	Requires() []string  // the plugins that must be there, and be built first
//
// Plugins are told apart by their types, so several may have one name. In
// Requires, that name means the first of the others that was given. Any of them
// can also be called by its import path, followed by ".Type" unless the type is Plugin.
type Plugin interface {
	Build(*App) error
}

// nameOf returns what a plugin is called: the result of its Name method, or
// else its package's name if its type is Plugin, or else its type's name.
func nameOf(p Plugin) string {
	if named, ok := p.(interface{ Name() string }); ok {
		return named.Name()
	}
	return strings.TrimSuffix(strings.TrimPrefix(reflect.TypeOf(p).String(), "*"), ".Plugin")
}

// SamePlugin reports whether two values are one plugin, whatever their
// settings: they have the same type, or pointers to it, and the same name.
func SamePlugin(a, b Plugin) bool { return typeOf(a) == typeOf(b) && nameOf(a) == nameOf(b) }

func typeOf(p Plugin) reflect.Type {
	t := reflect.TypeOf(p)
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// fullNameOf is nameOf with the whole import path.
func fullNameOf(p Plugin) string {
	if f, ok := p.(funcPlugin); ok {
		return "Func(" + f.name + ")"
	}
	t := typeOf(p)
	return strings.TrimSuffix(t.PkgPath()+"."+t.Name(), ".Plugin")
}

// Func makes a plugin of a function.
func Func(name string, build func(*App) error) Plugin { return funcPlugin{name, build} }

type funcPlugin struct {
	name  string
	build func(*App) error
}

func (f funcPlugin) Name() string       { return f.name }
func (f funcPlugin) Build(a *App) error { return f.build(a) }

// Omit stands in for a plugin that an app does without, as a simulation does
// without drawing, and lists the systems that it would have added. Other plugins
// may require it, order systems around these, and replace or disable them. They
// never run, nor do their replacements, and Has reports false for the plugin.
func Omit(p Plugin, systems ...System) Plugin { return omittedPlugin{p, systems} }

type omittedPlugin struct {
	plugin  Plugin
	systems []System
}

func (o omittedPlugin) Name() string { return nameOf(o.plugin) }

func (o omittedPlugin) Build(a *App) error {
	a.Add(o.systems...)
	return nil
}

// plugin is a Plugin as an App knows it.
type plugin struct {
	Plugin
	index          int // in the order given
	name, fullName string
	omitted        bool
	shadowed       bool // an earlier plugin has the same name
}

// String returns the shortest name that means this plugin.
func (p *plugin) String() string {
	if p.shadowed {
		return p.fullName
	}
	return p.name
}

func (p *plugin) isCalled(name string) bool { return name == p.name || name == p.fullName }

// Has reports whether the app has a plugin of that name, built yet or not.
func (a *App) Has(name string) bool {
	return slices.ContainsFunc(a.plugins, func(p *plugin) bool { return p.isCalled(name) && !p.omitted })
}

func (a *App) build(plugins []Plugin) error {
	for _, p := range plugins {
		if err := a.register(p); err != nil {
			return err
		}
	}
	needs := make([][]int, len(plugins))
	for i, p := range a.plugins {
		required, err := a.requirements(p)
		if err != nil {
			return err
		}
		needs[i] = required
	}
	order, err := ordered(needs, func(i int) string { return a.plugins[i].String() })
	if err != nil {
		return fmt.Errorf("plugins require each other: %w", err)
	}
	for _, i := range order {
		if err := a.buildOne(a.plugins[i]); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) register(given Plugin) error {
	added := &plugin{Plugin: given, index: len(a.plugins), name: nameOf(given), fullName: fullNameOf(given)}
	if standIn, ok := given.(omittedPlugin); ok {
		added.omitted = true
		added.fullName = fullNameOf(standIn.plugin)
	}
	for _, earlier := range a.plugins {
		if SamePlugin(earlier.Plugin, given) {
			return fmt.Errorf("plugin %v is added twice", earlier)
		}
		if earlier.name == added.name {
			added.shadowed = true
		}
	}
	a.plugins = append(a.plugins, added)
	return nil
}

// requirements returns the indices of the plugins that one requires.
func (a *App) requirements(p *plugin) ([]int, error) {
	dependent, ok := p.Plugin.(interface{ Requires() []string })
	if !ok {
		return nil, nil
	}
	var indices []int
	for _, name := range dependent.Requires() {
		i := slices.IndexFunc(a.plugins, func(other *plugin) bool { return other != p && other.isCalled(name) })
		if i < 0 {
			return nil, fmt.Errorf("plugin %v requires plugin %s, which is missing", p, name)
		}
		indices = append(indices, i)
	}
	return indices, nil
}

func (a *App) buildOne(p *plugin) (err error) {
	a.building = p
	defer func() {
		a.building = nil
		if cause := recover(); cause != nil {
			err = fmt.Errorf("plugin %v panicked: %v\n%s", p, cause, debug.Stack())
		}
	}()
	if err := p.Build(a); err != nil {
		return withSource(p, err)
	}
	return nil
}
