package levels

import "github.com/warren/warren/engine/ecs"

// Loops visit entities in order of Entity.Index, and the order can decide what
// happens, as when two bodies want one place. For a loaded game to go on exactly
// as the saved one did, every entity gets its index back. After an edit to the
// level they shift, which does no harm.

// indexRuns is a list of indexes, as runs of a first index and a count.
type indexRuns [][2]int

// maxIndex is past any world that fits in memory. A save cannot ask for room beyond it.
const maxIndex = 1 << 23

func (runs *indexRuns) add(index int) {
	if len(*runs) > 0 {
		last := &(*runs)[len(*runs)-1]
		first, count := last[0], last[1]
		if first+count == index {
			last[1]++
			return
		}
	}
	*runs = append(*runs, [2]int{index, 1})
}

// indexesOf lists the indexes of some members and all below them, in the order
// that a fresh level makes them: first what its files say, then what code adds.
// A removed member is given a spare index, which no live entity has.
func (k *capture) indexesOf(members []*member) indexRuns {
	var fromFiles, fromCode []*member
	var classify func(m *member)
	classify = func(m *member) {
		if m.describe == nil {
			m.walk(func(m *member) { fromCode = append(fromCode, m) })
			return
		}
		fromFiles = append(fromFiles, m)
		for _, child := range m.children {
			classify(child)
		}
	}
	for _, m := range members {
		classify(m)
	}
	var runs indexRuns
	for _, m := range append(fromFiles, fromCode...) {
		if m.entry.Valid() {
			runs.add(m.entry.Entity().Index())
		} else {
			runs.add(k.spare)
			k.spare++
		}
	}
	return runs
}

// withIndexes calls spawn, whose entities take the indexes as far as those are free.
func withIndexes(w ecs.World, runs indexRuns, spawn func()) {
	var indexes []int
	for _, run := range runs {
		first, count := run[0], run[1]
		end := min(first+count, maxIndex)
		for index := max(0, first); index < end && len(indexes) < maxIndex; index++ {
			indexes = append(indexes, index)
		}
	}
	w.UseIndexes(indexes)
	defer w.UseIndexes(nil)
	spawn()
}

// spawnLike makes an entity with the index that another had, if that is free.
func spawnLike(w ecs.World, old ecs.Entity) (e *ecs.Entry) {
	withIndexes(w, indexRuns{{old.Index(), 1}}, func() { e = w.Spawn() })
	return e
}
