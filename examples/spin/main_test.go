package main

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/components"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

func TestTheSignTurnsOnTheSpot(t *testing.T) {
	const tolerance = 1e-9
	game := playtest.New(t, scene.Plugin{FS: files, Files: []string{"world.txt"}}, Spin{"sign", 45})
	game.Play("120")
	edge := components.ToWorld(game.Find("sign"), mgl64.Vec3{0.3, 0, 0})
	if edge.Sub(mgl64.Vec3{0, 0, -1.5}).Len() > tolerance {
		t.Errorf("after a quarter turn the edge is at %v", edge)
	}
}
