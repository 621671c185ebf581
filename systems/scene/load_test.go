package scene_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

func TestAClassesErrorNamesTheGLTFNode(t *testing.T) {
	g := playtest.New(t, playtest.World(floor(0)))
	classes := c.Classes.Get(g.World)
	*classes = append(*classes, c.Class{
		Name:  "crane",
		Spawn: func(*ecs.Entry, *level.Keys) error { return errors.New("move= is missing") },
	})
	const file = `{"asset":{"version":"2.0"},"nodes":[{"name":"north","extras":{"class":"crane"}}]}`
	files := fstest.MapFS{
		"a.txt":  {Data: []byte(floor(0) + "INCLUDE a.gltf\n")},
		"a.gltf": {Data: []byte(file)},
	}
	_, err := scene.Load(g.World, files, "a.txt")
	const want = `node "north": crane: move= is missing`
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want it to say %s", err, want)
	}
}
