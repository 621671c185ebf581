package geom

// rectangle is upright in a polygon's plane.
type rectangle struct{ low, high point }

func (r rectangle) with(p point) rectangle {
	return rectangle{point{min(r.low.x, p.x), min(r.low.y, p.y)}, point{max(r.high.x, p.x), max(r.high.y, p.y)}}
}

func (r rectangle) overlaps(o rectangle) bool {
	return r.low.x <= o.high.x && o.low.x <= r.high.x && r.low.y <= o.high.y && o.low.y <= r.high.y
}

// reachesLeftOf reports whether any of the rectangle is on the line from a to b, or to its left.
func (r rectangle) reachesLeftOf(a, b point) bool {
	leftmost := r.low
	if b.y < a.y {
		leftmost.x = r.high.x
	}
	if b.x > a.x {
		leftmost.y = r.high.y
	}
	return turn(a, b, leftmost) >= 0
}

// cornerTree is a k-d tree of a polygon's corners. Its root is node 0.
type cornerTree struct {
	nodes   []cornerNode
	corners []int // indices into the ring, in which each node has a range
}

type cornerNode struct {
	bounds     rectangle
	start, end int
	left       int // how many of its corners have not been clipped
	parent     int // -1 for the root
	children   int // the first of two, or 0 for a leaf
}

const cornersInALeaf = 8

func (t *cornerTree) build(ring []corner) {
	t.corners = t.corners[:0]
	for i := range ring {
		t.corners = append(t.corners, i)
	}
	t.nodes = append(t.nodes[:0], cornerNode{end: len(ring), left: len(ring), parent: -1})
	if len(ring) <= cornersInALeaf {
		return
	}
	for at := 0; at < len(t.nodes); at++ {
		t.split(ring, at)
	}
}

// split measures a node, and halves its longer side if it has too many corners for a leaf.
func (t *cornerTree) split(ring []corner, at int) {
	node := &t.nodes[at]
	corners := t.corners[node.start:node.end]
	node.bounds = rectangle{ring[corners[0]].point, ring[corners[0]].point}
	for _, i := range corners {
		node.bounds = node.bounds.with(ring[i].point)
		ring[i].leaf = at
	}
	if len(corners) <= cornersInALeaf {
		return
	}
	low, high := node.bounds.low, node.bounds.high
	wide := high.x-low.x > high.y-low.y
	below := 0
	for k, i := range corners {
		if wide && ring[i].x < (low.x+high.x)/2 || !wide && ring[i].y < (low.y+high.y)/2 {
			corners[k], corners[below] = corners[below], corners[k]
			below++
		}
	}
	if below == 0 || below == len(corners) { // they are all at one place
		below = len(corners) / 2
	}
	node.children = len(t.nodes)
	t.nodes = append(t.nodes,
		cornerNode{start: node.start, end: node.start + below, left: below, parent: at},
		cornerNode{start: node.start + below, end: node.end, left: len(corners) - below, parent: at})
}

func (t *cornerTree) remove(c *corner) {
	for at := c.leaf; at >= 0; at = t.nodes[at].parent {
		t.nodes[at].left--
	}
}
