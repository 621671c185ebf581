package quake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/internal/text"
)

// converter makes sectors, lights and entities of a map's entities. Quake's
// doors, lifts, buttons, triggers and teleporters become the classes that
// sector files use: see fixtures.go.
type converter struct {
	*materialSource
	world        *desc.Sector
	brushes      []*brush              // of the world
	named        map[string]*mapEntity // by targetname, for spots to aim at
	translations []*translation

	surfaceLights []surfaceLight
	// lateLights are the copies made of surfaceLights, and lights that take light away. They come
	// after all others, since saves of format 1 know a light by its place in the list.
	lateLights []desc.Light
}

func convertMap(r *load.Reader, all []*mapEntity) {
	worldspawn := &mapEntity{}
	if i := slices.IndexFunc(all, func(e *mapEntity) bool { return e.class() == "worldspawn" }); i >= 0 {
		worldspawn = all[i]
	}
	exported := exportedEntities(all, worldspawn)
	entities := slices.DeleteFunc(slices.Clone(exported), isAbsentFromPlay)

	v := converter{
		materialSource: newMaterialSource(r, worldspawn),
		world:          &desc.Sector{Name: r.Stem(), Matrix: mgl64.Ident4()},
		named:          map[string]*mapEntity{},
	}
	r.Contents.Sectors = append(r.Contents.Sectors, v.world)
	for _, e := range exported {
		if name := e.text("targetname"); name != "" {
			v.named[name] = e
		}
	}
	for _, e := range entities {
		v.convert(e)
	}
	v.copySurfaceLights(entities)
	links := findLinks(v.translations, all, r.Stem())
	links.addLights(v.world.Lights)
	linkDoors(v.translations)
	for _, t := range v.translations {
		t.translate(links)
	}
	v.world.Mesh = buildModel(r, v.brushes)
	desc.AddStart(v.world, startOf(exported))
	v.readEnvironment()
}

// convert gives an entity's brushes to the world or to a sector of their own, and notes what is left to translate.
func (v *converter) convert(e *mapEntity) {
	class := e.class()
	drawn, bounds := v.prepareBrushes(e)
	switch {
	case isPartOfWorld(e):
		v.brushes = append(v.brushes, drawn...)
		return
	case class == "light" || strings.HasPrefix(class, "light_"):
		v.light(e)
		return
	case isPlayerMarker(class) && e.text("targetname") == "", class == "" && len(drawn) == 0:
		return
	}
	v.checkExit(e)
	t := &translation{mapEntity: e, sector: v.world, bounds: bounds}
	t.Entity = desc.Entity{Class: class, Place: text.Place{File: v.File, Line: e.line}, FromMap: true}
	if model := buildModel(v.Reader, drawn); model != nil {
		t.sector = &desc.Sector{Name: fmt.Sprint(class, "@", e.line), Matrix: mgl64.Ident4(), Mesh: model}
		t.ownsSector = true
		v.Contents.Sectors = append(v.Contents.Sectors, t.sector)
	}
	// With no brushes of its own, a door or a wall would move or remove the whole world.
	if t.ownsSector || !needsOwnSector(class) {
		v.translations = append(v.translations, t)
	}
}

// checkExit warns of a change of level that leads nowhere.
func (v *converter) checkExit(e *mapEntity) {
	if !isExit(e.class()) {
		return
	}
	if name, _ := e.destination(); name == "" {
		v.Report(e.line, text.Warning, "this "+e.class()+` does nothing: its "map" key names no map`)
	}
}

// prepareBrushes returns those of an entity's brushes that make geometry, and the box around all of them.
func (v *converter) prepareBrushes(e *mapEntity) (drawn []*brush, bounds geom.Box) {
	bounds = geom.NoBox()
	passable := isPassable(e)
	for _, b := range e.brushes {
		if reason := b.buildWindings(); reason != "" {
			v.Report(b.line, text.Warning, "broken brush, left out: "+reason)
			continue
		}
		if b.faces[0].texture != "origin" {
			bounds = bounds.With(fromQuake(b.bounds.Min)).With(fromQuake(b.bounds.Max))
		}
		if !isVolume(e.class()) && v.assignMaterials(b, passable) {
			drawn = append(drawn, b)
		}
	}
	return drawn, bounds
}

// isVolume reports whether the brushes of a class only mark out a box.
func isVolume(class string) bool {
	return strings.HasPrefix(class, "trigger") || class == "teleporter" || class == "exit"
}

func isScenery(class string) bool {
	return class == "func_wall" || class == "func_illusionary" || class == "func_water"
}

// isCompiledAway reports whether a class is only for the editor and the compiler, so that the game never meets it.
func isCompiledAway(class string) bool {
	return class == "worldspawn" || class == "func_group" || strings.HasPrefix(class, "func_detail")
}

func isPartOfWorld(e *mapEntity) bool {
	return isCompiledAway(e.class()) || isScenery(e.class()) && e.text("targetname") == ""
}

// needsOwnSector reports whether a class acts on the sector that it is in, as a door does by moving it.
func needsOwnSector(class string) bool {
	return strings.HasPrefix(class, "func_") && translatorOf(class) != nil
}
