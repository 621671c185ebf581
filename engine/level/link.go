package level

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// The limits of a level, with every INCLUDE expanded. See docs/sector-files.md.
const (
	maxTriangles = 100_000_000
	maxDepth     = 32
	maxProblems  = 200 // of each severity
)

// size is how much a file holds once its includes are expanded.
type size struct {
	triangles, entities, contents, openings float64 // floats, since copies of copies could overflow an integer
	depth                                   int
}

// linker joins files that were read one by one, and checks the whole.
type linker struct {
	*Level
	sizes map[*File]size
	open  []*File // the chain of includes that is being followed
}

func (l *Level) report(problems ...text.Problem) { l.Problems = append(l.Problems, problems...) }

func problem(file string, severity text.Severity, message string) text.Problem {
	return text.Place{File: file}.Problem(severity, message)
}

func (ld *loading) link(sources []source, names []string) {
	l := ld.level
	included := map[string]bool{}
	for _, f := range l.files {
		for include := range f.includes {
			included[desc.TargetOf(include).Key] = true
		}
	}
	lk := linker{Level: l, sizes: map[*File]size{}}
	var total size
	for _, s := range sources {
		f := l.files[s.key]
		if s.inFolder && f.contents.NotWorld && !included[s.key] {
			l.report(problem(f.Path, text.Warning, "this text is no world, and was left out"))
			continue
		}
		own := lk.measure(f)
		if !s.inFolder || !included[s.key] {
			l.Roots = append(l.Roots, f)
			total.add(own)
		}
	}
	whole := describe(names)
	switch {
	case l.Problems.Err() != nil:
	case total.triangles > maxTriangles:
		const message = "with every INCLUDE expanded the world has %.4g triangles, over the limit of %d million"
		l.report(problem(whole, text.Error, fmt.Sprintf(message, total.triangles, maxTriangles/1_000_000)))
	case total.triangles == 0 && len(l.Roots) > 0 && l.Roots[0].contents.IsMap:
		l.report(problem(whole, text.Error, "the map has no geometry: it needs a brush or a patch"))
	case total.triangles == 0 && len(l.Roots) > 0 && l.Roots[0].contents.IsGLTF:
		l.report(problem(whole, text.Error, "the scene has no geometry: it needs a mesh with triangles"))
	case total.triangles == 0:
		l.report(problem(whole, text.Error, "the world has no geometry. A triangle is three lines of x y z u v"))
	case !ld.checkMemory(total):
		ld.refuse(names)
	default:
		ld.reportScaling(whole)
		l.resolveGlobals()
		if l.Start == nil && l.Roots[0].contents.IsMap {
			const message = "the map has no info_player_start, so the player starts near its middle"
			l.report(problem(l.Roots[0].Path, text.Warning, message))
		}
		if total.openings > 0 {
			l.checkPortals()
		}
	}
}

// describe names a level, for a problem that concerns all of it.
func describe(names []string) string { return strings.Join(names[:min(len(names), 3)], ", ") }

func (s *size) add(o size) {
	s.triangles += o.triangles
	s.entities += o.entities
	s.contents += o.contents
	s.openings += o.openings
	s.depth = max(s.depth, o.depth)
}

// measure sizes a file, and reports its problems the first time.
func (lk *linker) measure(f *File) size {
	if known, ok := lk.sizes[f]; ok {
		return known
	}
	lk.report(f.problems...)
	lk.open = append(lk.open, f)
	own := size{entities: 1} // the copy itself
	for _, s := range f.Sectors {
		own.triangles += float64(s.Mesh.Len())
		own.entities += float64(1 + len(s.Entities) + len(s.Lights) + len(s.Openings))
		own.contents += float64(len(s.Entities) + len(s.Lights) + len(s.Openings))
		own.openings += float64(len(s.Openings))
	}
	for include := range f.includes {
		child := lk.Included(include)
		place := desc.TargetOf(include).Place
		if at := slices.Index(lk.open, child); at >= 0 {
			lk.report(place.Problem(text.Error, "INCLUDE goes round in a cycle: "+includeChain(lk.open[at:])+child.Path))
			continue
		}
		inner := size{depth: maxDepth}
		if child != nil {
			inner = lk.measure(child)
			lk.report(lk.checkPlay(include)...)
		}
		inner.depth++
		if inner.depth == maxDepth+1 {
			lk.report(place.Problem(text.Error, fmt.Sprintf("INCLUDE is nested deeper than the limit of %d", maxDepth)))
		}
		own.add(inner)
	}
	lk.open = lk.open[:len(lk.open)-1]
	lk.sizes[f] = own
	return own
}

func includeChain(files []*File) (s string) {
	for _, f := range files {
		s += f.Path + " > "
	}
	return s
}

// resolveGlobals picks the start and the environment, and checks where things have ended up.
// The first top-level statement wins; an included one serves if there is none.
func (l *Level) resolveGlobals() {
	var nested Level
	refused := map[*Sector]bool{}
	hasLights := false
	l.walk(func(f *File, s *Sector, scope *Scope, world *geom.Affine) {
		into := l
		if scope.Parent != nil {
			into = &nested
		}
		desc.FillEnvironment(&into.Environment, f.contents.Environment)
		hasLights = hasLights || len(s.Lights) > 0
		if start := desc.StartOf(s); start != nil && into.Start == nil {
			eye := desc.EyeOf(start)
			if into == &nested {
				eye = cmp.Or(eye, f.contents.Eye) * eyeScale(f, s, world)
			}
			feet := world.Point(geom.V(start.Feet)).Mgl()
			into.Start = desc.NewStart(feet, worldYaw(start.Yaw, world), start.Placed(), eye)
		}
		if s.Mesh != nil && !refused[s] {
			if err := checkPlacement(s, world); err != nil {
				refused[s] = true
				l.report(problem(f.Path, text.Error,
					fmt.Sprintf("sector %s, once placed: %v", text.Quote(s.Name), err)))
			}
		}
	})
	desc.FillEnvironment(&l.Environment, nested.Environment)
	l.OwnEnvironment = l.Environment
	if l.Roots[0].contents.IsGLTF {
		addGLTFDefaults(&l.Environment, hasLights)
	}
	l.Start = cmp.Or(l.Start, nested.Start)
	l.Eye = l.Roots[0].contents.Eye
	if l.Start != nil {
		l.Eye = cmp.Or(desc.EyeOf(l.Start), l.Eye)
	} else if l.Roots[0].contents.IsGLTF && len(refused) == 0 && l.isLoneModel() {
		l.Start = l.startInFront()
	}
}

// eyeScale returns how much the eye height of an included start is scaled. A glTF
// node's own scale does not count: it is only how large its author liked the marker.
func eyeScale(f *File, s *Sector, world *geom.Affine) float64 {
	if !f.contents.IsGLTF {
		return world.Y.Len()
	}
	up := geom.Up(1)
	for ; s != nil; s = s.Parent {
		local := geom.FromMat4(&s.Matrix)
		up = local.Direction(up)
	}
	if up.Len() == 0 {
		return 1
	}
	return world.Y.Len() / up.Len()
}

// worldYaw returns a sector's yaw, in degrees, as it is in the world.
func worldYaw(yaw float64, world *geom.Affine) float64 {
	const stepsPerDegree = 1e9 // it is rounded, so that a quarter turn comes out as exactly 90
	if world.IsShift() {
		return yaw
	}
	sin, cos := geom.Sincos(yaw)
	ahead := world.Direction(geom.Vec{X: -sin, Z: -cos})
	return math.Round(geom.Atan2(-ahead.X, -ahead.Z)*stepsPerDegree) / stepsPerDegree
}

// checkPlacement returns an error if a placed sector reaches past the limit on coordinates.
// The transformed box is quick but may be too large, so the vertices are measured only if it fails.
func checkPlacement(s *Sector, world *geom.Affine) error {
	check := func(b geom.Box) error {
		return desc.CheckCoordinates([]float64{b.Min.X, b.Min.Y, b.Min.Z, b.Max.X, b.Max.Y, b.Max.Z})
	}
	if check(world.Box(s.Mesh.Bounds())) == nil {
		return nil
	}
	_, exact := s.Mesh.Measure(world)
	return check(exact)
}

// checkPortals makes sure that each portal leads to one other, of its own size.
func (l *Level) checkPortals() {
	type portal struct {
		*Opening
		scope         *Scope
		width, height float64
	}
	var portals []*portal
	var names Names[*portal]
	l.walk(func(_ *File, s *Sector, scope *Scope, world *geom.Affine) {
		for i := range s.Openings {
			if o := &s.Openings[i]; o.Name != "" {
				side := func(corner int) float64 {
					return world.Direction(geom.V(o.Corners[corner].Sub(o.Corners[0]))).Len()
				}
				portals = append(portals, &portal{o, scope, side(1), side(3)})
				names.Add(scope, o.Name, portals[len(portals)-1])
			}
		}
	})
	sameSize := func(a, b *portal) bool {
		mismatch := math.Abs(a.width/b.width-1) + math.Abs(a.height/b.height-1)
		differs := mismatch > desc.RectangleTolerance // false for the NaN of two portals that are scaled to nothing
		return !differs
	}
	reported := map[*Opening]bool{}
	for _, p := range portals {
		if reported[p.Opening] {
			continue
		}
		exits, err := names.Find(p.scope, p.To)
		if len(exits) > 1 {
			err = fmt.Errorf("the name %s is ambiguous: %d portals of one file have it", text.Quote(p.To), len(exits))
		} else if err == nil && !sameSize(exits[0], p) {
			err = fmt.Errorf("it is %.4g by %.4g, but %s is %.4g by %.4g. They must be the same size",
				p.width, p.height, text.Quote(p.To), exits[0].width, exits[0].height)
		}
		if err != nil {
			reported[p.Opening] = true
			l.report(p.Place.Problem(text.Error, fmt.Sprintf("PORTAL %s: %v", text.Quote(p.Name), err)))
		}
	}
}
