package levels

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/registry"
)

// A save finds a member again, in a level that may have been edited, by keys
// such as `door "north"` or `coin at 1,0,2`. A member has several keys, from
// precise to vague. The save holds each one that no sibling shared, and loading
// takes the first that is still unique. So a named thing may be moved, and a
// twin may be added beside it, but an unnamed one that is moved is a new thing.
//
// Saved games depend on the spelling of every key: never change it.

// description is what a member is and where it was placed. Any part but kind may be empty.
type description struct {
	kind, name string
	group      string // the sector that it is in or, if code made it, its components
	place      string
	detail     string // tells apart things of one kind in one place
	// defaultName is what it would be called if its statement gave it no name.
	defaultName string
	// byCode is set if a plugin made it. Its place may differ next time, perhaps at random.
	byCode bool
}

// keys returns a description's keys, the most precise first.
func (d description) keys() []string {
	label := d.kind
	if d.name != "" {
		label += " " + strconv.Quote(strings.ToLower(d.name))
	}
	group := prefixed(" in ", strings.ToLower(d.group))
	place := prefixed(" at ", d.place)
	keys := []string{label + group + place + prefixed(" #", d.detail), label + group + place}
	if d.name != "" || d.byCode {
		keys = append(keys, label+group)
	}
	if d.place != "" {
		keys = append(keys, label+place)
	}
	if d.name != "" {
		keys = append(keys, label)
	}
	var distinct []string
	for _, key := range keys {
		if !slices.Contains(distinct, key) {
			distinct = append(distinct, key)
		}
	}
	return distinct
}

func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

// siblings finds the children of one member by their keys, and the other way round.
type siblings struct {
	keys    map[*member][]string
	counted map[*member]string // the key of last resort, which counts it among its twins
	byKey   map[string]*member // nil for a key that several have
	// unnamed is byKey for named members as if they had no name, so that one may be given a name later.
	unnamed map[string]*member
}

func newSiblings(members []*member) *siblings {
	s := &siblings{
		keys: map[*member][]string{}, counted: map[*member]string{},
		byKey: map[string]*member{}, unnamed: map[string]*member{},
	}
	descriptions := mapped(members, (*member).description)
	totals, ordinals := map[string]int{}, map[string]int{}
	for _, d := range descriptions {
		for _, series := range d.series() {
			totals[series]++
		}
	}
	twins := map[string]int{}
	for i, m := range members {
		d := descriptions[i]
		keys := d.keys()
		// Members with the same description are interchangeable, so their order is enough to identify them.
		twins[keys[0]]++
		s.counted[m] = fmt.Sprintf("%s (%d)", keys[0], twins[keys[0]])
		s.byKey[s.counted[m]] = m
		if series := d.series(); series != nil {
			nextKey := func(series string) string {
				ordinals[series]++
				return fmt.Sprintf("%s, %d of %d", series, ordinals[series], totals[series])
			}
			first := nextKey(series[0])
			last := nextKey(series[1])
			keys = slices.Concat([]string{first}, keys, []string{last})
		}
		s.keys[m] = keys
		addKeys(s.byKey, keys, m)
		if d.name != d.defaultName {
			d.name = d.defaultName
			addKeys(s.unnamed, d.keys(), m)
		}
	}
	return s
}

// series names the two lists in which an unnamed member that code made is numbered, for keys
// such as "unnamed entity, 2 of 5". It returns nil for any other member.
//
// The first list has the members with the same components. Its key is tried before the member's place,
// which may be random. The second has all such members, and finds one that has gained a
// component. Either key matches only while the code makes the same number of them.
func (d description) series() []string {
	if !d.byCode || d.name != "" {
		return nil
	}
	return []string{"entity with [" + d.group + "]", "unnamed entity"}
}

// siblingCache describes a member's children only when one of them is asked about.
type siblingCache map[*member]*siblings

func (cache siblingCache) under(parent *member) *siblings {
	if cache[parent] == nil {
		cache[parent] = newSiblings(parent.children)
	}
	return cache[parent]
}

// descend returns the member at the end of a path of keys, or nil.
func (cache siblingCache) descend(m *member, path [][]string) *member {
	for _, keys := range path {
		m = cache.under(m).find(keys)
		if m == nil {
			return nil
		}
	}
	return m
}

func addKeys(index map[string]*member, keys []string, m *member) {
	for _, key := range keys {
		if _, shared := index[key]; shared {
			index[key] = nil
		} else {
			index[key] = m
		}
	}
}

// identify returns the keys that only this member has.
func (s *siblings) identify(m *member) []string {
	unique := slices.DeleteFunc(slices.Clone(s.keys[m]), func(key string) bool { return s.byKey[key] != m })
	if len(unique) == 0 {
		return []string{s.counted[m]}
	}
	return unique
}

// find returns the member that identify gave the keys for, or nil.
func (s *siblings) find(keys []string) *member {
	for _, index := range []map[string]*member{s.byKey, s.unnamed} {
		for _, key := range keys {
			if m := index[key]; m != nil {
				return m
			}
		}
	}
	return nil
}

// description describes a member as it was made.
func (m *member) description() description {
	if m.describe != nil {
		return m.describe()
	}
	if m.baselineOf(c.Player).IsValid() {
		return description{kind: "player"}
	}
	d := description{kind: "entity", byCode: true}
	var components []string
	for _, saved := range registry.Saved.Get(m.entry.World).Components {
		if m.baselineOf(saved.Type).IsValid() && !isIncidental(m.entry.World, saved) {
			components = append(components, saved.Name)
		}
	}
	slices.Sort(components)
	d.group = strings.Join(components, "+")
	if name := m.baselineOf(c.Name); name.IsValid() {
		d.name = name.Interface().(c.NameData).Name
	}
	transform := m.baselineTransform()
	d.place = formatPoint(transform.Position())
	return d
}

func describeLevel() description { return description{kind: "level"} }

func describeFile(f *level.File) description { return description{kind: "file", name: f.Name()} }

func describeInclude(in *level.Sector, include *level.Include, file *level.File) description {
	return description{
		kind: "copy", name: include.Name, defaultName: file.Name(), group: in.Name,
		place: formatPoint(include.Matrix.Col(3).Vec3()), detail: digest(include.Matrix[:]...),
	}
}

func describeSector(s *level.Sector) description {
	d := description{kind: "sector", name: s.Name}
	if s.Mesh != nil {
		bounds := s.Mesh.Bounds()
		d.place = formatPoint(bounds.Min.Mgl()) + " to " + formatPoint(bounds.Max.Mgl())
	}
	if isBrushEntity(s) {
		class, _, _ := strings.Cut(s.Name, "@")
		keys := s.Entities[0].Keys
		d.kind = "brushes of " + class
		d.name = keys.Text("name", "")
	}
	return d
}

// isBrushEntity reports whether a sector is that of a map's entity. It is called
// class@line, which is no name to go by: a comment above it would change that.
func isBrushEntity(s *level.Sector) bool {
	return strings.Contains(s.Name, "@") && len(s.Entities) > 0 && s.Entities[0].FromMap
}

// groupOf returns what stands for a sector in the descriptions of what it holds.
func groupOf(s *level.Sector) string {
	if isBrushEntity(s) {
		return describeSector(s).place
	}
	return s.Name
}

func describeLight(in *level.Sector, light *level.Light) description {
	detail := digest(light.Toward.X(), light.Toward.Y(), light.Toward.Z(), light.Intensity, light.Range, light.Cone)
	return description{kind: "light", name: light.Name, group: groupOf(in), place: formatPoint(light.At), detail: detail}
}

func describeOpening(in *level.Sector, o *level.Opening) description {
	center := o.Corners[0].Add(o.Corners[2]).Mul(0.5)
	return description{kind: "opening", name: o.Name, group: groupOf(in), place: formatPoint(center)}
}

func describeEntity(in *level.Sector, e *level.Entity) description {
	keys := e.Keys
	d := description{kind: e.Class, name: keys.Text("name", ""), group: groupOf(in)}
	if keys.Has("at") {
		d.place = formatPoint(keys.Vec("at", mgl64.Vec3{}))
	}
	var others []string
	for _, pair := range keys.Pairs {
		if pair.Key != "name" && pair.Key != "at" {
			others = append(others, pair.Key+"="+pair.Value)
		}
	}
	if others != nil {
		slices.Sort(others)
		d.detail = digest(others...)
	}
	return d
}

// placeResolution is how many steps of a unit a place is rounded to, so that
// an editor that writes 0.30000001 for 0.3 moves nothing.
const placeResolution = 1000

func formatPoint(p mgl64.Vec3) string {
	var parts [3]string
	for i, x := range p {
		rounded := math.Round(x*placeResolution)/placeResolution + 0 // adding 0 turns -0 into 0
		parts[i] = strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return strings.Join(parts[:], ",")
}

// digest returns a short hash of a list.
func digest[T string | float64](list ...T) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, list)))
}
