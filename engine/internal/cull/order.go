package cull

import (
	"cmp"
	"math"
	"slices"
)

// Of two surfaces at the same depth, the one that is drawn first shows. So the
// order of a list must not follow that of the walk, which depends on how the
// scene's index came to be. Lists go by distance, and ties by object and triangle.

// candidateAt takes a sort key to the candidate whose index is in its low half.
func (c *Culler) candidateAt(key uint64) *candidate { return &c.found[uint32(key)] }

// listFound lists the candidates that later occluders have not hidden, the nearest first.
func (c *Culler) listFound() {
	c.drawKeys, c.instanceKeys = c.drawKeys[:0], c.instanceKeys[:0]
	for i := range c.found {
		f := &c.found[i]
		if f.version != c.buffer.Version && c.buffer.Hides(f.center, f.half) {
			continue
		}
		// Distance is to the far side, so that a floor comes after what stands on it.
		far := f.center.Abs().AddScaled(f.half, 0.5)
		distance := uint64(math.Float32bits(float32(far.Dot(far))))
		if f.Material != nil {
			c.drawKeys = append(c.drawKeys, distance<<32|uint64(i))
			continue
		}
		c.instanceKeys = append(c.instanceKeys, distance>>(31-digitBits)<<(3*digitBits)|uint64(f.Object))
		c.list.Stats.Triangles += int(f.Count)
	}

	slices.Sort(c.drawKeys)
	c.breakTies()
	for _, key := range c.drawKeys {
		c.list.add(c.candidateAt(key).Draw)
	}
	c.sortInstances()
	for _, key := range c.instanceKeys {
		c.list.Instances = append(c.list.Instances, int32(uint32(key)))
	}
}

// breakTies orders each run of equally distant draws.
func (c *Culler) breakTies() {
	for keys := c.drawKeys; len(keys) > 1; {
		n := 1
		for n < len(keys) && keys[n]>>32 == keys[0]>>32 {
			n++
		}
		if n > 1 {
			slices.SortFunc(keys[:n], func(a, b uint64) int {
				return compareDraws(c.candidateAt(a).Draw, c.candidateAt(b).Draw)
			})
		}
		keys = keys[n:]
	}
}

func compareDraws(a, b Draw) int {
	return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.First, b.First))
}

// An instance's key has four digits: the top bits of its distance, and three for its object.
const (
	digitBits = 11
	keyDigits = 4
	// radixSortFrom is how many keys it takes for a radix sort to be the quicker.
	radixSortFrom = 512
)

// sortInstances sorts the instances' keys. For a crowd, a comparison sort would cost more than the culling did.
func (c *Culler) sortInstances() {
	keys := c.instanceKeys
	if len(keys) < radixSortFrom {
		slices.Sort(keys)
		return
	}
	sorted := slices.Grow(c.spareKeys[:0], len(keys))[:len(keys)]
	const mask = 1<<digitBits - 1
	for shift := 0; shift < keyDigits*digitBits; shift += digitBits {
		var next [1 << digitBits]int32 // how many keys have each digit, and then where the next of them goes
		for _, key := range keys {
			next[key>>shift&mask]++
		}
		if int(next[keys[0]>>shift&mask]) == len(keys) {
			continue
		}
		var total int32
		for digit, count := range next {
			next[digit] = total
			total += count
		}
		for _, key := range keys {
			digit := key >> shift & mask
			sorted[next[digit]] = key
			next[digit]++
		}
		keys, sorted = sorted, keys
	}
	c.instanceKeys, c.spareKeys = keys, sorted
}
