package level

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/text"
)

// converter makes sectors of a map's entities. Quake's doors, lifts, buttons,
// triggers and teleporters become the classes that sector files use.
type converter struct {
	*wardrobe
	world    *Sector
	brushes  []*brush // of the world
	named    map[string]*mapEntity
	signaled map[string]bool // names that some working entity targets
}

func convertMap(r *reader, entities []*mapEntity) {
	entities = exported(entities)
	worldspawn := &mapEntity{}
	if i := slices.IndexFunc(entities, func(e *mapEntity) bool { return e.class() == "worldspawn" }); i >= 0 {
		worldspawn = entities[i]
	}
	v := converter{wardrobe: newWardrobe(r, worldspawn), world: &Sector{Name: r.file.Name(), Matrix: mgl64.Ident4()}, named: map[string]*mapEntity{}, signaled: map[string]bool{}}
	r.file.Sectors = append(r.file.Sectors, v.world)
	for _, e := range entities {
		v.named[e.text("targetname")] = e
		if fixtures[e.class()] != nil {
			v.signaled[e.text("target")] = true
		}
	}
	delete(v.named, "")
	for _, e := range entities {
		v.convert(e)
	}
	v.world.Mesh, v.world.start = r.model(v.brushes), startOf(entities)
	v.weather(worldspawn)
}

// exported drops layers that TrenchBroom would leave out of an export, and what is only for deathmatch.
func exported(entities []*mapEntity) []*mapEntity {
	byID := map[string]*mapEntity{}
	var world *mapEntity
	for _, e := range entities {
		if byID[e.text("_tb_id")] = e; e.class() == "worldspawn" {
			world = e
		}
	}
	byID[""] = world // the default layer
	omitted := func(e *mapEntity) bool {
		for depth := 0; e != nil && depth < len(entities); depth++ {
			if e == world || e.text("_tb_type") == "_tb_layer" {
				return e.text("_tb_layer_omit_from_export") == "1"
			}
			e = byID[cmp.Or(e.text("_tb_group"), e.text("_tb_layer"))]
		}
		return false
	}
	const notInNormalPlay = 512
	return slices.DeleteFunc(slices.Clone(entities), func(e *mapEntity) bool {
		if e == world && omitted(e) {
			e.brushes = nil
		}
		return e != world && (omitted(e) || e.flag(notInNormalPlay) && (fixtures[e.class()] != nil || e.class() == "func_wall"))
	})
}

func (v *converter) convert(e *mapEntity) {
	class, bounds := e.class(), geom.NoBox()
	var drawn []*brush
	for _, b := range e.brushes {
		if why := b.shape(); why != "" {
			v.Report(b.line, text.Warning, "broken brush, left out: "+why)
			continue
		}
		if b.faces[0].texture != "origin" {
			bounds = bounds.With(fromQuake(b.bounds.Min)).With(fromQuake(b.bounds.Max))
		}
		if !strings.HasPrefix(class, "trigger") && class != "teleporter" && v.dress(b, strings.HasSuffix(class, "illusionary")) {
			drawn = append(drawn, b)
		}
	}
	scenery := class == "func_wall" || class == "func_illusionary"
	switch {
	case class == "worldspawn" || class == "func_group" || strings.HasPrefix(class, "func_detail") || scenery && e.text("targetname") == "":
		v.brushes = append(v.brushes, drawn...)
		return
	case class == "light" || strings.HasPrefix(class, "light_"):
		v.light(e)
		return
	case isStart(class) || class == "" && len(drawn) == 0:
		return
	}
	sector := v.world
	if m := v.model(drawn); m != nil {
		sector = &Sector{Name: fmt.Sprint(class, "@", e.line), Matrix: mgl64.Ident4(), Mesh: m}
		v.file.Sectors = append(v.file.Sectors, sector)
	}
	out := &translation{mapEntity: e, v: v, sector: sector, bounds: bounds, Entity: Entity{Class: class, Place: text.Place{File: v.File, Line: e.line}, FromMap: true}}
	if out.translate(); scenery {
		out.Class = "scenery"
	}
	if fixtures[class] == nil || !strings.HasPrefix(class, "func_") || sector != v.world {
		sector.Entities = append(sector.Entities, out.Entity)
	}
}

func isStart(class string) bool { return strings.HasPrefix(class, "info_player") }

// quakeFeet is how far below its origin a player's feet are.
const quakeFeet = 24 / quakeUnit

func startOf(entities []*mapEntity) (start *Start) {
	for _, e := range entities {
		if proper := e.class() == "info_player_start"; proper || start == nil && isStart(e.class()) {
			if start = (&Start{Feet: e.origin().Sub(geom.Up(quakeFeet)).Mgl(), Yaw: e.yaw(), placed: true}); proper {
				break
			}
		}
	}
	return start
}

func (e *mapEntity) origin() geom.Vec { return fromQuake(e.vec("origin")) }

// yaw converts Quake's angle, which starts from east. Its -1 and -2 mean up and down.
func (e *mapEntity) yaw() float64 {
	angle := e.number("angle", e.vec("angles").Y)
	if angle == -1 || angle == -2 {
		angle = 0
	}
	return math.Remainder(angle-90, 360)
}

// heading returns the direction at so many degrees from east and above level.
func heading(yaw, pitch float64) geom.Vec {
	sy, cy := math.Sincos(mgl64.DegToRad(yaw))
	sp, cp := math.Sincos(mgl64.DegToRad(pitch))
	return geom.Vec{X: cy * cp, Y: sp, Z: -sy * cp}
}

// translation is a map's entity on its way to being one of ours.
type translation struct {
	*mapEntity
	Entity
	v      *converter
	sector *Sector
	bounds geom.Box
}

func (t *translation) set(key, value string) { t.Keys.Pairs = append(t.Keys.Pairs, Pair{key, value}) }

func (t *translation) setNumber(key string, x float64) { t.set(key, fmt.Sprint(x)) }

func (t *translation) setVec(key string, v geom.Vec) {
	t.set(key, fmt.Sprintf("%v,%v,%v", v.X, v.Y, v.Z))
}

func (t *translation) translate() {
	convert := fixtures[t.class()]
	if name := t.text("targetname"); name != "" {
		t.set("name", name)
	}
	switch {
	case t.sector != t.v.world: // its place is its sector's
	case !t.bounds.Empty():
		t.setVec("at", t.bounds.Centre())
		t.setVec("size", t.bounds.Half().Mul(2))
	case t.class() == "info_teleport_destination": // Quake lifts these, by a little more than the feet
		t.setVec("at", t.origin().Add(geom.Up(3/quakeUnit)))
		t.setNumber("yaw", t.yaw())
	default:
		t.setVec("at", t.origin())
		t.setNumber("yaw", t.yaw())
	}
	if convert == nil {
		t.Keys.Pairs = append(t.Keys.Pairs, t.pairs...)
		return
	}
	for _, link := range []Pair{{"target", "target"}, {"killtarget", "remove"}} {
		if name := t.text(link.Key); t.v.named[name] != nil && !strings.HasPrefix(t.v.named[name].class(), "light") && !isStart(t.v.named[name].class()) {
			t.set(link.Value, name)
		}
	}
	t.setNumber("delay", max(0, t.number("delay", 0)))
	t.Class = convert(t)
}

// slide sets the keys of something that moves its own length along its angle, less a lip.
func (t *translation) slide(lip, speed, wait float64) geom.Vec {
	way := heading(t.number("angle", t.vec("angles").Y), -t.vec("angles").X)
	switch t.number("angle", 0) {
	case -1:
		way = geom.Up(1)
	case -2:
		way = geom.Up(-1)
	}
	t.setNumber("speed", max(1, cmp.Or(t.number("speed", 0), speed))/quakeUnit)
	t.setNumber("wait", cmp.Or(t.number("wait", 0), wait))
	return way.Mul(math.Abs(way.Dot(t.bounds.Half().Mul(2))) - cmp.Or(t.number("lip", 0), lip)/quakeUnit)
}

// startAt moves the sector to where it rests, and returns the way back.
func (t *translation) startAt(rest geom.Vec) geom.Vec {
	t.sector.Matrix = mgl64.Translate3D(rest.X, rest.Y, rest.Z)
	return rest.Mul(-1)
}

// opener says what opens a door. One that only monsters or items would, opens when it is neared.
func (t *translation) opener(otherwise string) string {
	if t.v.signaled[t.text("targetname")] && t.text("targetname") != "" {
		return "signal"
	} else if t.number("health", 0) > 0 {
		return "use"
	}
	return otherwise
}

var fixtures map[string]func(*translation) string

func init() { // the functions refer back to the table
	fixtures = map[string]func(*translation) string{
		"func_door": func(t *translation) string {
			const startsOpen, toggles = 1, 32
			if t.flag(toggles) {
				t.set("toggle", "yes")
			}
			move := t.slide(8, 100, 3)
			if t.flag(startsOpen) && t.sector != t.v.world {
				move = t.startAt(move)
				t.set("open", "signal")
			}
			t.setVec("move", move)
			t.set("open", t.opener("near"))
			return "door"
		},
		"func_door_secret": func(t *translation) string {
			t.setVec("move", t.slide(0, 50, 5))
			t.set("open", t.opener("use"))
			return "door"
		},
		"func_button": func(t *translation) string {
			t.setVec("move", t.slide(4, 40, 1))
			return "button"
		},
		"func_plat": func(t *translation) string {
			t.slide(0, 150, 3)
			if height := cmp.Or(t.number("height", 0)/quakeUnit, 2*t.bounds.Half().Y-8/quakeUnit); t.sector != t.v.world {
				t.setVec("move", t.startAt(geom.Up(-height)))
			}
			return "lift"
		},
		"trigger_once": func(t *translation) string {
			t.set("once", "yes")
			return "trigger"
		},
		"trigger_counter": func(t *translation) string {
			t.setNumber("count", max(1, t.number("count", 2)))
			return "relay"
		},
		"trigger_multiple": func(*translation) string { return "trigger" },
		"trigger_relay":    func(*translation) string { return "relay" },
		"trigger_teleport": func(t *translation) string {
			if t.text("targetname") != "" {
				t.set("armed", "no")
			}
			return "teleporter"
		},
		"info_teleport_destination": func(*translation) string { return "place" },
		"info_null":                 func(*translation) string { return "place" },
	}
	fixtures["trigger_secret"] = fixtures["trigger_once"]
}
