package main

import (
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

var house = scene.Plugin{FS: files, Files: []string{"house.glb"}}

func TestTheRobotComesUpAndRaisesItsArm(t *testing.T) {
	g := playtest.New(t, robots{}, house)
	g.Play("300")
	robot, _ := c.Animator.First(g.World)
	if distance := c.Position(robot).Sub(g.Feet()).Len(); distance > keptAway || distance < keptAway-0.5 {
		t.Errorf("got %v from the player, want just under %v", distance, keptAway)
	}
	arm, err := c.JointWorld(robot, "arm.right")
	if err != nil || arm.Y.Y < 0.5 { // a bone points along its Y
		t.Errorf("got an arm along %v and the error %v, want it raised", arm.Y, err)
	}
}

func TestTheDoorFromBlenderLetsThePlayerThrough(t *testing.T) {
	g := playtest.New(t, house)
	g.Play("240 forward")
	if z := g.Feet().Z(); z > -6 {
		t.Errorf("got to z=%v, want the far wall of the second room", z)
	}
}

func TestAnAddedModelBringsNoLightOfItsOwn(t *testing.T) {
	g := playtest.New(t, robots{}, house)
	lights := 0
	for range c.Light.Iter(g.World) {
		lights++
	}
	if _, hasSky := c.Sky.First(g.World); hasSky || lights != 2 {
		t.Errorf("got %d lights and a sky: %v, want the house's 2 and none", lights, hasSky)
	}
}

func TestAModelByItselfIsSeenFromInFrontInDaylight(t *testing.T) {
	g := playtest.New(t, scene.Plugin{FS: files, Files: []string{"robot.glb"}})
	g.Play("30")
	if eye := c.Eye(g.Player()).Position(); eye.Z() < 1.5 || eye.Z() > 3 || eye.Y() < 0.7 || eye.Y() > 0.9 {
		t.Errorf("got the eye at %v, want it about 2 in front of the robot's middle", eye)
	}
	if light, ok := c.Light.First(g.World); !ok || !c.Light.Peek(light).Sun {
		t.Error("it has no sun")
	}
}

func TestWhatIsDetachedStaysWhereItWas(t *testing.T) {
	g := playtest.New(t, robots{}, house)
	robot, _ := c.Animator.First(g.World)
	torch := g.World.Spawn(c.Transform)
	if err := c.Attach(torch, robot, c.AttachmentData{Joint: "arm.left"}); err != nil {
		t.Fatal(err)
	}
	g.Play("30")
	want, robotWas := c.Position(torch), c.Position(robot)
	c.Detach(torch)
	g.Play("60")
	if got := c.Position(torch); got != want || c.Position(robot) == robotWas {
		t.Errorf("got the torch at %v and the robot at %v, want %v and a robot that has moved", got, c.Position(robot), want)
	}
}
