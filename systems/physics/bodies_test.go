package physics_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// boxMesh returns a box between two corners.
func boxMesh(low, high vec) *mesh.Mesh {
	var builder mesh.Builder
	for axis := range 3 {
		u, v := (axis+1)%3, (axis+2)%3
		for _, side := range []float64{low[axis], high[axis]} {
			var corners [4]vec
			for i, at := range [4][2]float64{
				{low[u], low[v]}, {high[u], low[v]}, {high[u], high[v]}, {low[u], high[v]},
			} {
				corners[i][axis], corners[i][u], corners[i][v] = side, at[0], at[1]
			}
			builder.Flat(nil, corners[:]...)
		}
	}
	return builder.Mesh()
}

func spawnSolid(w ecs.World, m *mesh.Mesh, at vec) *ecs.Entry {
	e := w.Spawn()
	c.Transform.SetValue(e, c.At(at))
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: m})
	return e
}

func TestThePlayerWalksWhereItLooksUnderAnyParent(t *testing.T) {
	for name, change := range map[string]func(*c.TransformData){
		"turned":    func(t *c.TransformData) { t.Rotate(70, vec{0, 1, 0}) },
		"tilted":    func(t *c.TransformData) { t.Rotate(30, vec{1, 2, 1}) },
		"scaled":    func(t *c.TransformData) { t.Scale(3, 3, 3) },
		"stretched": func(t *c.TransformData) { t.Scale(3, 0.5, 1) },
		"mirrored":  func(t *c.TransformData) { t.Scale(-1, 1, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			k := start(t, ground)
			parent := k.World.Spawn(c.Transform)
			change(c.Transform.Get(parent))
			c.Transform.Get(k.Player()).Parent = parent.Entity()
			k.Play("1 look=25,0")
			ahead := c.Eye(k.Player()).Z.Horizontal().Unit().Mul(-1)
			for action, want := range map[string]geom.Vec{"forward": ahead, "right": ahead.Cross(geom.Up(1))} {
				k.Play("30 " + action)
				from := k.feet()
				k.Play("20 " + action)
				near(t, "the miss going "+action, k.feet().Sub(from).Sub(want.Mgl()).Len(), 0, exact)
			}
			k.Play("60")
			near(t, "the eye's miss", c.Eye(k.Player()).Origin.Mgl().Sub(k.feet()).Sub(vec{0, 1, 0}).Len(), 0, exact)
		})
	}
}

func TestAHomeFacesTheSameWayUnderATurnedParent(t *testing.T) {
	k := start(t, ground)
	parent := k.World.Spawn(c.Transform)
	c.Transform.Get(parent).Rotate(70, vec{0, 1, 0})
	c.Transform.Get(k.Player()).Parent = parent.Entity()
	c.SendTo(k.Player(), c.HomeData{Yaw: 20})
	near(t, "the yaw in the world", c.Eye(k.Player()).Yaw(), 20, exact)
}

func TestBodiesSpawnedAtOnePointSeparate(t *testing.T) {
	corner := wall(4.79, -9, 4.79, 9) + wall(-9, 0.21, 9, 0.21)
	corridor := wall(4.75, -9, 4.75, 9) + wall(5.25, -9, 5.25, 9)
	for _, test := range []struct {
		name, walls string
		count       int
		height      float64
		flying      bool
	}{
		{name: "two", count: 2}, {name: "three", count: 3}, {name: "a crowd", count: 30},
		{name: "dropped", count: 4, height: 0.01}, {name: "from high up", count: 4, height: 3},
		{name: "flying", count: 4, height: 3, flying: true},
		{name: "in a corner", count: 5, walls: corner}, {name: "in a corridor", count: 4, walls: corridor},
	} {
		t.Run(test.name, func(t *testing.T) {
			k := start(t, ground+test.walls)
			var crowd []*ecs.Entry
			for range test.count {
				e := spawnBody(k.World, 1, vec{5, test.height, 0})
				c.Body.Get(e).Flying = test.flying
				crowd = append(crowd, e)
			}
			k.Play("240")
			for i, a := range crowd {
				for _, b := range crowd[:i] {
					if got, want := c.Position(a).Sub(c.Position(b)).Len(), 0.4; got < want {
						t.Fatalf("%v and %v are %v apart, want at least %v", c.Position(a), c.Position(b), got, want)
					}
				}
			}
		})
	}
}

// statue returns an entity at 5, 0, 0 whose grandchild is a solid box.
func statue(k course) (root, limb *ecs.Entry) {
	root = k.World.Spawn()
	limb = k.World.Spawn(c.Transform)
	c.Transform.SetValue(root, c.At(vec{5, 0, 0}))
	c.Transform.Get(limb).Parent = root.Entity()
	box := spawnSolid(k.World, boxMesh(vec{-0.1, 0, -0.1}, vec{0.1, 2, 0.1}), vec{})
	c.Transform.Get(box).Parent = limb.Entity()
	k.Play("3")
	return root, limb
}

// statueIsSolid looks at a height that its body does not reach.
func statueIsSolid(k course) bool {
	_, hit := c.Solids.Get(k.World).Ray(vec{3, 1.8, 0}, vec{1, 0, 0}, 4, ecs.Null)
	return hit
}

func TestAddingABodyToAParentLeavesItInItsMesh(t *testing.T) {
	k := start(t, ground)
	root, _ := statue(k)
	c.Body.SetValue(root, collide.NewBody(1))
	k.Play("10")
	near(t, "the way that it was thrown", c.Position(root).Sub(vec{5, 0, 0}).Len(), 0, 0)
}

func TestAMeshIsSolidAgainWithNoBodyAboveIt(t *testing.T) {
	for name, change := range map[string]func(root, limb *ecs.Entry){
		"the body is removed": func(root, _ *ecs.Entry) { root.RemoveComponent(c.Body) },
		"it leaves the body":  func(_, limb *ecs.Entry) { c.Transform.SetValue(limb, c.At(vec{5, 0, 0})) },
	} {
		t.Run(name, func(t *testing.T) {
			k := start(t, ground)
			root, limb := statue(k)
			c.Body.SetValue(root, collide.NewBody(1))
			k.Play("3")
			if statueIsSolid(k) {
				t.Fatal("under a body: got solid, want not")
			}
			change(root, limb)
			k.Play("1")
			if !statueIsSolid(k) {
				t.Error("afterwards: got not solid, want solid")
			}
		})
	}
}

// floatFields returns the numbers in a value, by the names of their fields.
func floatFields(name string, value reflect.Value, into map[string]*float64) {
	switch {
	case value.Kind() == reflect.Float64:
		into[name] = value.Addr().Interface().(*float64)
	case value.Type() == reflect.TypeFor[vec]():
		floatFields(name, value.Index(1), into)
	case value.Type() == reflect.TypeFor[geom.Vec]():
		floatFields(name, value.Field(2), into)
	case value.Kind() == reflect.Struct && value.Type() != reflect.TypeFor[collide.Crossing]():
		for i := range value.NumField() {
			floatFields(name+"."+value.Type().Field(i).Name, value.Field(i), into)
		}
	}
}

func wantError(t *testing.T, k course, parts ...string) {
	t.Helper()
	err := k.Step(engine.TickLength)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestANonFiniteFieldOfABodyIsNamed(t *testing.T) {
	fields := map[string]*float64{}
	floatFields("Body", reflect.ValueOf(&collide.Body{}).Elem(), fields)
	for name := range fields {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			k := start(t, ground)
			guard := spawnBody(k.World, 1, vec{5, 0, 0})
			c.Name.SetValue(guard, c.NameData{Name: "guard"})
			k.Play("5")
			floatFields("Body", reflect.ValueOf(c.Body.Get(guard)).Elem(), fields)
			*fields[name] = bad
			wantError(t, k, `"guard"`, name+" is", fmt.Sprint(bad))
			near(t, "the move", c.Position(guard).Sub(vec{5, 0, 0}).Len(), 0, 0)
		}
	}
}

func TestABodyWithNoRadiusIsAnError(t *testing.T) {
	k := start(t, ground)
	k.body().Radius = 0
	wantError(t, k, "the player", "Body.Radius is 0")
}

func TestANonFiniteTransformIsNamedBeforeItIsPlaced(t *testing.T) {
	for element := range 16 {
		for _, bad := range []float64{math.NaN(), math.Inf(1)} {
			k := start(t, "SECTOR floor\n"+ground)
			floor := k.Find("floor")
			c.Transform.Get(floor).Matrix[element] = bad
			wantError(t, k, `"floor"`, "Transform.Matrix", fmt.Sprint(bad))
			if got, want := c.WorldTransform.GetValue(floor), geom.Identity(); got != want {
				t.Errorf("element %d: placed at %v, want %v", element, got, want)
			}
		}
	}
}

func TestASleepingBodyFallsWhenItsSupportGoes(t *testing.T) {
	for name, remove := range map[string]func(crate, porter *ecs.Entry){
		"the crate is removed":  func(crate, _ *ecs.Entry) { crate.Remove() },
		"the crate jumps away":  func(crate, _ *ecs.Entry) { c.Transform.Get(crate).Teleport(vec{30, 0, 0}) },
		"the porter is removed": func(_, porter *ecs.Entry) { porter.Remove() },
		"the porter walks away": func(_, porter *ecs.Entry) { c.Body.Get(porter).Wish = vec{0, 0, 1} },
		"the porter crouches":   func(_, porter *ecs.Entry) { c.Body.Get(porter).Crouch = true },
	} {
		t.Run(name, func(t *testing.T) {
			k := start(t, ground)
			top := spawnBody(k.World, 1, vec{5, 2.2, 0})
			porter := spawnBody(k.World, 1, vec{5, 1, 0})
			crate := spawnSolid(k.World, boxMesh(vec{-1, 0, -1}, vec{1, 1, 1}), vec{5, 0, 0})
			k.Play("60")
			near(t, "the height at rest", c.Position(top)[1], 2.1, exact)
			remove(crate, porter)
			k.Play("60")
			if got, want := c.Position(top)[1], 1.7; got > want {
				t.Errorf("the height is %v, want under %v", got, want)
			}
		})
	}
}
