package obj

import (
	"bytes"
	"fmt"
	"math"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// faceCorner is the indices of a face's corner. They count from 1, and 0 is none.
type faceCorner [3]int32

// The parts of a faceCorner.
const (
	positionIndex = iota
	texCoordIndex
	normalIndex
)

// badIndex stands for an index that is 0, or before the first, or too large to hold.
const badIndex = math.MaxInt32

type faceGroup struct {
	name      string
	runs      []faceRun
	triangles int
}

// faceRun is faces on consecutive lines that have the same number of corners and the same style.
type faceRun struct {
	corners    []faceCorner
	size, line int32 // the corners of one face, and the line of the first
	faceStyle
}

type faceStyle struct {
	material  *materialUse
	crease    float32
	smoothing uint32
}

// faceRef is one face of a run.
type faceRef struct {
	run   *faceRun
	start int // of its corners
}

func (f faceRef) corners() []faceCorner { return f.run.corners[f.start:][:f.run.size] }

func (f faceRef) line() int { return int(f.run.line) + f.start/int(f.run.size) }

// faces yields the group's faces in the order of the file.
func (g *faceGroup) faces(yield func(faceRef) bool) {
	for i := range g.runs {
		run := &g.runs[i]
		for start := 0; start < len(run.corners); start += int(run.size) {
			if !yield(faceRef{run, start}) {
				return
			}
		}
	}
}

// face reads corners of the forms v, v/t, v//n and v/t/n.
func (r *parser) face(rest []byte) {
	const cornerSize, blockSize = 12, 1 << 16
	maxCorners := len(rest) / 2 // each takes at least a digit and a blank
	if cap(r.corners)-len(r.corners) <= maxCorners {
		// Runs point into the full block, so a new one is started. A small model gets a small one.
		r.corners = make([]faceCorner, 0, len(rest)+min(blockSize, 8*len(r.positions)))
		r.parsedSize += int64(cap(r.corners)) * cornerSize
	}
	first := len(r.corners)
	badWord := r.parseCorners(rest)
	if badWord != nil { // the cause may be only a comment or unusual blanks, so try again without them
		r.corners = r.corners[:first]
		words := bytes.FieldsFunc(beforeComment(rest), text.IsBlank)
		badWord = r.parseCorners(bytes.Join(words, []byte{' '}))
	}
	switch n := len(r.corners) - first; {
	case badWord != nil:
		r.Errorf("bad index in %s. A corner is v, v/t, v//n or v/t/n, counting from 1 or back from -1",
			text.Quote(string(badWord)))
	case n < 3 && r.Unterminated():
		r.Errorf("unfinished polygon: it has %s. Is the file cut off?", desc.Plural(n, "corner"))
	case n < 3:
		r.Warnf("a face with fewer than 3 corners is left out")
		r.corners = r.corners[:first]
	case n > desc.MaxCorners:
		r.Errorf("the polygon has %d corners, over the limit of %d", n, desc.MaxCorners)
	default:
		r.addFace(r.corners[first:])
	}
}

// parseCorners appends a line's corners to r.corners, and returns the first word that is not a corner.
func (r *parser) parseCorners(rest []byte) (badWord []byte) {
	known := r.counts()
	for at := 0; at < len(rest); at++ {
		if rest[at] <= ' ' {
			continue
		}
		corner, length := parseCorner(rest[at:], &known)
		if length < 0 || corner[positionIndex] == 0 || corner[positionIndex] == badIndex {
			badWord, _, _ = bytes.Cut(rest[at:], []byte{' '})
			return badWord
		}
		r.corners = append(r.corners, corner)
		at += length
	}
	return nil
}

// counts returns how many positions, texture coordinates and normals have been read, in the order of a faceCorner.
func (r *parser) counts() [3]int {
	return [3]int{len(r.positions), len(r.texCoords), len(r.normals)}
}

// parseCorner reads the corner that word starts with, and returns its length, or -1.
func parseCorner(word []byte, known *[3]int) (corner faceCorner, length int) {
	at := 0
	for part := range corner {
		start := at
		negative := at < len(word) && word[at] == '-'
		if negative {
			at++
		}
		index := int64(0)
		for ; at < len(word) && word[at]-'0' <= 9; at++ {
			index = min(index*10+int64(word[at]-'0'), badIndex)
		}
		if negative && index > 0 {
			index = int64(known[part]) + 1 - index
		}
		if index <= 0 && at > start {
			index = badIndex
		}
		corner[part] = int32(index)
		if at == len(word) || word[at] <= ' ' {
			return corner, at
		}
		if word[at] != '/' {
			break
		}
		at++
	}
	return corner, -1
}

func (r *parser) addFace(corners []faceCorner) {
	const runSize = 3 * 48 // the bytes of a faceRun, tripled for the spare room and old arrays of a growing slice
	g, size := r.group, len(corners)
	g.triangles += size - 2
	r.style.material.used = true
	if len(g.runs) > 0 {
		last := &g.runs[len(g.runs)-1]
		n := len(last.corners)
		sameKind := last.faceStyle == r.style && int(last.size) == size
		nextLine := (r.Line-int(last.line))*size == n
		adjacentInMemory := n < cap(last.corners) && &last.corners[:n+1][n] == &corners[0]
		if sameKind && nextLine && adjacentInMemory {
			last.corners = last.corners[:n+size]
			return
		}
	}
	g.runs = append(g.runs, faceRun{corners, int32(size), int32(r.Line), r.style})
	r.parsedSize += runSize
}

// checkIndices reports whether every position that a face names exists. An index
// of a texture coordinate or a normal that does not is dropped, with a warning.
func (r *parser) checkIndices() (valid bool) {
	known := r.counts()
	valid = true
	for _, g := range r.groups {
		for i := range g.runs {
			run := &g.runs[i]
			for k := range run.corners {
				c := &run.corners[k]
				if int(c[0]) > known[0] || int(c[1]) > known[1] || int(c[2]) > known[2] {
					usable := r.dropBadIndices(c, faceRef{run, k}.line())
					valid = valid && usable
				}
				if r.Stopped() {
					return false
				}
			}
		}
	}
	return valid
}

func (r *parser) dropBadIndices(corner *faceCorner, line int) (usable bool) {
	keywords := [3]string{"v", "vt", "vn"}
	for part, known := range r.counts() {
		if int(corner[part]) <= known {
			continue
		}
		has := desc.Plural(known, keywords[part]+" line")
		if part == positionIndex {
			r.Report(line, text.Error, fmt.Sprintf("bad index %d: the file has %s", corner[part], has))
			return false
		}
		corner[part] = 0
		if !r.reportedIndex[part] { // an exporter that writes one writes millions
			r.reportedIndex[part] = true
			message := "a corner names a %s that does not exist: the file has %s. " +
				"Here and below, one is worked out instead"
			r.Report(line, text.Warning, fmt.Sprintf(message, keywords[part], has))
		}
	}
	return true
}
