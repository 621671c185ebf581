package quake

import (
	"cmp"
	"fmt"
	"math"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
)

// translation is a map's entity, and the engine's entity that is being made from it.
type translation struct {
	*mapEntity
	desc.Entity
	sector     *desc.Sector
	ownsSector bool     // its brushes are its sector; otherwise that is the world
	bounds     geom.Box // of its brushes; empty for a point
	team       *doorTeam
	links      *links
}

// translate writes the entity's class and keys, and adds it to its sector.
func (t *translation) translate(l *links) {
	t.links = l
	translator := translatorOf(t.class())
	if name := t.text("targetname"); name != "" {
		t.set("name", entityName(name, l.mapName))
	}
	if translator == nil || !t.ownsSector {
		t.setPlace()
	}
	if translator == nil {
		t.Keys.Pairs = append(t.Keys.Pairs, t.pairs...)
	} else {
		t.Class = translator(t)
	}
	t.sector.Entities = append(t.sector.Entities, t.Entity)
}

// setPlace sets at=, and size= for a volume or yaw= for anything else.
func (t *translation) setPlace() {
	switch {
	case t.ownsSector:
		t.setVec("at", t.bounds.Centre())
		if t.text("angle") != "" || t.text("angles") != "" {
			t.setNumber("yaw", t.yaw())
		}
	case !t.bounds.Empty():
		t.setVec("at", t.bounds.Centre())
		t.setVec("size", t.size())
	default:
		t.setVec("at", t.origin().Add(geom.Up(t.heightOfFeet())))
		t.setNumber("yaw", t.yaw())
	}
}

// heightOfFeet returns how far above a point entity's origin the feet of someone who arrives there are.
func (e *mapEntity) heightOfFeet() float64 {
	switch class := e.class(); {
	case class == "info_teleport_destination":
		return 3 / quakeUnit // its origin is on the floor, and Quake drops the player from a little above
	case class == "misc_teleporter_dest" || isPlayerMarker(class):
		return -e.originHeight()
	}
	return 0
}

func (t *translation) size() geom.Vec { return t.bounds.Half().Mul(2) }

func (t *translation) set(key, value string) {
	t.Keys.Pairs = append(t.Keys.Pairs, desc.Pair{Key: key, Value: value})
}

func (t *translation) setNumber(key string, x float64) { t.set(key, fmt.Sprint(x)) }

func (t *translation) setVec(key string, v geom.Vec) {
	t.set(key, fmt.Sprintf("%v,%v,%v", v.X, v.Y, v.Z))
}

// numberOr reads a number for which, as in Quake, 0 means the default.
func (e *mapEntity) numberOr(key string, fallback float64) float64 {
	return cmp.Or(e.number(key, 0), fallback)
}

// isShootable reports whether Quake has the player shoot the entity. Warren has the player use it instead.
func (e *mapEntity) isShootable() bool { return e.number("health", 0) > 0 }

func (e *mapEntity) origin() geom.Vec { return fromQuake(e.vec("origin")) }

// Quake's angle is in degrees from east, but for these two.
const (
	angleUp   = -1
	angleDown = -2
)

func (e *mapEntity) angle() float64 { return e.number("angle", e.vec("angles").Y) }

// horizontalAngle is the angle of something that cannot point up or down.
func (e *mapEntity) horizontalAngle() float64 {
	angle := e.angle()
	if angle == angleUp || angle == angleDown {
		return 0
	}
	return angle
}

// yaw converts the angle to ours, which starts from north.
func (e *mapEntity) yaw() float64 { return math.Remainder(e.horizontalAngle()-90, 360) }

// direction returns the unit vector along which the entity points.
func (e *mapEntity) direction() geom.Vec {
	switch e.angle() {
	case angleUp:
		return geom.Up(1)
	case angleDown:
		return geom.Up(-1)
	}
	return heading(e.angle(), -e.vec("angles").X)
}

// heading returns the direction at so many degrees from east and above the horizon.
func heading(yaw, pitch float64) geom.Vec {
	sinYaw, cosYaw := geom.Sincos(yaw)
	sinPitch, cosPitch := geom.Sincos(pitch)
	return geom.Vec{X: cosYaw * cosPitch, Y: sinPitch, Z: -sinYaw * cosPitch}
}

// lengthAlong returns the entity's length in a direction, as its game measures it.
// Quake's parts of a diagonal can cancel out, and its maps are made to suit that.
func (t *translation) lengthAlong(direction geom.Vec) float64 {
	if t.game() != gameQuake {
		return direction.Abs().Dot(t.size())
	}
	size := t.size()
	size.Z = -size.Z // Quake's +Y is our -Z
	return math.Abs(direction.Dot(size))
}
