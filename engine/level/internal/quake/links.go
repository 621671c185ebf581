package quake

import (
	"fmt"
	"strings"

	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/level/internal/desc"
)

// links records, for each targetname in a map, which entities have it and which refer to it.
type links struct {
	mapName  string
	declared map[string]bool // some entity of the file has it, even one that is left out
	present  map[string]bool // some entity that reaches the level has it
	signaled map[string]bool // a fixture targets it
	foreign  map[string]bool // something that does nothing here refers to it, such as a monster or an item
}

func findLinks(translations []*translation, all []*mapEntity, mapName string) *links {
	l := &links{
		mapName:  mapName,
		declared: map[string]bool{},
		present:  map[string]bool{},
		signaled: map[string]bool{},
		foreign:  map[string]bool{},
	}
	for _, e := range all {
		l.declared[e.text("targetname")] = true
	}
	for _, t := range translations {
		l.present[t.text("targetname")] = true
		works := isFixture(t.class())
		for _, pair := range t.pairs {
			switch {
			case pair.Key == "target" && works:
				l.signaled[pair.Value] = true
			case t.class() == "multi_manager": // Half-Life's, whose keys are its targets
				l.foreign[pair.Key] = true
			case strings.Contains(pair.Key, "target") && pair.Key != "targetname" && pair.Key != "killtarget":
				l.foreign[pair.Value] = true
			}
		}
	}
	delete(l.declared, "")
	delete(l.present, "")
	return l
}

// addLights lets fixtures target the lights that have names. One that only a monster or an item would switch starts on.
func (l *links) addLights(lights []desc.Light) {
	for i := range lights {
		if light := &lights[i]; light.Name != "" {
			l.present[light.Name] = true
			light.Off = light.Off && l.waitsForSignal(light.Name)
		}
	}
}

// waitsForSignal reports whether a door or a lift of this name stays put until
// it is signalled, as any with a name does in Quake. The exception is one that
// only a monster or an item would work, since it would bar the way for good.
func (l *links) waitsForSignal(name string) bool {
	isForeign := l.foreign[name] || l.foreign[strings.ToLower(name)]
	return name != "" && (l.signaled[name] || !isForeign)
}

// entityName returns the name that a targetname has in the level. The world's
// sector has the map's name, so an entity of that name gets another. Otherwise a killtarget would remove both.
func entityName(targetname, mapName string) string {
	if strings.EqualFold(targetname, mapName) {
		return targetname + "@entity"
	}
	return targetname
}

// doorTeam is the doors that work as one. A door that stands alone is a team of one.
type doorTeam struct {
	name    string // empty for a team of one
	members []*translation
	opener  string // see doorTeam.openedBy
}

// linkDoors gives each func_door its team: the doors that it touches, directly
// or through others, or else those with the same team key, as in Quake 2 and 3.
func linkDoors(translations []*translation) {
	const doNotLink = 4
	var linkable []*translation
	byKey := map[string]*doorTeam{}
	for _, door := range translations {
		if door.class() != "func_door" {
			continue
		}
		switch key := door.text("team"); {
		case key != "":
			if byKey[key] == nil {
				byKey[key] = &doorTeam{}
			}
			byKey[key].add(door)
		case door.flag(doNotLink) || door.game() == gameQuake2 || door.game() == gameQuake3:
			new(doorTeam).add(door)
		default:
			linkable = append(linkable, door)
		}
	}
	linkTouchingDoors(linkable)
}

func (team *doorTeam) add(door *translation) {
	door.team = team
	team.members = append(team.members, door)
	if len(team.members) == 2 {
		team.name = fmt.Sprint("doors@", team.members[0].line)
	}
}

// linkTouchingDoors makes a team of each group of doors whose boxes touch.
func linkTouchingDoors(doors []*translation) {
	const rounding = 0.01 / quakeUnit // corners are computed from planes, so touching faces may not quite meet
	var index bvh.Index
	for i, door := range doors {
		index.Set(i, door.bounds.Centre(), door.bounds.Grown(rounding).Half())
	}
	index.Commit()
	for _, first := range doors {
		if first.team != nil {
			continue
		}
		team := &doorTeam{}
		team.add(first)
		for i := 0; i < len(team.members); i++ { // it grows as neighbors are found
			index.Overlapping(team.members[i].bounds, func(id int) {
				if doors[id].team == nil {
					team.add(doors[id])
				}
			})
		}
	}
}

// openedBy returns the open= key of all the team's doors. One member that must
// be shot or signalled keeps the others shut too.
func (team *doorTeam) openedBy(l *links) string {
	if team.opener != "" {
		return team.opener
	}
	team.opener = "near"
	for _, door := range team.members {
		if door.isShootable() {
			team.opener = "use"
			break
		}
		// One that starts open would shut in the face of whoever came near.
		name := door.text("targetname")
		if l.waitsForSignal(name) || name != "" && door.flag(doorStartsOpen) {
			team.opener = "signal"
		}
	}
	return team.opener
}
