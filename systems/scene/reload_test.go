//go:build cgo

package scene_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

func wall(material string, z float64) string {
	return fmt.Sprintf("MATERIAL m %s\nPOLYGON 4\n-1 -1 %v\n1 -1 %[2]v\n1 1 %[2]v\n-1 1 %[2]v\n", material, z)
}

func texel(c color.Color) string {
	picture := image.NewRGBA(image.Rect(0, 0, 1, 1))
	file := new(bytes.Buffer)
	picture.Set(0, 0, c)
	_ = png.Encode(file, picture)
	return file.String()
}

// desk is a watched folder, and a game that shows it.
type desk struct {
	*playtest.Game
	t       testing.TB
	folder  string
	trouble text.Problems
}

func newDesk(t testing.TB, world ...string) *desk {
	d := &desk{t: t, folder: t.TempDir()}
	d.save("a.txt", "INCLUDE b.txt\nSECTOR floor\n-9 0 9\n9 0 9\n0 0 -9")
	d.save("b.txt", wall("color=1,0,0", -1))
	d.Game = playtest.NewDrawn(t, 32, 32, scene.Plugin{Files: append([]string{d.folder}, world...), Watch: true})
	c.Problems.Subscribe(d.World, func(_ ecs.World, p text.Problems) { d.trouble = p })
	return d
}

// save writes a file as careful editors do.
func (d *desk) save(name, content string) {
	temporary := filepath.Join(d.folder, ".swap")
	if os.WriteFile(temporary, []byte(content), 0o666) != nil ||
		os.Rename(temporary, filepath.Join(d.folder, name)) != nil {
		d.t.Fatal("cannot save", name)
	}
}

func (d *desk) await(r, g, b uint8, trouble string) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		got := d.Shot().RGBAAt(16, 8)
		reported := strings.Contains(d.trouble.Error(), trouble) && (trouble != "" || d.trouble == nil)
		if got == (color.RGBA{r, g, b, 255}) && reported {
			return
		} else if time.Now().After(deadline) {
			d.t.Fatalf("it still shows %v, with %v", got, d.trouble)
		}
	}
}

func TestSavesShowInTheRunningGame(t *testing.T) {
	d := newDesk(t)
	d.Play("20 forward\n20")
	feet := d.Feet()
	floor := d.Find("floor")

	d.save("b.txt", wall("color=0,1,0", -1))
	d.await(0, 255, 0, "")
	d.save("b.txt", wall("color=0,0,1", -1)+"1 2 x")
	d.await(0, 255, 0, "b.txt:7: broken vertex")
	if len(c.HUD.Get(d.World).Quads) < 20 {
		t.Error("the error is not on the screen")
	}
	d.save("b.txt", wall("color=0,0,1", -1)+"ENTITY door")
	d.await(0, 255, 0, "b.txt:7: door")

	d.save("b.txt", wall("texture=t.png", -1))
	d.save("t.png", texel(color.White))
	d.await(255, 255, 255, "")
	d.save("t.png", texel(color.Gray{9}))
	d.await(9, 9, 9, "")

	const glsl = "vec4 shade(vec4 c, vec3 p, vec2 uv, float t) { return vec4(%s, 1); }"
	d.save("s.glsl", fmt.Sprintf(glsl, "1, 1, 0"))
	d.save("c.txt", wall("shader=s.glsl", -0.9))
	d.await(255, 255, 0, "")
	d.save("s.glsl", fmt.Sprintf(glsl, "0, 1, 1"))
	d.await(0, 255, 255, "")
	_ = os.Remove(filepath.Join(d.folder, "c.txt"))
	d.await(9, 9, 9, "")
	if d.Feet() != feet || !floor.Valid() {
		t.Error("what was not saved has changed")
	}
}

// usage is what must not grow.
func (d *desk) usage() (objects, entities, goroutines int, heap uint64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return c.Frame.Get(d.World).Objects(), d.World.Len(), runtime.NumGoroutine(), stats.HeapAlloc
}

// BenchmarkReload times a save until it shows, and fails if reloads leak. It
// loads the folder that WARREN_WORLD names too, if any.
func BenchmarkReload(b *testing.B) {
	d := newDesk(b, strings.Fields(os.Getenv("WARREN_WORLD"))...)
	d.ShotFrom(0, 0.25, -0.5, 0, 0)
	n := 0
	reload := func() {
		n++
		d.save("t.png", texel(color.Gray{uint8(n)}))
		d.save("b.txt", wall("texture=t.png", -1-float64(n)*1e-5))
		d.await(uint8(n), uint8(n), uint8(n), "")
	}
	for range 20 {
		reload()
	}
	objects, entities, goroutines, heap := d.usage()
	for b.Loop() {
		reload()
	}
	if o, e, g, h := d.usage(); o > objects || e > entities || g > goroutines+1 || h > heap+1<<19 {
		b.Errorf("objects %d to %d, entities %d to %d, goroutines %d to %d, heap %d to %d",
			objects, o, entities, e, goroutines, g, heap, h)
	}
}

func TestLiveReloadFollowsTheCurrentLevel(t *testing.T) {
	d := newDesk(t)
	first := d.folder
	d.folder = t.TempDir()
	d.save("next.txt", wall("color=0,1,0", -1)+"SECTOR floor\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9")
	scene.Change(d.World, filepath.Join(d.folder, "next.txt"))
	d.await(0, 255, 0, "")
	d.save("next.txt", wall("color=0,0,1", -1)+"SECTOR floor\n-9 0 9\n9 0 9\n9 0 -9\n-9 0 -9")
	d.await(0, 0, 255, "")

	d.folder = first
	scene.Change(d.World, first)
	d.await(255, 0, 0, "")
	d.save("b.txt", wall("color=1,1,0", -1))
	d.await(255, 255, 0, "")
}

func TestLevelChangesLeakNothingThatIsDrawnOrWatched(t *testing.T) {
	d := newDesk(t)
	d.save("lamp.lit", "LIGHT at=0,0.5,0\n"+wall("color=0,1,0", -1))
	change := func(times int) {
		for i := range times {
			scene.Change(d.World, []string{filepath.Join(d.folder, "lamp.lit"), d.folder}[i%2])
			d.Shot()
		}
	}
	change(20)
	objects, entities, goroutines, _ := d.usage()
	change(100)
	// A closed watcher's goroutines take a moment to end.
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > goroutines && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	if o, e, g, _ := d.usage(); o > objects || e > entities || g > goroutines {
		t.Errorf("objects went from %d to %d, entities from %d to %d and goroutines from %d to %d, want no growth",
			objects, o, entities, e, goroutines, g)
	}
}
