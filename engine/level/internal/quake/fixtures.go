package quake

import (
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
)

// translator sets the keys for one of Quake's classes, and returns which of our classes it becomes.
// Lengths and speeds in this file are in Quake's units until they are divided by quakeUnit.
type translator func(*translation) (class string)

// translatorOf returns nil for a class that keeps its name and its keys.
func translatorOf(class string) translator {
	switch class {
	case "func_door":
		return translateDoor
	case "func_door_secret":
		return translateSecretDoor
	case "func_button":
		return translateButton
	case "func_plat":
		return translatePlat
	case "func_wall", "func_illusionary", "func_water":
		return func(*translation) string { return "scenery" }
	case "trigger_once", "trigger_secret", "trigger_multiple":
		return translateTrigger
	case "trigger_relay":
		return translateRelay
	case "trigger_counter":
		return translateCounter
	case "trigger_teleport":
		return translateTeleporter
	case "info_teleport_destination", "misc_teleporter_dest", "info_null":
		return translatePlace
	}
	if isExit(class) {
		return translateExit
	}
	if isPlayerMarker(class) {
		return translatePlace
	}
	return nil
}

// isFixture reports whether a class is one of Quake's that is translated, or one of ours that can signal.
func isFixture(class string) bool {
	return translatorOf(class) != nil || slices.Contains([]string{"door", "lift", "button", "trigger", "relay"}, class)
}

func translatePlace(*translation) string { return "place" }

// maxMapSetting is the largest time or count that the fixtures take.
const maxMapSetting = 1e6

// setTargets sets what the entity does when it fires. Quake ignores a name that nothing has.
func (t *translation) setTargets() {
	if name := t.text("target"); t.links.present[name] {
		t.set("target", entityName(name, t.links.mapName))
	}
	if name := t.text("killtarget"); t.links.present[name] {
		t.set("remove", entityName(name, t.links.mapName))
	}
	t.setNumber("delay", mgl64.Clamp(t.number("delay", 0), 0, maxMapSetting))
	t.set("queue", "yes")
}

// setSlider sets the keys that doors, buttons and lifts share. A negative wait is for ever.
func (t *translation) setSlider(move geom.Vec, defaultSpeed, wait float64) {
	t.setTargets()
	t.setVec("move", move)
	t.setNumber("speed", max(1, t.numberOr("speed", defaultSpeed))/quakeUnit)
	if wait < 0 {
		wait = -1
	}
	t.setNumber("wait", min(wait, maxMapSetting))
}

// travel returns the move of something that goes its own length along its angle, less a lip.
func (t *translation) travel(defaultLip float64) geom.Vec {
	direction := t.direction()
	return direction.Mul(t.lengthAlong(direction) - t.numberOr("lip", defaultLip)/quakeUnit)
}

// restAt shifts the sector from where it was built to where it rests, and returns the move back.
func (t *translation) restAt(offset geom.Vec) geom.Vec {
	t.sector.Matrix = mgl64.Translate3D(offset.X, offset.Y, offset.Z)
	return offset.Mul(-1)
}

// setZone sets the box in which a slider notices bodies. It is given as built, so call restAt first.
func (t *translation) setZone(box geom.Box) {
	rest := geom.V(t.sector.Matrix.Col(3).Vec3())
	t.setVec("zone", box.Half().Mul(2))
	t.setVec("zone_at", box.Centre().Sub(rest))
}

const doorStartsOpen = 1

func translateDoor(t *translation) string {
	const (
		needsKey = 8 | 16 // gold or silver
		toggles  = 32

		speed, wait, lip = 100, 3, 8
	)
	move := t.travel(lip)
	if t.flag(doorStartsOpen) {
		move = t.restAt(move)
		const reachAcross, reachUp = 60, 8 // how far around itself a door notices the player
		reach := geom.Vec{X: reachAcross, Y: reachUp, Z: reachAcross}.Mul(1 / quakeUnit)
		t.setZone(geom.Around(t.bounds.Centre(), t.bounds.Half().Add(reach)))
	}
	if t.quakeFlag(needsKey) {
		t.setSlider(move, speed, -1)
	} else {
		t.setSlider(move, speed, t.numberOr("wait", wait))
	}
	if t.flag(toggles) {
		t.set("toggle", "yes")
	}
	if t.team.name != "" {
		t.set("team", t.team.name)
	}
	t.set("open", t.team.openedBy(t.links))
	return "door"
}

// translateSecretDoor makes a door that steps out of its wall, pauses, and then slides along its angle.
func translateSecretDoor(t *translation) string {
	const (
		opensOnce   = 1
		firstLeft   = 2
		firstDown   = 4
		noShoot     = 8
		alwaysShoot = 16

		speed, wait, pause = 50, 5, 1
	)
	forward := heading(t.horizontalAngle(), -t.vec("angles").X)
	right := heading(t.horizontalAngle()-90, 0)
	aside := right
	switch {
	case t.flag(firstDown):
		aside = forward.Cross(right)
	case t.flag(firstLeft):
		aside = right.Mul(-1)
	}
	via := aside.Mul(t.numberOr("t_width", t.lengthAlong(aside)*quakeUnit) / quakeUnit)
	move := via.AddScaled(forward, t.numberOr("t_length", t.lengthAlong(forward)*quakeUnit)/quakeUnit)
	if t.quakeFlag(opensOnce) {
		t.setSlider(move, speed, -1)
	} else {
		t.setSlider(move, speed, t.numberOr("wait", wait))
	}
	t.setVec("via", via)
	t.setNumber("pause", pause)

	name := t.text("targetname")
	needsSignal := t.links.waitsForSignal(name) || name == "" && t.flag(noShoot)
	if needsSignal && !t.flag(alwaysShoot) {
		t.set("open", "signal")
	} else {
		t.set("open", "use")
	}
	return "door"
}

func translateButton(t *translation) string {
	const speed, wait, lip = 40, 1, 4
	t.setSlider(t.travel(lip), speed, t.numberOr("wait", wait))
	t.set("fire", "end")
	t.set("hold", "no")
	t.set("by", "player")
	if t.isShootable() {
		t.set("on", "use")
	}
	return "button"
}

// translatePlat makes a lift. It is built at the top of its travel, and rises when the player is in its shaft.
func translatePlat(t *translation) string {
	const (
		lowTrigger = 1 // only the bottom of the shaft counts, so it does not stay up for a rider

		speed, wait, lip = 150, 3, 8
		inset            = 18 / quakeUnit // so that the player is well aboard before it starts
		clearance        = 8 / quakeUnit  // how far above the deck the zone reaches
	)
	height := t.numberOr("height", t.size().Y*quakeUnit-t.numberOr("lip", lip)) / quakeUnit
	t.setSlider(t.restAt(geom.Up(-height)), speed, t.numberOr("wait", wait))

	half := t.bounds.Half().Sub(geom.Vec{X: inset, Z: inset}).Max(geom.Vec{})
	shaft := geom.Around(t.bounds.Centre(), half)
	deck := t.bounds.Max.Y
	shaft.Min.Y = deck - height
	shaft.Max.Y = max(deck, shaft.Min.Y) + clearance
	if t.flag(lowTrigger) && t.game() != gameHalfLife {
		shaft.Max.Y = shaft.Min.Y + clearance
	}
	t.setZone(shaft)
	t.set("by", "player")
	if t.links.waitsForSignal(t.text("targetname")) {
		t.set("parked", "yes")
	}
	return "lift"
}

func translateTrigger(t *translation) string {
	const (
		noTouch = 1

		defaultWait = 0.2
	)
	t.setTargets()
	wait := t.numberOr("wait", defaultWait)
	if t.class() != "trigger_multiple" || wait < 0 {
		t.set("once", "yes")
	} else {
		t.setNumber("repeat", min(wait, maxMapSetting))
	}
	switch {
	case t.bounds.Empty() || t.quakeFlag(noTouch):
		t.set("on", "signal")
	case t.isShootable():
		t.set("on", "use")
	case t.game() == gameQuake3 || t.game() == gameHalfLife: // which ignore a trigger's angle
	case t.angle() != 0 || t.vec("angles").X != 0: // east is written 360
		t.setVec("facing", t.direction())
	}
	return "trigger"
}

func translateRelay(t *translation) string {
	t.setTargets()
	return "relay"
}

func translateCounter(t *translation) string {
	const defaultCount = 2
	t.setTargets()
	t.setNumber("count", mgl64.Clamp(t.numberOr("count", defaultCount), 1, maxMapSetting))
	t.set("once", "yes")
	return "relay"
}

func translateTeleporter(t *translation) string {
	const (
		playerOnly = 1

		armedFor = 0.2 // seconds
	)
	switch target := t.text("target"); {
	case t.links.declared[target] && !t.links.present[target]:
		t.set("target", "") // its destination is for another skill, which is no mistake
	case target != "":
		t.set("target", entityName(target, t.links.mapName))
	}
	if t.bounds.Empty() {
		t.setVec("size", geom.Vec{})
	}
	if t.text("targetname") != "" && t.game() == gameQuake {
		t.set("armed", "no")
		t.setNumber("disarm", armedFor)
	}
	if t.quakeFlag(playerOnly) {
		t.set("by", "player")
	}
	return "teleporter"
}

func isExit(class string) bool {
	return class == "trigger_changelevel" || class == "target_changelevel"
}

// destination reads an exit's map key, which in Quake 2 may be as much as "intro.cin+*base2$door".
// That is a film to play first, a mark for a new unit, the map, and the start at which to arrive.
func (e *mapEntity) destination() (name, start string) {
	value := e.text("map")
	value = value[strings.LastIndex(value, "+")+1:]
	name, start, _ = strings.Cut(strings.TrimPrefix(value, "*"), "$")
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(name), ".bsp"), ".map"), start
}

func translateExit(t *translation) string {
	name, start := t.destination()
	if name == "" {
		return "place" // which does nothing, but can still be a target
	}
	t.set("to", name+".map")
	if start != "" {
		t.set("place", entityName(start, path.Base(name)))
	}
	return "exit"
}
