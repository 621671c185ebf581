package quake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
)

// This file picks the entities that count: those that are exported, those that
// are present in play, and the one at which the player starts.

// exportedEntities drops the layers that TrenchBroom would leave out of an export.
func exportedEntities(entities []*mapEntity, worldspawn *mapEntity) []*mapEntity {
	byID := map[string]*mapEntity{}
	for _, e := range entities {
		byID[e.text("_tb_id")] = e
	}
	byID[""] = worldspawn // the default layer

	const maxGroupDepth = 256 // groups may be written to contain each other
	isOmitted := func(e *mapEntity) bool {
		for depth := 0; e != nil && depth <= maxGroupDepth; depth++ {
			if e == worldspawn || e.text("_tb_type") == "_tb_layer" {
				return e.text("_tb_layer_omit_from_export") == "1"
			}
			e = byID[cmp.Or(e.text("_tb_group"), e.text("_tb_layer"))]
		}
		return false
	}
	if isOmitted(worldspawn) {
		worldspawn.brushes = nil
	}
	return slices.DeleteFunc(slices.Clone(entities), func(e *mapEntity) bool { return e != worldspawn && isOmitted(e) })
}

// isLeftOutOfNormalSkill goes by the spawnflag of Quake and Quake 2. Maps are
// played as single-player games at normal skill, so the flags for easy, hard
// and deathmatch make no difference.
func isLeftOutOfNormalSkill(e *mapEntity) bool {
	const notInNormalSkill = 512
	return e.flag(notInNormalSkill) && (e.game() == gameQuake || e.game() == gameQuake2)
}

// isAbsentFromPlay applies the skill flag to the classes that are translated, and
// to any that would stand in the way. Other classes get their spawnflags, to judge for themselves.
func isAbsentFromPlay(e *mapEntity) bool {
	class := e.class()
	applies := translatorOf(class) != nil || strings.HasPrefix(class, "func_") && !isCompiledAway(class)
	return applies && isLeftOutOfNormalSkill(e)
}

// originHeight returns how far above the feet a player's origin is in the entity's game.
func (e *mapEntity) originHeight() float64 {
	const quakeHeight, halfLifeHeight = 24, 36
	if e.game() == gameHalfLife {
		return halfLifeHeight / quakeUnit
	}
	return quakeHeight / quakeUnit
}

// isPlayerMarker reports whether a class marks a start or a camera.
func isPlayerMarker(class string) bool { return strings.HasPrefix(class, "info_player") }

// startRank says how good a start an entity makes. Higher is better, and 0 is none.
func startRank(e *mapEntity) int {
	const (
		none = iota
		teamSpawn
		otherPlay
		otherStart
		namedStart // in Quake 2, where the player arrives from one particular level
		mainStart
	)
	class := e.class()
	mentions := func(word string) bool { return strings.Contains(class, word) }
	switch {
	case mentions("intermission") || mentions("camera") || mentions("spectat") || mentions("observ"):
		return none
	case strings.HasPrefix(class, "team_") && (mentions("spawn") || mentions("player")):
		return teamSpawn
	case !isPlayerMarker(class):
		return none
	case isLeftOutOfNormalSkill(e):
		return otherPlay
	case class != "info_player_start":
		return otherStart
	case e.text("targetname") != "":
		return namedStart
	}
	return mainStart
}

// startOf returns the first of the best starts, or nil.
func startOf(entities []*mapEntity) *desc.Start {
	var start *desc.Start
	bestRank := 0
	for _, e := range entities {
		if rank := startRank(e); rank > bestRank {
			bestRank = rank
			feet := e.origin().Sub(geom.Up(e.originHeight()))
			start = desc.NewStart(feet.Mgl(), e.yaw(), true, 0)
		}
	}
	return start
}

// game is whose rules a map's entities follow. The later games gave some of Quake's spawnflags other meanings.
type game uint8

const (
	gameQuake game = iota // or one that the file does not name
	gameQuake2
	gameQuake3
	gameHalfLife
)

// game does not go by the format of the brushes if the game is named, since Quake's tools take the later formats too.
func (e *mapEntity) game() game {
	switch d := e.dialect; {
	case d == nil:
		return gameQuake
	case strings.HasPrefix(d.game, "quake2"):
		return gameQuake2
	case strings.HasPrefix(d.game, "quake3") || d.game == "" && d.hasQuake3Syntax:
		return gameQuake3
	case d.game == "half-life":
		return gameHalfLife
	}
	return gameQuake
}

// quakeFlag is flag, for a bit whose meaning is Quake's alone.
func (e *mapEntity) quakeFlag(bit int) bool { return e.game() == gameQuake && e.flag(bit) }
