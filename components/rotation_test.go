package components_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

func randomPoint(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
}

func near(a, b mgl64.Vec3) bool { return a.Sub(b).Len() < 1e-9 }

func TestATransformIsItsPositionTimesItsRotationTimesItsScale(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var transform c.TransformData
	for range 200 {
		position := randomPoint(random)
		rotation := mgl64.QuatRotate(2*math.Pi*random.Float64(), randomPoint(random).Normalize())
		scale := mgl64.Vec3{random.NormFloat64(), 0.1 + random.Float64(), 0.1 + random.Float64()}
		setters := []func(){
			func() { transform.SetPosition(position) },
			func() { transform.SetRotation(rotation) },
			func() { transform.SetScaling(scale) },
		}
		for _, i := range random.Perm(len(setters)) {
			setters[i]()
		}
		point := randomPoint(random)
		scaled := mgl64.Vec3{point[0] * scale[0], point[1] * scale[1], point[2] * scale[2]}
		got := mgl64.TransformCoordinate(point, transform.Matrix)
		want := position.Add(rotation.Rotate(scaled))
		if !near(got, want) {
			t.Fatalf("%v goes to %v, want %v", point, got, want)
		}
		if !near(transform.Scaling(), scale) || !near(transform.Rotation().Rotate(point), rotation.Rotate(point)) {
			t.Fatalf("read back %v and %v, want %v and %v", transform.Scaling(), transform.Rotation(), scale, rotation)
		}
	}
}

func TestLookAtTurnsTheFrontToAPointOfTheWorld(t *testing.T) {
	const tolerance = 1e-9
	random := rand.New(rand.NewPCG(7, 8))
	w := ecs.NewWorld()
	parent := w.Spawn(c.Transform)
	e := w.Spawn()
	c.Transform.Get(parent).Rotate(40, mgl64.Vec3{0, 1, 0})
	c.Transform.SetValue(e, c.TransformData{Parent: parent.Entity()})
	c.Transform.Get(e).Scale(2, 2, 2)
	for i := range 100 {
		target := randomPoint(random)
		if i%10 == 0 {
			target = mgl64.Vec3{0, target.Y(), 0} // straight up or down
		}
		c.LookAt(e, target)
		front := c.ToWorld(e, mgl64.Vec3{0, 0, -1})
		right := c.ToWorld(e, mgl64.Vec3{1, 0, 0})
		if want := target.Normalize().Mul(2); !near(front, want) || math.Abs(right.Y()) > tolerance {
			t.Fatalf("the front is at %v and the right at %v, want %v and a level right", front, right, want)
		}
	}
}

func nearMatrix(a, b mgl64.Mat4) bool {
	return a.ApproxFuncEqual(b, func(x, y float64) bool { return math.Abs(x-y) < 1e-9 })
}

func TestANegativeScaleKeepsTheRotation(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	rotation := mgl64.QuatRotate(1, mgl64.Vec3{1, 2, 3}.Normalize())
	var transform c.TransformData
	transform.SetRotation(rotation)
	for range 100 {
		scale := randomPoint(random)
		want := rotation.Mat4().Mul4(mgl64.Scale3D(scale.Elem()))
		for range 2 {
			transform.SetScaling(scale)
			if !nearMatrix(transform.Matrix, want) {
				t.Fatalf("scaled by %v: got %v, want %v", scale, transform.Matrix, want)
			}
		}
		transform.Scale(1, -1, -1)
		if got, want := transform.Scaling(), (mgl64.Vec3{scale[0], -scale[1], -scale[2]}); !near(got, want) {
			t.Fatalf("got a scale of %v, want %v", got, want)
		}
	}
}

func TestLookAtTurnsTheFrontOfAMirroredEntity(t *testing.T) {
	want := mgl64.Vec3{1, 0, 0}
	for _, scale := range []mgl64.Vec3{{-1, 1, 1}, {1, -1, 1}, {1, 1, -1}, {-1, -1, -1}} {
		var transform c.TransformData
		transform.SetScaling(scale)
		transform.LookAt(want)
		if got := transform.Affine().Forward(); !near(got, want) {
			t.Errorf("scaled by %v: got %v, want %v", scale, got, want)
		}
	}
}

func TestLookAtAimsAWalkersViewFromItsEye(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	e := ecs.NewWorld().Spawn(c.Transform, c.Walker, c.Body)
	c.Camera.SetValue(e, c.CameraData{Yaw: 70, Pitch: -20, Height: 1.6})
	c.Transform.Get(e).Rotate(40, mgl64.Vec3{0, 1, 0})
	before := c.Transform.GetValue(e)
	for i := range 100 {
		target := randomPoint(random)
		if i%10 == 0 {
			target = mgl64.Vec3{0, target.Y(), 0} // straight up or down
		}
		c.LookAt(e, target)
		eye := c.Eye(e)
		if got, want := eye.Forward(), target.Sub(eye.Position()).Normalize(); !near(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if got := c.Transform.GetValue(e); got != before {
		t.Errorf("got the transform %v, want %v", got, before)
	}
}

func TestRotatingAboutAZeroAxisChangesNothing(t *testing.T) {
	want := c.At(mgl64.Vec3{1, 2, 3})
	got := want
	got.Rotate(30, mgl64.Vec3{})
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
