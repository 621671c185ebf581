package transform_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/save"
	"github.com/warren/warren/systems/scene"
)

const floor = "PLAYER at=0,0,0 eye=1.6\nPOLYGON 4\n-30 0 30\n30 0 30\n30 0 -30\n-30 0 -30\n"

var (
	gunOffset    = mgl64.Translate3D(0.2, -0.1, -0.5)
	muzzleOffset = mgl64.Translate3D(0, 0, -0.3)
)

// arm gives the player a gun, which has a muzzle.
func arm(g *playtest.Game) (gun, muzzle *ecs.Entry) {
	gun = g.World.Spawn()
	c.Transform.SetValue(gun, c.TransformData{Matrix: gunOffset, Parent: g.Player().Entity(), OnCamera: true})
	muzzle = g.World.Spawn()
	c.Transform.SetValue(muzzle, c.TransformData{Matrix: muzzleOffset, Parent: gun.Entity()})
	return gun, muzzle
}

// inView returns where an entity is drawn, as seen from the frame's view.
func inView(e *ecs.Entry) mgl64.Mat4 {
	return c.Frame.Get(e.World).View.Frame.Mat4().Inv().Mul4(drawn(e))
}

func hold(g *playtest.Game, keys ...string) {
	devices := c.Devices.Get(g.World)
	for _, key := range keys {
		devices.Keys = append(devices.Keys, c.KeyEvent{Key: key, Amount: 1})
	}
}

func TestWhatIsOnTheCameraStandsStillInTheViewInEveryFrame(t *testing.T) {
	g := playtest.New(t, playtest.World(floor))
	gun, muzzle := arm(g)
	controls := c.Controls.Get(g.World)
	controls.Bind(c.Forward, "w")
	controls.Bind(c.TurnLeft, "q")
	hold(g, "w", "q")
	bobbed := false
	for frame := range 200 {
		c.Devices.Get(g.World).Motion = [2]float64{float64(frame % 7), -1}
		step(t, g)
		wantMatrix(t, "the gun", inView(gun), gunOffset)
		wantMatrix(t, "its muzzle", inView(muzzle), gunOffset.Mul4(muzzleOffset))
		bobbed = bobbed || c.WalkBob.Get(g.Player()).Offset != 0
	}
	if angles := c.Camera.Get(g.Player()); !bobbed || angles.Yaw == 0 || angles.Pitch == 0 {
		t.Errorf("got bob %v, yaw %v and pitch %v, want all three", bobbed, angles.Yaw, angles.Pitch)
	}
}

func TestWhatIsOnTheCameraStaysInTheViewThroughAPortal(t *testing.T) {
	portals := "PORTAL a to=b\n-1 0 -2\n1 0 -2\n1 3 -2\n-1 3 -2\n" +
		"PORTAL b to=a\n20 0 -1\n20 0 1\n20 3 1\n20 3 -1\n"
	g := playtest.New(t, playtest.World(floor+portals))
	gun, _ := arm(g)
	hold(g, "w")
	for range 200 {
		step(t, g)
		wantMatrix(t, "the gun", inView(gun), gunOffset)
	}
	if got := g.Feet(); got.X() < 10 {
		t.Errorf("the player is at %v, want beyond the portal", got)
	}
}

func TestTheRulesSeeWhatIsOnTheCameraAtTheEye(t *testing.T) {
	const tolerance = 1e-9
	g := playtest.New(t, playtest.World(floor))
	gun, muzzle := arm(g)
	g.Watch("1 look=40,25\n30 forward\n20 crouch", func() {
		want := c.Eye(g.Player()).Mat4().Mul4(gunOffset).Mul4(muzzleOffset)
		wantMatrix(t, "WorldOf", c.WorldOf(muzzle).Mat4(), want)
		wantMatrix(t, "WorldTransform", c.WorldTransform.Peek(muzzle).Mat4(), want)
	})
	target := mgl64.Vec3{3, 2, 1}
	c.MoveTo(gun, target)
	if got := c.Position(gun); got.Sub(target).Len() > tolerance {
		t.Errorf("MoveTo put it at %v, want %v", got, target)
	}
}

func TestRecoilIsBlendedBetweenTicksUnlessItIsAJump(t *testing.T) {
	recoil := func() {}
	g := playtest.New(t, playtest.World(floor), everyTick(func() { recoil() }))
	gun, _ := arm(g)
	g.Play("2")
	recoil = func() { c.Transform.Get(gun).Translate(mgl64.Vec3{0, 0, 0.1}) }
	for range 4 {
		step(t, g)
		wantMatrix(t, "in recoil", inView(gun), gunOffset.Mul4(mgl64.Translate3D(0, 0, 0.1*g.Clock.Alpha)))
	}
	recoil = func() { c.Transform.Get(gun).Teleport(gunOffset.Col(3).Vec3()) }
	step(t, g)
	wantMatrix(t, "after a jump", inView(gun), gunOffset)
}

func TestAMovingPartOfWhatIsOnTheCameraIsBlendedBetweenTicks(t *testing.T) {
	slide := func() {}
	g := playtest.New(t, playtest.World(floor), everyTick(func() { slide() }))
	_, muzzle := arm(g)
	g.Play("2")
	slide = func() { c.Transform.Get(muzzle).Translate(mgl64.Vec3{0, 0, 0.1}) }
	for range 4 {
		step(t, g)
		want := gunOffset.Mul4(muzzleOffset).Mul4(mgl64.Translate3D(0, 0, 0.1*g.Clock.Alpha))
		wantMatrix(t, "the muzzle", inView(muzzle), want)
	}
}

func TestAnOrdinaryChildOfThePlayerDoesNotTurnWithTheView(t *testing.T) {
	g := playtest.New(t, playtest.World(floor))
	gun, muzzle := arm(g)
	g.Play("1 look=40,25")
	c.Transform.Get(gun).OnCamera = false
	g.Play("1")
	wantMatrix(t, "the muzzle", drawn(muzzle), gunOffset.Mul4(muzzleOffset))
}

func TestWhatIsDroppedWithoutMovingIsDrawnInItsOwnPlaceAgain(t *testing.T) {
	// Like a camera shake, this moves the view but not the eye that the rules see.
	raiseView := engine.Func("raise-view", func(app *engine.App) error {
		app.Add(engine.System{
			Name: "raise-view", Stage: engine.Transform,
			After: []string{"camera"}, Before: []string{"transform.on-camera"},
			Run: func(app *engine.App) error {
				c.Frame.Get(app.World).View.Frame.Origin.Y += 0.1
				return nil
			},
		})
		return nil
	})
	g := playtest.New(t, playtest.World(floor), raiseView)
	gun, _ := arm(g)
	g.Play("30")
	place := c.WorldTransform.Peek(gun).Mat4()
	if drawn(gun) == place {
		t.Fatal("the held gun is drawn at its WorldTransform, want it raised with the view")
	}
	c.Transform.SetValue(gun, c.TransformData{Matrix: place})
	g.Play("1")
	wantMatrix(t, "the gun", drawn(gun), place)
}

func TestAnotherCameraSeesAGunAtItsOwnersEye(t *testing.T) {
	g := playtest.New(t, playtest.World(floor))
	gun, _ := arm(g)
	camera.Hold(g.World, script.Pose{Eye: mgl64.Vec3{5, 5, 5}})
	g.Play("1 look=40,25\n10 forward")
	wantMatrix(t, "the gun", drawn(gun), c.Eye(g.Player()).Mat4().Mul4(gunOffset))
}

func TestASaveKeepsWhatIsOnTheCamera(t *testing.T) {
	weapon := ecs.NewTag("Weapon")
	saveWeapons := engine.Func("weapons", func(app *engine.App) error {
		c.Save(app.World, "weapon", weapon)
		return nil
	})
	original := playtest.New(t, playtest.World(floor), saveWeapons)
	gun, _ := arm(original)
	gun.AddComponent(weapon)
	original.Play("1 look=40,25\n20 forward")
	file := filepath.Join(t.TempDir(), "save.json")
	if err := save.Write(original.World, file); err != nil {
		t.Fatal(err)
	}
	loaded := playtest.New(t, playtest.World(floor), saveWeapons)
	if err := save.Read(loaded.World, file); err != nil {
		t.Fatal(err)
	}
	for _, g := range []*playtest.Game{original, loaded} {
		g.Play("1 look=-10,5\n20 forward")
	}
	loadedGun := weapon.MustFirst(loaded.World)
	wantMatrix(t, "in the view", inView(loadedGun), gunOffset)
	if got, want := c.WorldTransform.GetValue(loadedGun), c.WorldTransform.GetValue(gun); got != want {
		t.Errorf("the loaded gun is at %v, want %v", got, want)
	}
}

func TestAFrameWithSomethingOnTheCameraAllocatesNothing(t *testing.T) {
	g := playtest.New(t, playtest.World(floor))
	arm(g)
	g.Play("5")
	turn := func() {
		c.Camera.Get(g.Player()).Yaw += 10
		step(t, g)
	}
	if got := testing.AllocsPerRun(50, turn); got != 0 {
		t.Errorf("got %v allocations in a frame, want 0", got)
	}
}

func TestACycleOfCamerasIsAnError(t *testing.T) {
	g := playtest.New(t)
	a := g.World.Spawn(c.Camera)
	b := g.World.Spawn(c.Camera)
	c.Transform.SetValue(a, c.TransformData{Parent: b.Entity(), OnCamera: true})
	c.Transform.SetValue(b, c.TransformData{Parent: a.Entity(), OnCamera: true})
	if err := g.Step(0); err == nil || !strings.Contains(err.Error(), "its own ancestor") {
		t.Errorf("got %v, want an error that names the cycle", err)
	}
}

func TestWhatIsOnTheCameraIsNotSolid(t *testing.T) {
	g := playtest.New(t)
	var box mesh.Builder
	box.Box(mesh.Plain(1, 1, 1), mgl64.Vec3{9, -1, -1}, mgl64.Vec3{11, 1, 1})
	held := g.World.Spawn(c.Transform)
	c.Triangles.SetValue(held, c.TrianglesData{Mesh: box.Mesh()})
	c.Transform.Get(held).Parent = g.World.Spawn(c.Transform, c.Camera).Entity()
	for _, onCamera := range []bool{false, true, false} {
		c.Transform.Get(held).OnCamera = onCamera
		g.Play("1")
		_, hit := c.Solids.Get(g.World).Ray(mgl64.Vec3{5, 0, 0}, mgl64.Vec3{1, 0, 0}, 10, ecs.Null)
		if hit == onCamera {
			t.Errorf("with OnCamera %v: got hit %v, want %v", onCamera, hit, !onCamera)
		}
	}
}

func TestWhatIsOnTheCameraGoesToTheNextLevel(t *testing.T) {
	g := playtest.New(t, playtest.World(floor, "next.txt", floor))
	gun, _ := arm(g)
	g.Play("1 look=40,25")
	scene.Change(g.World, "next.txt")
	g.Play("2")
	if got, want := c.Level.Get(g.World).Name, "next.txt"; got != want {
		t.Fatalf("the player is in %s, want %s", got, want)
	}
	wantMatrix(t, "the gun", inView(gun), gunOffset)
}
