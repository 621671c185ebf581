package rules

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/collide"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

var warden = ecs.NewComponentType[wardenData]()

type wardenData struct {
	Posts    []geom.Vec
	Next     int
	Alert    int // ticks for which he goes on hunting
	LastSeen geom.Vec
	Trail    []geom.Vec // the way back from a chase
}

// He is quicker than a walk and slower than a run.
const (
	patrolSpeed = 2.2
	chaseSpeed  = 5.6
	turnSpeed   = 220 * engine.TickSeconds
	sight       = 15
	hearing     = 2.5
	grasp       = 1.1
	memory      = 2 * engine.TickRate
)

var calm, angry = mesh.RGB{1, 0.85, 0.55}, mesh.RGB{1, 0.25, 0.15}

// Hunting reports whether a warden is after the player.
func Hunting(w ecs.World) bool {
	e, ok := warden.First(w)
	return ok && warden.Get(e).Alert > 0
}

func (g *game) spawnWarden(e *ecs.Entry, k *level.Keys) error {
	var data wardenData
	for {
		posts, err := c.FindAll(e.World, c.Name.Peek(e).Scope, fmt.Sprint("post", len(data.Posts)+1))
		if err != nil {
			break
		}
		data.Posts = append(data.Posts, c.WorldOf(posts[0]).Origin)
	}
	if data.Posts == nil {
		k.Failf("there is no place named post1")
	}
	warden.SetValue(e, data)
	body := collide.NewBody(2)
	body.Step = 0.4
	c.Body.SetValue(e, body)
	c.Triangles.SetValue(e, c.TrianglesData{Mesh: g.Warden})
	c.Sound.SetValue(e, c.SoundData{Clip: g.Sounds["warden"], Volume: 0.9, Range: 22})
	c.Light.SetValue(e, c.LightData{At: mgl64.Vec3{0.42, 1.2, -0.75}, Toward: mgl64.Vec3{0, -0.25, -1}, Cone: 80, Color: calm, Intensity: 4, Range: 11})
	return nil
}

func (g *game) think(e *ecs.Entry) {
	w, player, place := warden.Get(e), c.Player.MustFirst(e.World), c.WorldOf(e)
	here, there := place.Origin, c.WorldOf(player).Origin
	if sees(e, &place, player) && !Of(e.World).Won {
		if w.Alert == 0 {
			g.play(e.World, "alarm")
			Said.Publish(e.World, "He has seen you. Hold {run} to run!")
		}
		if w.Alert, w.LastSeen = memory, there; there.Sub(here).Len() < grasp {
			g.catch(e, player)
			return
		}
	}
	goal, speed, color := w.Posts[w.Next], patrolSpeed, calm
	switch last := len(w.Trail) - 1; {
	case w.Alert > 0:
		if w.Alert--; last < 0 || w.Trail[last].Sub(here).Len() > 1.5 {
			w.Trail = append(w.Trail, here)
		}
		goal, speed, color = w.LastSeen, chaseSpeed, angry
	case last >= 0:
		if goal = w.Trail[last]; goal.Sub(here).Horizontal().Len() < 0.8 {
			w.Trail = w.Trail[:last]
		}
	case goal.Sub(here).Horizontal().Len() < 0.5:
		w.Next = (w.Next + 1) % len(w.Posts)
	}
	way := goal.Sub(here).Horizontal()
	c.Body.Get(e).Wish = way.Mul(speed / max(way.Len(), 0.5)).Mgl()
	turn := math.Remainder(geom.Atan2(-way.X, -way.Z)-place.Yaw(), 360)
	c.Transform.Get(e).Rotate(mgl64.Clamp(turn, -turnSpeed, turnSpeed), mgl64.Vec3{0, 1, 0})
	c.Light.Get(e).Color = color
}

// sees reports whether the player is in front of a warden or very near, with nothing between.
func sees(e *ecs.Entry, place *geom.Affine, player *ecs.Entry) bool {
	eye := place.Origin.Add(geom.Up(1.7))
	way := c.Eye(player).Origin.Sub(eye)
	if way.Len() > sight || way.Len() > hearing && way.Unit().Dot(place.Z) > -0.5 && warden.Get(e).Alert == 0 {
		return false
	}
	hit, ok := c.Solids.Get(e.World).Ray(eye.Mgl(), way.Mgl(), sight, e.Entity())
	return ok && hit.Entity == player.Entity()
}

func (g *game) catch(e, player *ecs.Entry) {
	w := warden.Get(e)
	w.Alert, w.Trail, w.Next = 0, nil, 0
	c.SendTo(e, c.HomeData{Feet: w.Posts[0].Mgl()})
	c.SendTo(player, c.Home.GetValue(player))
	Of(e.World).Caught++
	Caught.Publish(e.World, struct{}{})
	Said.Publish(e.World, "Caught. Keep behind the hedges, and out of his light.")
	g.play(e.World, "wrong")
}
