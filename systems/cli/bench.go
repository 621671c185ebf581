package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems/camera"
)

var processStart = time.Now()

type benchCommand struct {
	worldFlags
	pictureFlags
	Path       string `required:"" placeholder:"FILE" help:"A file with one pose on each line: x y z yaw pitch."`
	Frames     *int   `placeholder:"N" help:"Take only N poses, evenly spread."`
	CPUProfile string `name:"cpuprofile" placeholder:"FILE" help:"Write a CPU profile of the timed pass, for go tool pprof."`
}

func (*benchCommand) Help() string {
	return `The path is drawn once untimed, its first pose three more times, and the path again, timed.
A frame is one tick, culling and drawing, and ends when OpenGL has finished.
Unless flags say otherwise, filtering is trilinear and there is no antialiasing.`
}

type benchReport struct {
	Engine    string             `json:"engine"`
	Renderer  string             `json:"renderer"`
	Frames    int                `json:"frames"`
	Mean      float64            `json:"mean_ms"`
	P99       float64            `json:"p99_ms"`
	Load      float64            `json:"load_s"`
	RSS       float64            `json:"rss_mb"`
	FirstPass float64            `json:"first_pass_max_ms"`
	Triangles float64            `json:"triangles_drawn_mean"`
	Allocs    float64            `json:"allocs_per_frame"`
	Systems   map[string]float64 `json:"systems_ms"`
}

func (b *benchCommand) Run(s *session) error {
	if b.Frames != nil && *b.Frames < 1 {
		return usageError{errors.New("--frames must be 1 or more")}
	}
	poses, err := s.path(b.Path)
	if err != nil {
		return err
	}
	if b.Frames != nil && *b.Frames < len(poses) {
		for i := range *b.Frames {
			poses[i] = poses[i*len(poses) / *b.Frames]
		}
		poses = poses[:*b.Frames]
	}
	b.Size = cmp.Or(b.Size, size{640, 360})
	return s.with(&launch{world: &b.worldFlags, picture: &b.pictureFlags, plain: c.Trilinear}, func(app *engine.App) error {
		run := benchRun{app: app, poses: poses}
		if lens, eye := camera.Hold(app.World, poses[0]), c.Level.Get(app.World).Eye; lens.Near == 0 {
			lens.Near, lens.Far = 0.2*eye, 4000*eye // the peers' 0.05 and 1000
		}
		run.report = benchReport{Engine: "warren", Renderer: c.Frame.Get(app.World).Renderer, Frames: len(poses), Systems: map[string]float64{}}
		run.warmUp()
		if err := errors.Join(profiled(b.CPUProfile, run.measure), run.err); err != nil {
			return err
		}
		return json.NewEncoder(s.out).Encode(run.report)
	})
}

type benchRun struct {
	app    *engine.App
	poses  []script.Pose
	report benchReport
	err    error
}

func (b *benchRun) frame(pose int) time.Duration {
	before := time.Now()
	if camera.Hold(b.app.World, b.poses[pose]); b.err == nil {
		b.err = cmp.Or(b.app.Step(engine.TickLength), c.Frame.Get(b.app.World).Finish())
	}
	return time.Since(before)
}

func (b *benchRun) warmUp() {
	triangles := 0
	for i := range b.poses {
		if took := b.frame(i); i == 0 {
			b.report.Load = milliseconds(time.Since(processStart), 1000)
		} else {
			b.report.FirstPass = max(b.report.FirstPass, milliseconds(took, 1))
		}
		triangles += c.Frame.Get(b.app.World).Stats().Triangles
	}
	b.report.Triangles = math.Round(float64(triangles) / float64(len(b.poses)))
	for range 3 {
		b.frame(0)
	}
}

func (b *benchRun) measure() {
	n, earlier := len(b.poses), map[string]time.Duration{}
	for name, total := range b.app.Timings {
		earlier[name] = total
	}
	times := make([]time.Duration, n)
	var sum time.Duration
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range times {
		times[i] = b.frame(i)
		sum += times[i]
	}
	runtime.ReadMemStats(&after)

	r := &b.report
	slices.Sort(times)
	r.Mean, r.P99, r.RSS = milliseconds(sum, n), milliseconds(times[(n*99+99)/100-1], 1), math.Round(peakMegabytes())
	r.Allocs = math.Round(100*float64(after.Mallocs-before.Mallocs)/float64(n)) / 100
	for name, total := range b.app.Timings {
		r.Systems[name] = milliseconds(total-earlier[name], n)
	}
}

// milliseconds returns one of n equal parts of a duration.
func milliseconds(d time.Duration, n int) float64 {
	return math.Round(float64(d.Microseconds())/float64(n)) / 1000
}

// profiled calls run, under the CPU profiler if a file is named.
func profiled(name string, run func()) error {
	if name == "" {
		run()
		return nil
	}
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(f); err == nil {
		run()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, f.Close())
}
