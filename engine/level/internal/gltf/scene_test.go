package gltf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

func TestNodesKeepTheirNamesAndHierarchy(t *testing.T) {
	l := triangle().set("nodes", `[{"name":"leaf","mesh":0,"translation":[1,0,0]},
		{"name":"root","children":[0],"rotation":[0,0,1,1],"scale":[2,2,2]}]`).load(t)
	want(t, "the parent", sectorNamed(t, l, "leaf").Parent, sectorNamed(t, l, "root"))
	want(t, "the model of a file that cannot be posed", l.Roots[0].Model(), nil)
	want(t, "eye", l.Eye, 1.6)
	leveltest.WantBounds(t, l, mgl64.Vec3{-4, 2, 0}, mgl64.Vec3{0, 6, 0})
}

func TestOnlyTheDefaultSceneIsRead(t *testing.T) {
	l := triangle().set("nodes", `[{"mesh":9},{"mesh":0}]`).set("scenes", `[{"nodes":[0]},{"nodes":[1]}]`).
		set("scene", "1").load(t)
	want(t, "sectors", l.Summary().Sectors, 1)
}

func instanced() *model {
	return triangle().add("VEC3", []float32{0, 0, 0, 10, 0, 0}).add("VEC3", []float32{1, 1, 1, 1, 3, 1}).
		set("nodes", `[{"mesh":0,"translation":[0,0,5],
			"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2,"SCALE":3}}}}]`)
}

func TestInstancesStandInForTheirNode(t *testing.T) {
	l := instanced().load(t)
	want(t, "triangles", l.Summary().Triangles, 2)
	leveltest.WantBounds(t, l, mgl64.Vec3{0, 0, 5}, mgl64.Vec3{12, 6, 5})
}

func TestSolidAndVisibleAreInherited(t *testing.T) {
	l := triangle().set("nodes", `[
		{"name":"plain","mesh":0,"extras":"anything"},
		{"name":"group","children":[2,3],"extras":{"solid":0,"other":{"visible":false}}},
		{"name":"grass","mesh":0},
		{"name":"collider","mesh":0,"extras":{"solid":true,"visible":"No"}}]`).load(t)
	for name, wanted := range map[string][2]bool{"plain": {false, false}, "grass": {true, false}, "collider": {false, true}} {
		m := sectorNamed(t, l, name).Mesh.Material(0)
		want(t, name+" is passable and invisible", [2]bool{m.Passable, m.Invisible}, wanted)
	}
}

func TestAClassMakesAnEntity(t *testing.T) {
	for node, wanted := range map[string]string{
		`"extras":{"class":"Robot","Armed":true,"path":[1,2.5,3],"size":2,"say":"a b","solid":0,"x":{},"y":["a"]}`: "robot " +
			"[{armed yes} {name it} {path 1,2.5,3} {say a b} {size 2}]",
		`"extras":{"class":"robot","name":"other","move":[2,2,2]}`:      "robot [{move 2,2,2} {name other}]",
		`"extras":{"class":"trigger"}`:                                  "trigger [{at 1,1,0} {name it} {size 2,2,0}]",
		`"extras":{"class":"trigger","size":"4,4,4"}`:                   "trigger [{at 1,1,0} {name it} {size 2,1,8}]",
		`"extras":{"class":"lift","move":[2,2,2]}`:                      "lift [{move 1,0.5,4}]",
		`"extras":{"class":"door"}`:                                     "door [{move 0,2,0}]",
		`"extras":{"class":"door","name":"north"},"rotation":[0,0,1,0]`: "door [{move 0,-2,0} {name north}]",
	} {
		l := triangle().set("nodes", `[{"name":"it","mesh":0,"scale":[2,4,0.5],`+node+`}]`).load(t)
		entity := sectorNamed(t, l, "it").Entities[0]
		want(t, node, fmt.Sprint(entity.Class, " ", entity.Keys.Pairs), wanted)
	}
}

func TestATriggersMeshIsOnlyItsOutline(t *testing.T) {
	l := triangle().set("nodes", `[{"name":"box","mesh":0,"children":[1],"extras":{"class":"trigger"}},
		{"name":"sign","mesh":0}]`).load(t)
	box := sectorNamed(t, l, "box").Mesh.Material(0)
	want(t, "the box is passable and invisible", box.Passable && box.Invisible, true)
	want(t, "its child is invisible", sectorNamed(t, l, "sign").Mesh.Material(0).Invisible, false)
}

func withStart() *model {
	return triangle().set("nodes", `[{"mesh":0},
		{"translation":[1,2,3],"rotation":[0,1,0,1],"scale":[5,5,5],"extras":{"class":"player"}}]`)
}

func TestThePlayerClassIsTheStart(t *testing.T) {
	l := withStart().load(t)
	want(t, "feet", l.Start.Feet, mgl64.Vec3{1, 2, 3})
	want(t, "yaw", l.Start.Yaw, 90)
}

func TestAnIncludedStartIsNotScaledWithItsMarker(t *testing.T) {
	l := leveltest.LoadClean(t, "a.txt", "INCLUDE a.glb scale=2\n", "a.glb", withStart().glb())
	wantNear(t, "eye", l.Eye, 3.2)
}

func TestInstancesHaveThePresenceOfTheirNode(t *testing.T) {
	for extras, wanted := range map[string][2]bool{
		`{"class":"trigger"}`:                {true, true},
		`{"class":"trigger","visible":true}`: {true, false},
		`{"solid":false}`:                    {true, false},
		`{"visible":false}`:                  {false, true},
	} {
		l := instanced().set("nodes", `[{"name":"it","mesh":0,"extras":`+extras+`,
			"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}}]`).load(t)
		m := sectorNamed(t, l, "it[1]").Mesh.Material(0)
		want(t, extras+" is passable and invisible", [2]bool{m.Passable, m.Invisible}, wanted)
	}
}

func TestTheMeshOfAGamesOwnClassIsDrawnAndSolid(t *testing.T) {
	for _, class := range []string{"ladder", "water"} {
		m := triangle().set("nodes", `[{"mesh":0,"extras":{"class":"`+class+`"}}]`).firstMesh(t).Material(0)
		want(t, class+" is passable or invisible", m.Passable || m.Invisible, false)
	}
}

func TestAPresenceThatIsNeitherYesNorNoEarnsAWarning(t *testing.T) {
	file := triangle().set("nodes", `[{"name":"it","mesh":0,"extras":{"solid":"nope"}}]`).glb()
	l, err := level.Load(leveltest.Files("a.glb", file), "a.glb")
	if got := l.Problems.Error(); err != nil || !strings.Contains(got, `"it"`) || !strings.Contains(got, "solid") {
		t.Errorf("got %q and the error %v, want a warning that names the node and the property", got, err)
	}
}
