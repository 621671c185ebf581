package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/geom"
)

func tangent(degrees float64) float64 { return math.Tan(mgl64.DegToRad(degrees)) }

// keepsSpeed gets up to speed, jumps again and again, and requires the same horizontal speed in every tick.
func keepsSpeed(t *testing.T, k course, yaw int, gait string, speed float64) {
	t.Helper()
	const tolerance = 1e-4
	k.Play(fmt.Sprintf("1 look=%d,0\n20 %s", yaw, gait))
	last := k.feet()
	airborne := 0
	k.Watch(strings.Repeat(fmt.Sprintf("1 jump %s\n66 %[1]s\n", gait), 3), func() {
		got := geom.V(k.feet().Sub(last)).Horizontal().Len() * engine.TickRate
		if math.Abs(got-speed) > tolerance {
			t.Fatalf("%s at yaw %d, tick %d, at %v: the speed is %v, want %v",
				gait, yaw, k.Clock.Tick, k.feet(), got, speed)
		}
		last = k.feet()
		if !k.body().Grounded {
			airborne++
		}
	})
	if want := 60; airborne < want {
		t.Errorf("%s at yaw %d: %d ticks in the air, want at least %d", gait, yaw, airborne, want)
	}
}

// keepsSpeedEveryWay walks and runs up, across and down.
func keepsSpeedEveryWay(t *testing.T, world string) {
	t.Helper()
	for _, yaw := range []int{0, 35, 80, 90, 180} {
		keepsSpeed(t, start(t, world), yaw, "forward", 3)
		keepsSpeed(t, start(t, world), yaw, "forward run", 6)
	}
}

func TestAJumpKeepsItsSpeedOnEveryWalkableSlope(t *testing.T) {
	for _, degrees := range []float64{1, 3, 5.7, 15, 30, 40, 45.9} {
		t.Run(fmt.Sprint(degrees), func(t *testing.T) {
			rise := 40 * tangent(degrees)
			keepsSpeedEveryWay(t, profile(-40, -rise, 40, rise))
		})
	}
}

func TestAJumpKeepsItsSpeedLandingOnARamp(t *testing.T) {
	for foot := 2.0; foot < 6; foot += 0.37 {
		everywhere(t, profile(-9, 0, foot, 0, foot+30, 29), func(t *testing.T, k course) {
			keepsSpeed(t, k, 0, "forward run", 6)
		})
	}
}

func TestAJumpOverAGapKeepsItsSpeedOntoARamp(t *testing.T) {
	for height := 0.3; height < 0.9; height += 0.02 {
		keepsSpeed(t, start(t, profile(-9, 0, 1.5, 0)+profile(3.5, height, 33.5, height+29)), 0, "forward run", 6)
	}
}

func TestAJumpKeepsItsSpeedOnStairs(t *testing.T) {
	for _, step := range []struct{ rise, tread, bevel float64 }{{0.15, 0.2, 0}, {0.4, 0.5, 0}, {0.2, 0.3, 0.1}} {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			points := []float64{-40, 0}
			for i := range 120 {
				at := 0.5 + float64(i)*(step.tread+step.bevel)
				points = append(points, at, float64(i)*step.rise, at+step.bevel, float64(i+1)*step.rise)
			}
			keepsSpeedEveryWay(t, profile(points...))
		})
	}
}

func TestAJumpKeepsItsSpeedOnRoughGround(t *testing.T) {
	const half, cell = 32, 0.7
	r := rand.New(rand.NewPCG(3, 3))
	var heights [2*half + 1][2*half + 1]float64
	for x := range heights {
		for z := range heights[x] {
			heights[x][z] = -0.4*r.Float64() - 0.1*float64(z-half)
		}
	}
	corner := func(x, z int) vec { return vec{float64(x-half) * cell, heights[x][z], float64(z-half) * cell} }
	var world strings.Builder
	for x := range 2 * half {
		for z := range 2 * half {
			world.WriteString(quad(corner(x, z), corner(x, z+1), corner(x+1, z+1), corner(x+1, z)))
		}
	}
	for _, yaw := range []int{0, 35, 90, 200} {
		k := start(t, world.String())
		k.Play("30")
		keepsSpeed(t, k, yaw, "forward run", 6)
	}
}

func TestFlyingIntoASlopeGlidesUpIt(t *testing.T) {
	k := start(t, profile(-9, 0, 1, 0, 21, 10))
	k.Play("1 fly\n30 forward")
	from := k.feet()
	k.Play("60 forward")
	near(t, "the distance", from[2]-k.feet()[2], 3, nearlyExact)
}

// highestReached jumps at whatever is ahead, with many timings, and returns the highest that the player stood.
func highestReached(k course, gait string) (highest float64) {
	for wait := 1; wait < 60; wait += 3 {
		k.Watch(fmt.Sprintf("%d back\n%d %s\n1 jump %[3]s\n70 %[3]s", wait/2+1, wait, gait), func() {
			if k.body().Grounded {
				highest = max(highest, k.feet()[1])
			}
		})
	}
	return highest
}

func TestJumpingDoesNotClimbASteepSlope(t *testing.T) {
	for _, degrees := range []float64{46.5, 55, 70, 85} {
		for _, top := range []float64{1.3, 6} {
			world := profile(-40, 0, 1, 0, 1+top/tangent(degrees), top, 40, top)
			for _, gait := range []string{"forward", "forward run"} {
				got := highestReached(start(t, world), gait)
				near(t, fmt.Sprintf("%s at %v degrees, %v high: the highest stand", gait, degrees, top), got, 0, 0.01)
			}
		}
	}
}

func TestAJumpReachesNoLedgeAboveItsHeight(t *testing.T) {
	for height, want := range map[float64]float64{0.98: 0.98, 1.02: 0} {
		k := start(t, profile(-40, 0, 1, 0, 1, height, 200, height))
		near(t, fmt.Sprint("the highest stand at a ledge of ", height), highestReached(k, "forward run"), want, onMesh)
	}
}
