package lighting

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/mesh"
)

// stage plans frames as the culling system does. Its objects are upright boxes, so rays are easy to test.
type stage struct {
	*rand.Rand
	scene   cull.Scene
	planner Planner
	culler  cull.Culler
	list    cull.List
	grid    Grid
	mode    cull.Mode
	eye     geom.Vec
	jobs    []Job // of the last frame
}

const (
	floorID    = 0
	maxTexture = 16384
)

// newStage starts with a floor, and room above it for light to be followed.
func newStage(seed uint64) *stage {
	s := &stage{Rand: rand.New(rand.NewPCG(seed, 1)), eye: geom.Vec{Y: 60}}
	s.scene.Scale = 1
	s.planner.SetQuality(256, maxTexture)
	s.setBox(floorID, geom.Vec{X: -20, Y: -1, Z: -20}, geom.Vec{X: 40, Y: 1, Z: 40})
	s.setBox(floorID+1, geom.Vec{X: -20, Z: -20}, geom.Vec{X: 0.1, Y: 5, Z: 0.1})
	return s
}

func (s *stage) setBox(id int, corner, size geom.Vec) {
	var b mesh.Builder
	b.Box(mesh.Plain(1, 1, 1), mgl64.Vec3{}, size.Mgl())
	place := geom.Shift(corner)
	s.scene.Set(id, b.Mesh(), &place)
}

func (s *stage) point() geom.Vec {
	return geom.Vec{X: 30*s.Float64() - 15, Y: 0.1 + 3*s.Float64(), Z: 30*s.Float64() - 15}
}

// setLamp marks a lamp with its number, as its red, so that it can be found in the table.
func (s *stage) setLamp(id int, at geom.Vec, reach float64) {
	s.planner.Set(id, &Light{At: at, Toward: geom.Up(-1), Color: [3]float32{float32(id), 1, 1}, Range: reach})
}

// change adds, moves or removes a wall or a lamp.
func (s *stage) change() {
	id := floorID + 2 + s.IntN(20)
	switch s.IntN(8) {
	case 0:
		s.scene.Set(id, nil, nil)
	case 1:
		s.planner.Set(id, nil)
	case 2, 3:
		s.setLamp(id, s.point(), 3+8*s.Float64())
	default:
		corner := s.point()
		corner.Y = 0
		s.setBox(id, corner, geom.Vec{X: 0.2 + 4*s.Float64(), Y: 4, Z: 0.2 + 4*s.Float64()})
	}
}

// frame plans a view straight down from the eye.
func (s *stage) frame() {
	s.scene.Commit()
	s.planner.Begin(&s.scene, s.mode)
	down := geom.Affine{X: geom.Vec{X: 1}, Y: geom.Vec{Z: -1}, Z: geom.Up(1), Origin: s.eye}
	view := cull.Perspective(down, 90, 200, 200)
	view.Near, view.Far = 0.01, 1000
	s.culler.Cull(&s.scene, &view, s.mode, &s.list)
	s.planner.Look(&s.culler, []geom.Box{geom.Box{}.Grown(1e9)}, s.eye, &s.grid)
	s.planner.Finish(s.eye)
	s.planner.Fill(&s.grid, s.eye)
	s.jobs = slices.Clone(s.planner.Jobs)
	s.planner.JobsDone()
	s.scene.Begin(true)
}

// lampsAt reads the numbers of the lamps for a point, as the shader does.
func (s *stage) lampsAt(p geom.Vec) (ids []int) {
	g := &s.grid
	at := floor(p.Sub(s.eye).Sub(g.Origin).Mul(1 / g.Cell))
	cell := 0
	for axis := 2; axis >= 0; axis-- {
		cell = cell*g.Size[axis] + max(0, min(int(at.Axis(axis)), g.Size[axis]-1))
	}
	for row := int(s.planner.Cells[g.First+cell]); ; row += 2 {
		if color := s.planner.Table[row+1]; color[1] > 0 {
			ids = append(ids, int(color[0]))
		}
		if s.planner.Table[row][3] < 0 {
			return ids
		}
	}
}

// firstBox returns the first object on the way between two points, or -1, by trying them all.
func (s *stage) firstBox(from, to geom.Vec) int {
	first, nearest := -1, 1.0
	for id, object := range s.scene.Objects {
		if object.Mesh == nil {
			continue
		}
		box, enter, leave := s.scene.Box(id), 0.0, 1.0
		for axis := range 3 {
			step := to.Axis(axis) - from.Axis(axis)
			low, high := (box.Min.Axis(axis)-from.Axis(axis))/step, (box.Max.Axis(axis)-from.Axis(axis))/step
			enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
		}
		if enter < leave && enter < nearest {
			first, nearest = id, enter
		}
	}
	return first
}

func TestEveryLampThatReachesAVisiblePointIsInItsCell(t *testing.T) {
	s, reached := newStage(1), 0
	for frame := range 150 {
		s.change()
		s.frame()
		for range 60 {
			p := s.point()
			if s.firstBox(s.eye, p) >= 0 {
				continue
			}
			for id, l := range s.planner.lamps {
				if l.At.Sub(p).Len() >= l.Range || s.firstBox(l.At, p) >= 0 {
					continue
				}
				reached++
				if got := s.lampsAt(p); !slices.Contains(got, id) {
					t.Fatalf("frame %d: the lamps at %v are %v, want %d among them", frame, p, got, id)
				}
			}
		}
	}
	if reached < 1000 {
		t.Errorf("only %d points were lit, want 1000 for the test to mean much", reached)
	}
}

func TestALampBehindAWallIsNotInTheCellsBeyondIt(t *testing.T) {
	for mode, want := range map[cull.Mode][]int{cull.All: {7}, cull.None: {7, 5}} {
		s := newStage(1)
		s.mode = mode
		s.setBox(2, geom.Vec{X: -20, Y: -1, Z: 0}, geom.Vec{X: 40, Y: 7, Z: 0.5})
		s.setLamp(5, geom.Vec{Y: 1, Z: -1}, 12)
		s.setLamp(7, geom.Vec{Y: 1, Z: 6}, 12)
		s.frame()
		if got := s.lampsAt(geom.Vec{Y: 1, Z: 5}); !slices.Equal(got, want) {
			t.Errorf("mode %v: got the lamps %v, want %v", mode, got, want)
		}
	}
}

// drawnMap is what a job drew: the objects in its list, as they then were.
type drawnMap struct {
	eye       geom.Vec
	objects   map[int]cull.Object
	allShadow bool
}

// TestTheAtlasAlwaysHoldsEveryCaster keeps a model of the atlas, and casts rays to judge it.
func TestTheAtlasAlwaysHoldsEveryCaster(t *testing.T) {
	s, atlas := newStage(2), map[image.Rectangle]drawnMap{}
	for frame := range 300 {
		s.change()
		s.eye.Y = 10 + 60*s.Float64() // which changes the sizes of the maps
		s.frame()
		for _, job := range s.jobs {
			if job.List == nil {
				atlas[job.Tile] = drawnMap{allShadow: true}
				continue
			}
			drawn := drawnMap{eye: job.View.Eye(), objects: map[int]cull.Object{}}
			for _, d := range job.List.Draws {
				object := s.scene.Objects[d.Object]
				if object.Mesh == nil || object.Mesh.Material(d.First) != d.Material {
					t.Fatalf("frame %d: a job lists %+v, want only what is in the scene", frame, d)
				}
				drawn.objects[int(d.Object)] = object
			}
			atlas[job.Tile] = drawn
		}
		for _, entry := range s.grid.lamps {
			for face := range cubeFaces {
				l, drawn := entry.lamp, atlas[entry.slot.tile(face)]
				if drawn.allShadow && !entry.faces[face] {
					continue
				}
				view := l.view(face, 1)
				direction := view.Direction(2*s.Float64()-1, 2*s.Float64()-1).Unit()
				id := s.firstBox(l.At, l.At.AddScaled(direction, l.Range))
				inside := s.firstBox(l.At, l.At.AddScaled(direction, 1e-9)) >= 0
				if drawn.eye != l.At || id >= 0 && !inside && drawn.objects[id] != s.scene.Objects[id] {
					t.Fatalf("frame %d, lamp %d, face %d: got a map of %v, want object %d", frame, l.id, face, drawn, id)
				}
			}
		}
	}
}

func TestOnlyAChangeThatALampReachesHasItsMapsDrawnAgain(t *testing.T) {
	s := newStage(1)
	s.setLamp(1, geom.Vec{Y: 1}, 4)
	s.frame()
	for _, step := range []struct {
		x    float64
		want bool
	}{{12, false}, {14, false}, {2, true}, {12, true}, {14, false}} {
		s.setBox(2, geom.Vec{X: step.x}, geom.Vec{X: 1, Y: 1, Z: 1})
		s.frame()
		if got := len(s.jobs) > 0; got != step.want {
			t.Errorf("after a move to %v: got jobs %v, want %v", step.x, got, step.want)
		}
	}
}

func TestTheSizeOfAMapDoesNotDependOnWhatIsHidden(t *testing.T) {
	sizes := func(mode cull.Mode) map[int]int {
		s := newStage(3)
		s.mode, s.eye = mode, geom.Vec{X: 12, Y: 4}
		s.setBox(2, geom.Vec{X: 8, Y: -1, Z: -20}, geom.Vec{X: 0.5, Y: 7, Z: 40})
		for id := range 120 {
			s.setLamp(id, s.point(), 12)
		}
		s.frame()
		sides := map[int]int{}
		for _, entry := range s.grid.lamps {
			sides[entry.lamp.id] = entry.slot.side
		}
		return sides
	}
	culled, all := sizes(cull.All), sizes(cull.None)
	if len(culled) < 10 || len(culled) > len(all)*3/4 {
		t.Fatalf("%d of %d lamps are in view, want some and not most", len(culled), len(all))
	}
	for id, got := range culled {
		if got != all[id] {
			t.Errorf("lamp %d: got tiles of %d, want %d as with no culling", id, got, all[id])
		}
	}
}

// crowdOfLamps plans a frame with so many lamps, and no culling to take time over.
func crowdOfLamps(count, maxTexture int) *stage {
	s := newStage(4)
	s.mode = cull.None
	s.planner.SetQuality(256, maxTexture)
	for id := range count {
		s.setLamp(id, s.point(), 1)
	}
	s.frame()
	return s
}

func TestFortyThousandLampsHaveTilesOfTheirOwn(t *testing.T) {
	const count = 40_000
	s := crowdOfLamps(count, maxTexture)
	tiles, whole := map[image.Point]bool{}, image.Rectangle{Max: s.planner.Atlas.Size}
	for _, job := range s.jobs {
		tiles[job.Tile.Min] = true
		if !job.Tile.In(whole) || whole.Dy() > maxTexture {
			t.Fatalf("got the tile %v in an atlas of %v, want it inside and no side over %d", job.Tile, whole, maxTexture)
		}
	}
	if len(tiles) != cubeFaces*count || s.planner.DroppedLamps != 0 {
		t.Errorf("got %d tiles with %d lamps dropped, want %d and none", len(tiles), s.planner.DroppedLamps, cubeFaces*count)
	}
}

func TestLampsThatDoNotFitAreCounted(t *testing.T) {
	const count = 1000
	s := crowdOfLamps(count, 1024)
	if shining, dropped := len(s.grid.lamps), s.planner.DroppedLamps; dropped == 0 || shining+dropped != count {
		t.Errorf("%d lamps shine and %d are dropped, want some dropped and %d in all", shining, dropped, count)
	}
}

func TestTheBrightestSunsShine(t *testing.T) {
	s := newStage(1)
	for id := range MaxSuns + 2 {
		s.planner.Set(id, &Light{Toward: geom.Up(-1), Color: [3]float32{float32(id)}, Sun: true})
	}
	s.frame()
	if got := s.planner.Suns[0].id; got != 2 || s.planner.DroppedSuns != 2 {
		t.Errorf("the first sun is %d and %d are dropped, want 2 and 2", got, s.planner.DroppedSuns)
	}
}

func TestALightThatIsNotANumberIsLeftOut(t *testing.T) {
	s := newStage(1)
	s.setLamp(1, geom.Vec{X: math.NaN()}, 5)
	s.setLamp(2, geom.Vec{}, math.Inf(1))
	s.frame()
	if got := s.planner.Len(); got != 0 {
		t.Errorf("got %d lights, want none", got)
	}
}
