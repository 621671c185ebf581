package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/text"
)

type checkCommand struct {
	worldFlags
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
	Lights  int `json:"lights"`
	Brushes int `json:"brushes"`
	Player  struct {
		Feet mgl64.Vec3 `json:"feet"`
		Yaw  float64    `json:"yaw"`
		Eye  float64    `json:"eye"`
	} `json:"player"`
	Problems text.Problems `json:"problems"`
}

func (k *checkCommand) Run(s *session) error {
	l, r := &launch{world: &k.worldFlags}, checkReport{Problems: text.Problems{}}
	err := s.with(l, func(app *engine.App) error {
		r.measure(app, l)
		return nil
	})
	if problems, ok := errors.AsType[text.Problems](err); ok && k.JSON {
		r.Problems = problems
	} else if err != nil {
		return err
	}
	if k.JSON {
		return errors.Join(err, json.NewEncoder(s.out).Encode(r))
	}
	_, err = fmt.Fprintf(s.out, "sectors    %d\ntriangles  %d\narea       %v\nbounds     %v to %v\nlights     %d\nbrushes    %d\nplayer     feet %v, yaw %v, eye %v\nwarnings   %d\n",
		r.Sectors, r.Triangles, r.Area, r.Bounds.Min, r.Bounds.Max, r.Lights, r.Brushes, r.Player.Feet, r.Player.Yaw, r.Player.Eye, len(r.Problems))
	return err
}

func (r *checkReport) measure(app *engine.App, l *launch) {
	if l.load != nil {
		level, _ := l.load() // it has loaded already
		sum := level.Summary()
		r.Sectors, r.Triangles, r.Lights, r.Brushes = sum.Sectors, sum.Triangles, sum.Lights, sum.Brushes
		// Meshes are single precision, so further digits would be noise.
		r.Area, _ = strconv.ParseFloat(strconv.FormatFloat(sum.Area, 'g', 7, 64), 64)
		decimals := 6 - int(math.Floor(math.Log10(max(1e-9, min(sum.Bounds.Half().Len(), 1000)))))
		r.Bounds.Min, r.Bounds.Max = rounded(sum.Bounds.Min, decimals), rounded(sum.Bounds.Max, decimals)
	}
	r.Problems = append(r.Problems, c.Level.Get(app.World).Problems...)
	r.Player.Eye = c.Level.Get(app.World).Eye
	if e, ok := c.Player.First(app.World); ok {
		r.Player.Feet, r.Player.Yaw = rounded(c.WorldOf(e).Origin, 9), c.Camera.Get(e).Yaw
	}
}

func rounded(v geom.Vec, decimals int) mgl64.Vec3 {
	round := func(x float64) float64 { return math.Round(x*math.Pow10(decimals))/math.Pow10(decimals) + 0 } // + 0 turns -0 into 0
	return mgl64.Vec3{round(v.X), round(v.Y), round(v.Z)}
}
