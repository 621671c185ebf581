package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/internal/safefile"
)

var processStart = time.Now()

type benchCommand struct {
	worldFlags
	pictureFlags
	Path       string `required:"" placeholder:"FILE" help:"A file with one pose on each line: x y z yaw pitch."`
	Frames     *int   `placeholder:"N" help:"Take only N poses, evenly spread."`
	CPUProfile string `name:"cpuprofile" placeholder:"FILE" help:"Profile the timed pass, for go tool pprof."`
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
	Settled   float64            `json:"settled_s"`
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
	poses, err := s.loadPath(b.Path)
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
	l := &launch{
		world: b.worldFlags, picture: &b.pictureFlags, filter: c.Trilinear,
		pathFile: b.Path, outputs: oneOutput(profileKind, b.CPUProfile),
	}
	return s.with(l, func(app *engine.App) error {
		lens := camera.Hold(app.World, poses[0])
		if lens.Near == 0 {
			const near, far = 0.2, 4000 // in eye heights: the peers' 0.05 and 1000
			eye := c.Level.Get(app.World).Eye
			lens.Near = near * eye
			lens.Far = far * eye
		}
		run := benchRun{app: app, poses: poses, report: benchReport{
			Engine:   "warren",
			Renderer: c.Frame.Get(app.World).Renderer,
			Frames:   len(poses),
			Systems:  map[string]float64{},
		}}
		run.warmUp()
		if err := profiled(b.CPUProfile, run.measure); err != nil {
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
	camera.Hold(b.app.World, b.poses[pose])
	if b.err == nil {
		b.err = cmp.Or(b.app.Step(engine.TickLength), c.Frame.Get(b.app.World).Finish())
	}
	return time.Since(before)
}

func (b *benchRun) warmUp() {
	triangles := 0
	for i := range b.poses {
		took := b.frame(i)
		if i == 0 {
			b.report.Load = secondsSinceStart()
			b.settle()
		} else {
			b.report.FirstPass = max(b.report.FirstPass, milliseconds(took, 1))
		}
		triangles += c.Frame.Get(b.app.World).Stats.Triangles
	}
	b.report.Triangles = math.Round(float64(triangles) / float64(len(b.poses)))
	for range 3 {
		b.frame(0)
	}
}

// settle draws the first pose until its light has settled. Those frames count as part of the first pass.
func (b *benchRun) settle() {
	const longest = time.Minute // light that keeps changing never settles
	start := time.Now()
	for c.Frame.Get(b.app.World).Stats.Unsettled > 0 && b.err == nil && time.Since(start) < longest {
		b.report.FirstPass = max(b.report.FirstPass, milliseconds(b.frame(0), 1))
	}
	b.report.Settled = secondsSinceStart()
}

func secondsSinceStart() float64 {
	return float64(time.Since(processStart).Round(time.Millisecond).Milliseconds()) / 1000
}

func (b *benchRun) measure() error {
	n := len(b.poses)
	earlier := maps.Collect(b.app.Timings)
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
	r.Mean = milliseconds(sum, n)
	r.P99 = milliseconds(percentile(times, 99), 1)
	r.RSS = math.Round(peakMegabytes())
	r.Allocs = math.Round(100*float64(after.Mallocs-before.Mallocs)/float64(n)) / 100
	for name, total := range b.app.Timings {
		r.Systems[name] = milliseconds(total-earlier[name], n)
	}
	return b.err
}

// percentile returns the least of some sorted times that so many in a hundred do not exceed.
func percentile(sorted []time.Duration, percent int) time.Duration {
	rank := (len(sorted)*percent + 99) / 100 // rounded up
	return sorted[rank-1]
}

// milliseconds returns one of n equal parts of a duration.
func milliseconds(d time.Duration, n int) float64 {
	return math.Round(float64(d.Microseconds())/float64(n)) / 1000
}

// profiled calls run, under the CPU profiler if a file is named.
func profiled(name string, run func() error) error {
	if name == "" {
		return run()
	}
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	err := run()
	pprof.StopCPUProfile()
	if err != nil {
		return err
	}
	return safefile.Write(name, profile.Bytes())
}
