package ecs

import (
	"iter"

	"github.com/warren/warren/engine/ecs/filter"
	"github.com/warren/warren/engine/ecs/internal/mask"
)

// Query finds the entities that match a filter, in order of Entity.Index. It
// holds no state, so one query serves any number of worlds and nested loops.
type Query struct {
	filter filter.LayoutFilter
	needs  []int // the IDs of the components that every match has
	simple bool  // having all of needs is enough to match
}

// NewQuery returns a query for the filter.
func NewQuery(f filter.LayoutFilter) *Query {
	needs, enough := f.Needs()
	return &Query{f, needs, enough}
}

// Iter yields each entity that matches when the loop reaches it.
func (q *Query) Iter(w World) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		s := w.state
		for c := q.cursor(w); c.advance(); {
			entries := c.Entries()
			version := s.version
			for i, e := range entries {
				if !yield(e) {
					return
				}
				if s.version != version {
					c.end = c.start + i + 1 // the rest of the span is in doubt
					break
				}
			}
		}
	}
}

// Each calls visit for every entity that Iter yields.
func (q *Query) Each(w World, visit func(*Entry)) {
	for e := range q.Iter(w) {
		visit(e)
	}
}

// First returns the first match.
func (q *Query) First(w World) (*Entry, bool) {
	for e := range q.Iter(w) {
		return e, true
	}
	return nil, false
}

// Count returns the number of matches.
func (q *Query) Count(w World) (n int) {
	for i := w.state.nextPage(0, q.needs); i < len(w.state.pages); i = w.state.nextPage(i+1, q.needs) {
		p := w.state.pages[i]
		matches := q.filter.Select(p, p.alive)
		n += matches.Count()
	}
	return n
}

// matches reports whether a living entity passes the filter.
func (q *Query) matches(e *Entry) bool {
	var slot mask.Mask
	slot[e.word] = e.bit
	return q.filter.Select(e.page, slot) == slot
}

// Span is a run of neighbouring entities, whose components lie side by side:
// see ComponentType.Slice. It is good until an entity or component is removed.
type Span struct {
	page       *page
	start, end int
}

// Entries returns the span's entities. The slice must not be changed.
func (s Span) Entries() []*Entry { return s.page.entries[s.start:s.end:s.end] }

func (s Span) allHave(component int) bool {
	having := s.page.Having(component)
	if having == nil {
		return false
	}
	wholePage := s.page.columns[component].count == s.page.living
	return wholePage || having.NextClear(s.start) >= s.end
}

// Spans yields the matches in runs. Entities that were made one after another
// form long runs, which are as fast to loop over as arrays.
func (q *Query) Spans(w World) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for c := q.cursor(w); c.advance(); {
			if !yield(c.Span) {
				return
			}
		}
	}
}

// cursor steps through a query's spans while the world changes under it.
type cursor struct {
	Span
	query   *Query
	state   *state
	next    int  // the index of the next page
	whole   bool // the span is all of its page
	matches mask.Mask
	version uint64 // the world's, when matches was worked out
	created uint64 // the world's, when the loop began
}

func (q *Query) cursor(w World) cursor {
	s := w.state
	return cursor{end: mask.Size, query: q, state: s, created: s.created}
}

func (c *cursor) advance() bool {
	for {
		stale := c.version != c.state.version
		if c.end == mask.Size || c.whole && !stale {
			i := c.state.nextPage(c.next, c.query.needs)
			if i >= len(c.state.pages) {
				return false
			}
			c.Span = Span{page: c.state.pages[i]}
			c.next = i + 1
			stale = true
		}
		c.whole = false
		if stale {
			c.version = c.state.version
			if c.end == 0 && c.wholePage() {
				return true
			}
			c.matches = c.query.filter.Select(c.page, c.page.alive)
		}
		c.start, c.end = c.matches.Run(c.end)
		if c.created != c.state.created {
			c.skipNewcomers()
		}
		if c.start < c.end {
			return true
		}
	}
}

// wholePage takes the page as one span, if it has no gaps and all of it matches.
func (c *cursor) wholePage() bool {
	p := c.page
	if !c.query.simple || c.created != c.state.created || p.living == 0 || p.living != p.used {
		return false
	}
	for _, id := range c.query.needs {
		if p.columns[id].count != p.living {
			return false
		}
	}
	c.end, c.whole = p.used, true
	return true
}

// skipNewcomers trims the span to entities that are older than the loop. A
// loop that is creating entities takes them one at a time.
func (c *cursor) skipNewcomers() {
	for c.start < c.end && c.page.entries[c.start].serial >= c.created {
		c.start++
	}
	c.end = min(c.end, c.start+1)
}
