package scene_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/systems/internal/levels"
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

// savingFS replaces one file as soon as it has been opened.
type savingFS struct {
	fstest.MapFS
	name, next string
}

func (s *savingFS) Open(name string) (fs.File, error) {
	file, err := s.MapFS.Open(name)
	if name == s.name {
		s.MapFS[name] = &fstest.MapFile{Data: []byte(s.next)}
	}
	return file, err
}

func TestAFileThatIsSavedDuringALoadIsReadAgain(t *testing.T) {
	for _, saved := range []string{"a.txt", "b.txt"} {
		g := playtest.New(t, playtest.World(floor(0)))
		files := &savingFS{name: saved, next: floor(1) + "ENTITY place name=added\n", MapFS: fstest.MapFS{
			"a.txt": {Data: []byte(floor(1) + "INCLUDE b.txt\n")},
			"b.txt": {Data: []byte(floor(2))},
		}}
		first, _ := levels.Of(g.World).Read(files, "a.txt")
		second, err := levels.Of(g.World).Read(files, "a.txt")
		if err != nil || second == first {
			t.Errorf("%s was saved: got the error %v and the same level %v, want neither", saved, err, second == first)
		}
	}
}
