package save_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

func TestASaveKeepsTheLightThatAPluginGaveALevel(t *testing.T) {
	const world = "AMBIENT 1 1 1\n" + ground
	ambient := mesh.RGB{0.5, 0.25, 0}
	slope := mgl64.Vec3{0, 0.5, 0}
	toneMap := level.ToneMap{Exposure: 2}

	g := play(t, world)
	root := c.Ambient.MustFirst(g.World)
	c.Ambient.SetValue(root, ambient)
	c.AmbientSlope.SetValue(root, slope)
	c.ToneMap.SetValue(root, toneMap)

	loaded := play(t, world).load(g.save())
	root = c.Ambient.MustFirst(loaded.World)
	if got := c.Ambient.GetValue(root); got != ambient {
		t.Errorf("got the ambient light %v, want %v", got, ambient)
	}
	if !root.HasComponent(c.AmbientSlope) || c.AmbientSlope.GetValue(root) != slope {
		t.Errorf("the ambient light has lost its slope of %v", slope)
	}
	if !root.HasComponent(c.ToneMap) || c.ToneMap.GetValue(root) != toneMap {
		t.Errorf("the level has lost its tone map %+v", toneMap)
	}
}
