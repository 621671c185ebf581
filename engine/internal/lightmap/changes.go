package lightmap

import (
	"slices"

	"github.com/warren/warren/engine/geom"
)

// change is a box within which something has come, gone or moved.
type change struct {
	box   geom.Box
	frame int
	// lasting is set unless what has changed is in motion.
	lasting bool
}

// changeLog is the latest changes, in order. It stays short by merging them, which only makes for more work.
type changeLog []change

const (
	maxChanges         = 32
	maxChangesPerFrame = 12
)

func (l *changeLog) add(c change) {
	log := *l
	if n := len(log); n >= maxChangesPerFrame && log[n-maxChangesPerFrame].frame == c.frame {
		log[n-1] = merged(log[n-1], c)
		return
	}
	if len(log) == maxChanges {
		log[1] = merged(log[0], log[1])
		log = slices.Delete(log, 0, 1)
	}
	log = append(log, c)
	*l = log
}

func merged(older, newer change) change {
	return change{box: older.box.Union(newer.box), frame: newer.frame, lasting: older.lasting || newer.lasting}
}

// since returns the changes after a frame.
func (l changeLog) since(frame int) []change {
	first := len(l)
	for first > 0 && l[first-1].frame > frame {
		first--
	}
	return l[first:]
}

// touches reports whether any change after a frame overlaps a box.
func (l changeLog) touches(box geom.Box, frame int) bool {
	return slices.ContainsFunc(l.since(frame), func(c change) bool { return c.box.Overlaps(box) })
}

func isLasting(c change) bool { return c.lasting }
