package lighting

import (
	"cmp"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// sharpness is from how many ranges away a lamp still has the largest tiles.
const sharpness = 1.5

// rankedLamp is a lamp as seen from an eye.
type rankedLamp struct {
	lamp       *lamp
	importance float64 // its range over its distance
}

func rank(l *lamp, eye geom.Vec) rankedLamp { return rankedLamp{l, l.Range / l.At.Sub(eye).Len()} }

func compareRanks(a, b rankedLamp) int {
	if a.importance != b.importance {
		return cmp.Compare(b.importance, a.importance)
	}
	return a.lamp.id - b.lamp.id
}

// minImportance returns what it takes to have the tiles of a band.
func minImportance(band int) float64 { return 1 / (sharpness * float64(int(1)<<band)) }

// chooseTileSizes gives each of a view's lamps a band of the atlas, and sorts them by importance.
//
// A lamp's tiles are about as large as its range looks from the eye, so that
// their texels stay a few pixels wide, and a change of size is hard to see. Once a
// band's quota is spent, lamps move down to the next. Hidden lamps spend it too:
// how many the culler finds hidden differs with its mode and with earlier frames, and the picture must not.
func (p *Planner) chooseTileSizes(grid *Grid, eye geom.Vec) {
	if len(grid.lamps) == 0 || p.Atlas.bands == nil {
		return
	}
	slices.SortFunc(grid.lamps, func(a, b gridLamp) int { return compareRanks(a.rankedLamp, b.rankedLamp) })
	lastBand := len(p.Atlas.bands) - 1
	faintest := grid.lamps[len(grid.lamps)-1].importance
	p.rankLamps(eye, max(faintest, minImportance(max(0, lastBand-1))))

	waiting := grid.lamps
	band, taken := 0, 0
	for _, ranked := range p.ranking {
		for band < lastBand && (taken == p.Atlas.bands[band].quota || ranked.importance < minImportance(band)) {
			band, taken = band+1, 0
		}
		taken++
		if len(waiting) > 0 && waiting[0].lamp == ranked.lamp {
			waiting[0].band = band
			waiting = waiting[1:]
		}
	}
	for i := range waiting {
		waiting[i].band = lastBand
	}
	for _, entry := range grid.lamps {
		if s := entry.lamp.slots[entry.band]; s != nil {
			s.markUsed(p.frame)
		}
	}
}

// rankLamps sorts all the lamps of at least some importance into p.ranking.
func (p *Planner) rankLamps(eye geom.Vec, least float64) {
	clear(p.ranking)
	p.ranking = p.ranking[:0]
	// No lamp's range is more than the shortest half side of a box that holds it.
	mayHoldOne := func(box geom.Box) bool {
		half := box.Half()
		return box.Nearest(eye).Sub(eye).Len()*least <= min(half.X, half.Y, half.Z)
	}
	p.index.Search(mayHoldOne, func(id int) {
		if ranked := rank(p.lamps[id], eye); ranked.importance >= least {
			p.ranking = append(p.ranking, ranked)
		}
	})
	slices.SortFunc(p.ranking, compareRanks)
}
