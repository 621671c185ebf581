package quake

import "strings"

// flagsOfEntity returns what an entity's class and spawnflags make of its brushes, whatever their textures.
func flagsOfEntity(e *mapEntity) faceFlags {
	switch class := e.class(); {
	case class == "func_water":
		return brushLiquid
	case class == "func_illusionary_visblocker":
		return brushNonSolid
	case isUnseenVolume(class) || startsAbsent(e):
		return brushIgnored
	}
	return 0
}

// isUnseenVolume reports whether a class works like a trigger in its game, though it is not named like one.
func isUnseenVolume(class string) bool {
	switch class {
	case "func_areaportal", "func_killbox": // Quake 2
		return true
	case "func_monsterclip", "func_ladder", "func_friction", "func_mortar_field", "func_tankcontrols",
		"func_traincontrols", "game_zone_player": // Half-Life
		return true
	case "func_buyzone", "func_bomb_target", "func_hostage_rescue", "func_escapezone", "func_vip_safetyzone",
		"func_vehiclecontrols", "func_weaponcheck", "func_grencatch", "func_rain", "func_snow": // Counter-Strike
		return true
	case "func_nobuild", "func_nogrenades": // Team Fortress Classic
		return true
	}
	return strings.HasPrefix(class, "env_")
}

// startsAbsent reports whether an entity is neither seen nor touched when a new game starts.
func startsAbsent(e *mapEntity) bool {
	const (
		triggerSpawn, toggle, startOn = 1, 2, 4 // Quake 2's
		startsOff                     = 1       // Half-Life's
	)
	switch e.class() {
	case "func_episodegate": // it bars an episode that has been finished
		return true
	case "func_wall":
		return e.game() == gameQuake2 && e.flag(triggerSpawn|toggle) && !e.flag(startOn)
	case "func_explosive", "func_object":
		return e.game() == gameQuake2 && e.flag(triggerSpawn)
	case "func_wall_toggle":
		return e.game() == gameHalfLife && e.flag(startsOff)
	}
	return false
}

// halfLifePassableFlags has the spawnflag that makes each class not solid.
var halfLifePassableFlags = map[string]int{
	"func_rot_button":    1,
	"func_conveyor":      2,
	"func_door":          8,
	"func_door_rotating": 8,
	"momentary_door":     8,
	"func_pendulum":      8,
	"func_train":         8,
	"func_tracktrain":    8,
	"func_rotating":      64,
}

// isPassable reports whether an entity's brushes are drawn as usual, but are not solid.
func isPassable(e *mapEntity) bool {
	class := e.class()
	return strings.HasSuffix(class, "illusionary") || e.game() == gameHalfLife && e.flag(halfLifePassableFlags[class])
}
