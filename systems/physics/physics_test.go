package physics_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/systems/playtest"
)

// How far a result may be from what is wanted.
const (
	exact       = 1e-9 // only the rounding of a few float64 operations
	nearlyExact = 1e-6 // rounding that has added up over many ticks
	onMesh      = 1e-5 // a height on a mesh, whose corners are float32
)

type vec = mgl64.Vec3

// The worlds here are written in eye heights. The player starts at the origin and faces -Z.

func quad(a, b, c, d vec) (s string) {
	for _, p := range []vec{a, b, c, d} {
		s += fmt.Sprintln(p[0], p[1], p[2])
	}
	return s
}

// profile is a wide strip of ground through points given as distance ahead and height.
func profile(points ...float64) (s string) {
	for i := 0; i+3 < len(points); i += 2 {
		z0 := -points[i]
		y0 := points[i+1]
		z1 := -points[i+2]
		y1 := points[i+3]
		s += quad(vec{-40, y0, z0}, vec{40, y0, z0}, vec{40, y1, z1}, vec{-40, y1, z1})
	}
	return s
}

func wall(x0, z0, x1, z1 float64) string {
	return quad(vec{x0, 0, z0}, vec{x1, 0, z1}, vec{x1, 3, z1}, vec{x0, 3, z0})
}

var ground = profile(-40, 0, 40, 0)

// course is a world that may be scaled and far from the origin.
type course struct {
	*playtest.Game
	eye    float64
	origin vec
}

func (k course) feet() vec           { return k.Feet().Sub(k.origin).Mul(1 / k.eye) }
func (k course) eyeHeight() float64  { return (c.Eye(k.Player()).Origin.Y - k.origin[1]) / k.eye }
func (k course) body() *collide.Body { return c.Body.Get(k.Player()) }

func start(t testing.TB, world string, plugins ...engine.Plugin) course {
	plugins = append(plugins, playtest.World("PLAYER at=0,0,0 eye=1\nPOLYGON 4\n"+world))
	return course{Game: playtest.New(t, plugins...), eye: 1}
}

// everywhere runs a test at several scales and distances from the origin.
func everywhere(t *testing.T, world string, test func(*testing.T, course)) {
	for _, place := range [][2]float64{{1, 0}, {0.25, 4000}, {0.001, 0}, {300, -4000}} {
		t.Run(fmt.Sprint(place), func(t *testing.T) {
			eye, at := place[0], place[1]
			header := fmt.Sprintf("SCALE %v\nTRANSLATE %v %[2]v %[2]v\nPLAYER at=0,0,0 eye=%[1]v\nPOLYGON 4\n", eye, at)
			test(t, course{playtest.New(t, playtest.World(header+world)), eye, vec{at, at, at}})
		})
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.5f, want %.5f", what, got, want)
	}
}

func TestSpeedsAndTheJump(t *testing.T) {
	everywhere(t, ground, func(t *testing.T, k course) {
		for held, want := range map[string]float64{"forward": 3, "back left": 3, "right run": 6, "left crouch": 1.5} {
			k.Play("30 " + held)
			from := k.feet()
			k.Play("60 " + held)
			near(t, held, k.feet().Sub(from).Len(), want, nearlyExact)
		}
		top := 0.0
		k.Watch("30\n1 jump\n70", func() { top = max(top, k.feet()[1]) })
		near(t, "the jump", top, 1, 0.001)
		near(t, "the landing", k.feet()[1], 0, exact)
		from := k.feet()
		k.Play("1 jump\n20 forward")
		near(t, "steering in the air", k.feet().Sub(from)[2], -0.4, 0.1)
	})
}

func TestStairs(t *testing.T) {
	for _, step := range [][3]float64{{0.15, 0.2, 0}, {0.4, 0.5, 0}, {0.2, 0.3, 0.1}} { // rise, tread, bevel
		points := []float64{-40, 0}
		for i := range 8 {
			at := 1 + float64(i)*(step[1]+step[2])
			points = append(points, at, float64(i)*step[0], at+step[2], float64(i+1)*step[0])
		}
		everywhere(t, profile(append(points, 40, 8*step[0])...), func(t *testing.T, k course) {
			last := k.eyeHeight()
			smooth := func() {
				if !k.body().Grounded || math.Abs(k.eyeHeight()-last) > 0.12 {
					t.Fatalf("%v, tick %d at %v: grounded %v, and the eye moved by %v",
						step, k.Clock.Tick, k.feet(), k.body().Grounded, k.eyeHeight()-last)
				}
				last = k.eyeHeight()
			}
			for _, way := range []string{"", "1 look=30,0\n", "1 look=-90,0\n"} {
				k.Watch(way+"300 forward", smooth)
				near(t, "the top", k.feet()[1], 8*step[0], onMesh)
				k.Watch("160 back run\n20", smooth)
				near(t, "the bottom", k.feet()[1], 0, onMesh)
			}
		})
	}
}

func TestALedgeAboveStepHeightBlocks(t *testing.T) {
	everywhere(t, profile(-9, 0, 1, 0, 1, 0.41, 9, 0.41), func(t *testing.T, k course) {
		k.Play("60 forward run")
		near(t, "the stop", k.feet()[2], -0.8, 0.003)
		k.Play("1 jump\n60 forward")
		near(t, "the height after a jump", k.feet()[1], 0.41, onMesh)
	})
}

func TestSlopes(t *testing.T) {
	for degrees, climbs := range map[float64]bool{20: true, 45.9: true, 46.5: false, 70: false} {
		points := []float64{-9, 0}
		for at := 0.0; at < 12; at += 0.13 {
			points = append(points, 1+at, at*math.Tan(mgl64.DegToRad(degrees)))
		}
		everywhere(t, profile(points...), func(t *testing.T, k course) {
			k.Play("60 forward")
			if !climbs {
				k.Play(strings.Repeat("1 jump forward\n20 forward\n", 9) + "120 forward")
				near(t, fmt.Sprint("the height on ", degrees), k.feet()[1], 0, 0.01)
				return
			}
			last := k.feet()
			k.Watch("60 forward", func() {
				near(t, "a step over the seams", last[2]-k.feet()[2], 0.05, nearlyExact)
				last = k.feet()
			})
			k.Play("20")
			last = k.feet()
			k.Play("200")
			near(t, "creep", k.feet().Sub(last).Len(), 0, 0)
		})
	}
}

func TestPushingIntoACornerOrAGapDoesNotShake(t *testing.T) {
	for _, walls := range []string{
		wall(-0.5, 1, 0, -4) + wall(0.6, 1, 0, -4),
		wall(-3, 0, 0.1, -2) + wall(3, 0, 0.1, -2),
		wall(-9, -1, -0.17, -1) + wall(0.22, -1, 9, -1),
	} {
		everywhere(t, ground+walls, func(t *testing.T, k course) {
			k.Play("1 look=-3,0\n200 forward run")
			rest := k.feet()
			k.Watch("100 forward run", func() { near(t, "the shake", k.feet().Sub(rest).Len(), 0, 0.0005) })
			k.Play("30 back")
			near(t, "the way back", k.feet()[2]-rest[2], 1.3, 0.15)
		})
	}
}

func TestSpeedIsEvenAlongAFinelyCutWall(t *testing.T) {
	world := ground
	round := func(x float64) float64 { return math.Round(x*4000) / 4000 }
	for z := 1.0; z > -20; z -= 0.07 {
		world += wall(round(1+0.3*z), round(z), round(1+0.3*(z-0.07)), round(z-0.07))
	}
	everywhere(t, world, func(t *testing.T, k course) {
		k.Play("150 forward")
		last := k.feet()
		k.Watch("150 forward", func() {
			near(t, "a step", k.feet().Sub(last).Len(), 0.05/math.Hypot(1, 0.3), 0.0005)
			last = k.feet()
		})
	})
}

func TestNothingTunnels(t *testing.T) {
	const tolerance = 1e-6
	everywhere(t, ground+profile(-9, 3, 5, 3, 5, 0), func(t *testing.T, k course) {
		for _, v := range []vec{{0, 200, 0}, {0, -200, 0}, {3, 0, -200}, {0, 2e5, -2e5}} {
			k.body().Velocity = v.Mul(k.eye)
			k.Watch("3", func() {
				if p := k.feet(); p[1] < -tolerance || p[1] > 1.9001 || p[2] < -4.8 {
					t.Fatalf("thrown at %v, it got to %v", v, p)
				}
			})
		}
	})
}

func TestCrouchingUnderALowCeilingKeepsTheEyeBelowIt(t *testing.T) {
	everywhere(t, ground+profile(1, 3, 1, 0.7, 3, 0.7, 3, 3), func(t *testing.T, k course) {
		k.Play("60 forward")
		near(t, "the stop", k.feet()[2], -0.8, 0.003)
		k.Watch("50 forward crouch\n1 jump\n30", func() {
			if k.feet()[2] < -0.81 && k.eyeHeight() > 0.7-0.06 {
				t.Fatalf("the eye is at %v", k.eyeHeight())
			}
		})
		k.Play("120 forward\n40")
		near(t, "the eye, outside", k.eyeHeight(), 1, nearlyExact)
	})
}

func TestTheNearPlaneStaysOutOfAWall(t *testing.T) {
	k := start(t, ground+wall(-9, -1, 9, -1)+profile(-9, 1.15, 9, 1.15))
	c.Camera.Get(k.Player()).FOV = 120
	k.Watch("60 forward\n30 forward jump look=2,3", func() {
		view := c.Frame.Get(k.World).View
		for _, corner := range [][2]float64{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
			if p := view.Eye().AddScaled(view.Direction(corner[0], corner[1]), view.Near); p.Z < -1 || p.Y > 1.15 {
				t.Fatalf("a corner is at %v", p)
			}
		}
	})
}

func TestStarts(t *testing.T) {
	thick := wall(-0.25, 9, 0.45, 9) + wall(0.45, 9, 0.45, -9) + wall(0.45, -9, -0.25, -9) + wall(-0.25, -9, -0.25, 9)
	for world, want := range map[string]vec{
		"PLAYER at=0,0,0\n" + ground + wall(-0.05, 9, -0.05, -9):      {0.15, 0, 0},
		"PLAYER at=0,0,0\n" + profile(0, 0, 9, 0) + wall(-9, 0, 9, 0): {0, 0, -0.2},
		"PLAYER at=0,0,0\n" + ground + thick:                          {-0.5, 0, 0},
		"PLAYER at=0,-0.2,0\n" + ground:                               {0, 0, 0},
		ground + wall(5, 0, 9, 0):                                     {0, 0, 0},
		profile(10, 2, 20, 2) + profile(10, 5, 20, 5):                 {0, 2, -15},
	} {
		world = strings.Replace("PLAYER eye=1\n"+world, "\nPLAYER", "", 1)
		k := course{Game: playtest.New(t, playtest.World("POLYGON 4\n"+world)), eye: 1}
		k.Play("1")
		if k.feet().Sub(want).Len() > 0.1 || !k.body().Grounded {
			t.Errorf("the start is %v, want %v, in\n%s", k.feet(), want, world)
		}
	}
}

func TestFallingOutReturnsToTheStart(t *testing.T) {
	k := start(t, profile(-1, 0, 1, 0))
	k.Play("40 forward\n200")
	near(t, "the distance from the start", k.feet().Len(), 0, 0)
}

func TestWithNoFloorThePlayerFliesEveryWay(t *testing.T) {
	k := start(t, wall(-9, -50, 9, -50))
	k.Play("30\n45 roll-left\n1 look=0,90\n60 forward\n20")
	near(t, "the miss", k.feet().Sub(vec{-3, 0, 0}).Len(), 0, 0.01)
}
