package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/internal/text"
)

type checkCommand struct {
	worldFlags
	clipFlags
	JSON bool `name:"json" help:"Print the report as JSON."`
}

type checkReport struct {
	Sectors   int     `json:"sectors"`
	Triangles int     `json:"triangles"`
	Area      float64 `json:"area"`
	Bounds    struct {
		Min mgl64.Vec3 `json:"min"`
		Max mgl64.Vec3 `json:"max"`
	} `json:"bounds"`
	Lights  int          `json:"lights"`
	Brushes int          `json:"brushes"`
	Clips   []clipReport `json:"clips"`
	Player  struct {
		Feet mgl64.Vec3 `json:"feet"`
		Yaw  float64    `json:"yaw"`
		Eye  float64    `json:"eye"`
	} `json:"player"`
	Problems text.Problems `json:"problems"`
}

type clipReport struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

func (k *checkCommand) Run(s *session) error {
	if err := k.check(); err != nil {
		return err
	}
	r := checkReport{Clips: []clipReport{}, Problems: text.Problems{}}
	err := s.with(&launch{world: k.worldFlags}, func(app *engine.App) error {
		return r.measure(app, &k.clipFlags)
	})
	if problems, ok := errors.AsType[text.Problems](err); ok && k.JSON {
		r.Problems = problems
	} else if err != nil {
		return err
	}
	if k.JSON {
		return errors.Join(err, json.NewEncoder(s.out).Encode(r))
	}
	_, err = fmt.Fprintf(s.out, checkFormat, r.Sectors, r.Triangles, r.Area, r.Bounds.Min, r.Bounds.Max,
		r.Lights, r.Brushes, describeClips(r.Clips), r.Player.Feet, r.Player.Yaw, r.Player.Eye, len(r.Problems))
	return err
}

const checkFormat = `sectors    %d
triangles  %d
area       %v
bounds     %v to %v
lights     %d
brushes    %d
clips      %s
player     feet %v, yaw %v, eye %v
warnings   %d
`

func describeClips(clips []clipReport) string {
	if len(clips) == 0 {
		return "none"
	}
	var parts []string
	for _, clip := range clips {
		parts = append(parts, fmt.Sprintf("%s %.4g s", text.Quote(clip.Name), clip.Seconds))
	}
	return strings.Join(parts, ", ")
}

func (r *checkReport) measure(app *engine.App, posed *clipFlags) error {
	const (
		meshDigits     = 7 // meshes are single precision, so further digits would be noise
		playerDecimals = 9
		// A level's size is taken to lie between these, in choosing how many decimals its bounds get.
		minRadius, maxRadius = 1e-9, 1000
	)
	current := c.Level.Get(app.World)
	var clips []*anim.Clip
	if current.Source != nil {
		clips = current.Source.Clips()
		sum := current.Source.SummaryAt(posed.Clip, posed.seconds())
		r.Sectors = sum.Sectors
		r.Triangles = sum.Triangles
		r.Lights = sum.Lights
		r.Brushes = sum.Brushes
		r.Area, _ = strconv.ParseFloat(strconv.FormatFloat(sum.Area, 'g', meshDigits, 64), 64)
		radius := max(minRadius, min(sum.Bounds.Half().Len(), maxRadius))
		decimals := meshDigits - 1 - int(math.Floor(math.Log10(radius)))
		r.Bounds.Min = rounded(sum.Bounds.Min, decimals)
		r.Bounds.Max = rounded(sum.Bounds.Max, decimals)
	}
	for _, clip := range clips {
		seconds, _ := strconv.ParseFloat(strconv.FormatFloat(clip.Seconds, 'g', meshDigits, 64), 64)
		r.Clips = append(r.Clips, clipReport{clip.Name, seconds})
	}
	r.Problems = append(r.Problems, current.Problems...)
	r.Player.Eye = current.Eye
	if e, ok := c.Player.First(app.World); ok {
		r.Player.Feet = rounded(c.WorldOf(e).Origin, playerDecimals)
		r.Player.Yaw = c.Camera.Get(e).Yaw
	}
	return posed.checkAmong(clips)
}

func rounded(v geom.Vec, decimals int) mgl64.Vec3 {
	scale := math.Pow10(decimals)
	round := func(x float64) float64 { return math.Round(x*scale)/scale + 0 } // adding 0 turns -0 into 0
	return mgl64.Vec3{round(v.X), round(v.Y), round(v.Z)}
}
