package physics_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/systems/playtest"
)

// playground is a closed room with crates, lifts, doors, portals and a crowd. All that happens in it follows
// from the seed, the tick and the components.
type playground struct {
	course
	seed           uint64
	movers, crowd  []*ecs.Entry
	all            []*ecs.Entry
	seen, contacts string // in the last tick
}

// uniform returns a number from -half to half, the same on every build.
func uniform(r *rand.Rand, half float64) float64 { return float64(r.IntN(2001)-1000) * half / 1000 }

func newPlayground(t *testing.T, seed uint64) *playground {
	p := &playground{seed: seed}
	room := profile(-5, 0, 3, 0, 5, 1, 5, 4, -5, 4, -5, 0) +
		"POLYGON 3\n-5 -9 20\n-5 -9 -20\n-5 20 0\n5 -9 20\n5 -9 -20\n5 20 0\n"
	p.course = start(t, room, everyTick(p.tick))
	r := rand.New(rand.NewPCG(seed, 0))
	w := p.World
	spot := func(height float64) vec { return vec{uniform(r, 4), height, uniform(r, 3)} }
	crate := boxMesh(vec{-0.5, 0, -0.5}, vec{0.5, 0.25, 0.5})
	slab := boxMesh(vec{-1, 0, -0.1}, vec{1, 2, 0.1})
	for range 20 { // their tops are at one height, so there are many ties
		p.all = append(p.all, spawnSolid(w, crate, spot(0)))
	}
	for range 3 {
		p.movers = append(p.movers, spawnSolid(w, crate, spot(0)), spawnSolid(w, slab, spot(0)))
	}
	cargo := spawnSolid(w, crate, vec{0.25, 0.25, 0}) // it moves within a mover
	c.Transform.Get(cargo).Parent = p.movers[0].Entity()
	p.movers = append(p.movers, cargo)
	for range 8 {
		p.crowd = append(p.crowd, spawnBody(w, 1, spot(2)))
	}
	floor, side := w.Spawn(c.Transform), w.Spawn(c.Transform)
	c.Opening.SetValue(floor, c.NewPortal(2, 2, side.Entity()))
	c.Opening.SetValue(side, c.NewPortal(2, 2, floor.Entity()))
	c.Transform.SetValue(floor, c.At(vec{-3, 0, 4.5}))
	c.Transform.Get(floor).Rotate(-90, vec{1, 0, 0})
	c.Transform.SetValue(side, c.At(vec{5, 0, 0}))
	c.Transform.Get(side).Rotate(-90, vec{0, 1, 0})
	p.all = append(append(append(p.all, p.movers...), p.crowd...), p.Player())
	c.Blocked.Subscribe(w, func(_ ecs.World, contact c.Contact) {
		p.contacts += fmt.Sprintln(contact.Entity.Index(), contact.Body.Index())
	})
	return p
}

// random returns the same numbers for a purpose throughout a stretch of ticks.
func (p *playground) random(purpose, ticks int) *rand.Rand {
	return rand.New(rand.NewPCG(p.seed<<8+uint64(purpose), uint64(p.Clock.Tick/ticks)))
}

func (p *playground) tick(app *engine.App) {
	p.contacts = ""
	for i, mover := range p.movers {
		r := p.random(i, 50)
		transform := c.Transform.Get(mover)
		switch {
		case r.IntN(2) == 0:
		case i%2 == 0:
			transform.Translate(vec{0, uniform(r, 0.02), 0})
		default:
			transform.Translate(vec{uniform(r, 0.03), 0, uniform(r, 0.03)})
			transform.Rotate(uniform(r, 2), vec{0, 1, 0})
		}
	}
	for i, e := range p.crowd {
		r := p.random(10+i, 40)
		body := c.Body.Get(e)
		body.Wish = vec{}
		if r.IntN(2) == 0 {
			body.Wish = vec{uniform(r, 4), 0, uniform(r, 4)}
			body.Jump, body.Crouch = r.IntN(4) == 0, r.IntN(4) == 0
		}
	}
	// Queries before the Physics stage must see the loaded world too.
	solids := c.Solids.Get(app.World)
	eye := c.Eye(p.Player())
	ahead, _ := solids.Ray(eye.Origin.Mgl(), eye.Z.Mul(-1).Mgl(), 20, p.Player().Entity())
	below, _ := solids.Sweep(eye.Origin.Mgl(), vec{0, -1, 0}, 20, 0.3, p.Player().Entity())
	p.seen = fmt.Sprint(ahead.Entity.Index(), ahead.Point, below.Entity.Index(), below.Point, solids.Bounds())
	for _, hit := range solids.Overlap(nil, p.Feet(), 2) {
		p.seen += fmt.Sprint(" ", hit.Entity.Index())
	}
}

// step plays a tick, and returns all that can be observed after it.
func (p *playground) step(t *testing.T) string {
	r := p.random(99, 25)
	line := fmt.Sprintf("1 look=%d.3,%d", r.IntN(11)-5, r.IntN(3)-1)
	for _, action := range []string{"forward", "left", "run", "jump", "crouch", "turn-left"} {
		if r.IntN(3) == 0 {
			line += " " + action
		}
	}
	p.Play(line)
	return string(p.save(t)) + p.seen + p.contacts
}

// savedGame is the exported state of a playground.
type savedGame struct {
	Tick       int
	Transforms []c.TransformData
	Bodies     []collide.Body
	Camera     c.CameraData
	Walker     c.WalkerData
	Bob        c.WalkBobData
	Input      c.InputData
}

func (p *playground) save(t *testing.T) []byte {
	player := p.Player()
	game := savedGame{
		Tick: p.Clock.Tick, Camera: c.Camera.GetValue(player), Walker: c.Walker.GetValue(player),
		Bob: c.WalkBob.GetValue(player), Input: c.Input.GetValue(player),
	}
	for _, e := range p.all {
		game.Transforms = append(game.Transforms, c.Transform.GetValue(e))
	}
	for e := range c.Body.Iter(p.World) {
		game.Bodies = append(game.Bodies, c.Body.GetValue(e))
	}
	data, err := json.Marshal(game)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (p *playground) load(t *testing.T, data []byte) {
	var game savedGame
	if err := json.Unmarshal(data, &game); err != nil {
		t.Fatal(err)
	}
	p.Clock.Tick = game.Tick
	c.Camera.SetValue(p.Player(), game.Camera)
	c.Walker.SetValue(p.Player(), game.Walker)
	c.WalkBob.SetValue(p.Player(), game.Bob)
	c.Input.SetValue(p.Player(), game.Input)
	for i, e := range p.all {
		c.Transform.SetValue(e, game.Transforms[i])
	}
	for e := range c.Body.Iter(p.World) {
		c.Body.SetValue(e, game.Bodies[0])
		game.Bodies = game.Bodies[1:]
	}
}

// firstDifference returns the neighborhoods of the first place where two texts differ.
func firstDifference(got, want string) (string, string) {
	i := 0
	for i < len(got) && i < len(want) && got[i] == want[i] {
		i++
	}
	from := max(0, i-150)
	return got[from:min(len(got), i+50)], want[from:min(len(want), i+50)]
}

func TestSavingAndLoadingChangesNothingAfter(t *testing.T) {
	const saves, ticks = 12, 61
	for seed := range uint64(3) {
		original, reused := newPlayground(t, seed), newPlayground(t, seed)
		original.step(t)
		for range saves {
			saved := original.save(t)
			fresh := newPlayground(t, seed)
			fresh.load(t, saved)
			reused.step(t) // so its clock is set back
			reused.load(t, saved)
			for range ticks {
				want := original.step(t)
				for name, loaded := range map[string]*playground{"fresh": fresh, "reused": reused} {
					if got := loaded.step(t); got != want {
						got, want = firstDifference(got, want)
						t.Fatalf("seed %d, tick %d, in a %s app:\n got %s\nwant %s",
							seed, original.Clock.Tick, name, got, want)
					}
				}
			}
		}
	}
}

// platformMarkers is how many more rotated nodes the platform's file has. Fusing leaves any one rotation the same by chance.
const platformMarkers = 20

// platform returns a glTF file with a floor that a clip turns and raises. The nodes above it
// are tilted, by a quaternion and by a matrix, with numbers whose products need rounding.
func platform() string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{
		-9, 0, 9, 9, 0, 9, 0, 0, -9, // corners
		0, 2, // times
		0.01, 0.3, 0.02, 0.9, 0.03, 0.8, -0.01, 0.7, // rotations
		0, 0, 0, 0.3, 0.7, 0.1, // translations
	})
	var markers strings.Builder
	for i := range platformMarkers {
		fmt.Fprintf(&markers, `,{"name":"marker%d","rotation":[0.%[1]d3,0.37,-0.2%[1]d,0.91]}`, i)
	}
	return fmt.Sprintf(`{"asset":{"version":"2.0"},
		"nodes":[{"name":"base","rotation":[0.013,0.37,-0.021,0.91],"children":[1]},
			{"name":"arm","matrix":[0.8,0.03,-0.6,0, -0.024,1,0.018,0, 0.6,0,0.8,0, 0.1,0,0.3,1],"children":[2]},
			{"name":"deck","mesh":0,"rotation":[0.017,0.23,0.011,0.77]}%[3]s],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"animations":[{"name":"turn","samplers":[{"input":1,"output":2},{"input":1,"output":3}],"channels":[
			{"sampler":0,"target":{"node":2,"path":"rotation"}},{"sampler":1,"target":{"node":1,"path":"translation"}}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
			{"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR"},
			{"bufferView":0,"byteOffset":44,"componentType":5126,"count":2,"type":"VEC4"},
			{"bufferView":0,"byteOffset":76,"componentType":5126,"count":2,"type":"VEC3"}],
		"bufferViews":[{"buffer":0,"byteLength":%[1]d}],
		"buffers":[{"byteLength":%[1]d,"uri":"data:application/octet-stream;base64,%[2]s"}]}`,
		len(data), base64.StdEncoding.EncodeToString(data), markers.String())
}

// tracePlatform writes where the platform is in each tick, and the player who rides it.
func tracePlatform(t *testing.T, trace io.Writer) {
	const world = "PLAYER at=1,0.5,1 eye=1\nINCLUDE platform.gltf play=turn\n"
	g := playtest.New(t, playtest.World(world, "platform.gltf", platform()))
	for i := range platformMarkers {
		_, _ = fmt.Fprintln(trace, c.WorldOf(g.Find(fmt.Sprint("marker", i))))
	}
	for range 100 {
		g.Play("1")
		_, _ = fmt.Fprintln(trace, g.Feet())
		for _, name := range []string{"base", "arm", "deck"} {
			_, _ = fmt.Fprintln(trace, c.WorldOf(g.Find(name)))
		}
	}
	const leastRise = 0.3
	if height := g.Feet().Y(); height < leastRise {
		t.Errorf("got the player at a height of %v, want the platform to have lifted them above %v", height, leastRise)
	}
}

// The test below runs itself, in another build, with this variable set to the trace that it expects there.
const traceVariable = "WARREN_TEST_TRACE"

// fuses reports whether this build makes x*y + z one instruction.
func fuses() bool {
	const small = 1.0 / (1 << 30) // its square is lost if the product is rounded
	return multiplyAdd(1+small, 1-small, -1) != 0
}

//go:noinline
func multiplyAdd(x, y, z float64) float64 { return x*y + z }

func TestABuildThatFusesGivesTheSameTrace(t *testing.T) {
	hash := sha256.New()
	for seed := range uint64(2) {
		p := newPlayground(t, seed)
		for range 1500 {
			hash.Write([]byte(p.step(t)))
		}
	}
	tracePlatform(t, hash)
	describe := func(fused bool) string { return fmt.Sprintf("fused=%v,hash=%x", fused, hash.Sum(nil)) }
	if want := os.Getenv(traceVariable); want != "" {
		if got := describe(fuses()); got != want {
			t.Fatalf("got the trace %s, want %s", got, want)
		}
		return
	}
	if runtime.GOARCH != "amd64" {
		t.Skip("only amd64 has both kinds of build")
	}
	target := "v3"
	if fuses() {
		target = "v1"
	}
	other := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-run", "^"+t.Name()+"$", ".")
	other.Env = append(os.Environ(), "GOAMD64="+target, "CGO_ENABLED=0", traceVariable+"="+describe(!fuses()))
	output, err := other.CombinedOutput()
	if strings.Contains(string(output), "microarchitecture") {
		t.Skip("this processor cannot run the other build")
	}
	if err != nil {
		t.Errorf("with GOAMD64=%s: %v\n%s", target, err, output)
	}
}
