package levels

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/text"
)

// restoration puts a state back into a level that has just been made.
type restoration struct {
	*Director
	state   *state
	decoder fields.Decoder
	// failures say what could not be restored.
	failures []string

	records  map[ecs.Entity]*record
	top      *member
	siblings siblingCache
	// members and entities say what each of the state's numbers stands for now.
	members  map[ecs.Entity]*member
	entities map[ecs.Entity]ecs.Entity
	claimed  map[*member]bool
	applied  map[*record]bool
	missed   map[*record]bool // it was referred to, and not found

	// These are for references into an added level that a plugin has yet to bring.
	misses  int
	retries []func()
	waiting map[*ecs.Entry]bool // entities that have such a reference, which may be to their parent

	knownSources []knownSource     // added levels that need not be read again
	unclaimed    []*record         // added levels that no plugin has asked for: see Director.Add
	loadErrors   map[*record]error // of added levels
}

func (d *Director) newRestoration(s *state) *restoration {
	r := &restoration{
		Director: d, state: s, top: d.topMembers(),
		records:    map[ecs.Entity]*record{},
		siblings:   siblingCache{},
		members:    map[ecs.Entity]*member{},
		entities:   map[ecs.Entity]ecs.Entity{},
		claimed:    map[*member]bool{},
		applied:    map[*record]bool{},
		missed:     map[*record]bool{},
		waiting:    map[*ecs.Entry]bool{},
		loadErrors: map[*record]error{},
	}
	r.decoder.Rename = r.rename
	for _, rec := range s.Entities {
		r.records[rec.ID] = rec
	}
	return r
}

func (r *restoration) failf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

// run makes the world as the state says.
func (r *restoration) run() {
	// Removing comes first, since entities that were made later may have had the same indexes.
	r.findMembers()
	r.removeMembers()
	r.spawnOthers()
	r.addLevels()
	r.findMembers()
	r.followLinks()
	for _, id := range slices.SortedFunc(maps.Keys(r.state.unsaved), compareEntities) {
		if e := r.world.Entry(r.entities[id]); e.Valid() {
			r.state.unsaved[id].restore(e, r.rename)
		}
	}
	r.applyRecords()
	r.completeFromOrigins()
}

// findMembers matches records to members, as far as those exist yet.
func (r *restoration) findMembers() {
	tried := map[*record]bool{}
	var find func(rec *record)
	find = func(rec *record) {
		if rec == nil || rec.Keys == nil || tried[rec] || r.members[rec.ID] != nil {
			return
		}
		tried[rec] = true
		find(r.records[rec.Parent])
		parent := r.parentOf(rec)
		if parent == nil {
			return
		}
		r.claim(rec, r.siblings.under(parent).find(rec.Keys))
	}
	for _, rec := range r.state.Entities {
		find(rec)
	}
}

// claim says which member a record is for. A member has only one record.
func (r *restoration) claim(rec *record, m *member) {
	if m != nil && !r.claimed[m] {
		r.claimed[m] = true
		r.members[rec.ID] = m
		r.entities[rec.ID] = m.entry.Entity()
	}
}

// parentOf returns the parent of the member that a record describes, or nil.
func (r *restoration) parentOf(rec *record) *member {
	if rec.Parent == ecs.Null {
		return r.top
	}
	if added := r.added[r.entities[rec.Parent]]; added != nil {
		return &added.member
	}
	return r.members[rec.Parent]
}

func (r *restoration) removeMembers() {
	for _, rec := range r.state.Entities {
		if m := r.members[rec.ID]; m != nil && rec.Removed {
			m.entry.Remove()
		}
	}
}

// spawnOthers makes the entities that are no members, as yet without components.
func (r *restoration) spawnOthers() {
	var ids []ecs.Entity
	for _, rec := range r.state.Entities {
		if rec.Keys == nil {
			ids = append(ids, rec.ID)
		}
	}
	for id, unsaved := range r.state.unsaved {
		if !unsaved.isMember && r.records[id] == nil {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, compareEntities)
	for _, id := range ids {
		rec := r.records[id]
		if rec != nil && r.survives(rec) {
			r.entities[id] = id
			continue
		}
		e := spawnLike(r.world, id)
		r.entities[id] = e.Entity()
		if rec != nil && rec.RunID != "" && rec.Added == nil && r.state.unsaved[id] == nil {
			e.AddComponent(alwaysSaved) // or the next load would make another beside it
		}
	}
}

// survives reports whether a record is for an entity that loading leaves alone, and that is still there.
func (d *Director) survives(rec *record) bool {
	e := d.world.Entry(rec.ID)
	return rec.RunID == d.run && e.Valid() && !hasState(e)
}

// followLinks joins a level that was left to what has been carried back into it.
func (r *restoration) followLinks() {
	inbound := map[ecs.Entity]ecs.Entity{}
	for id, outside := range r.state.Links {
		if rec := r.records[id]; rec == nil || rec.Removed {
			r.entities[id] = outside
		} else if now, found := r.entities[id]; found {
			inbound[outside] = now
		}
	}
	if len(inbound) > 0 {
		renameInCarried(r.world, inbound)
	}
}

// renameInCarried changes references in the saved resources, and in the saved components of what is carried.
func renameInCarried(w ecs.World, names map[ecs.Entity]ecs.Entity) {
	rename := func(e ecs.Entity) ecs.Entity { return cmp.Or(names[e], e) }
	resetResources(w, copyResources(w, rename), fields.Same)
	for _, e := range (lifetimes{}).entitiesOf(w, carried) {
		for saved := range savedComponents(e) {
			if holdsEntity(e.Value(saved.Type)) {
				resetComponent(e, saved.Type, fields.Copy(e.Value(saved.Type), rename))
			}
		}
	}
}

// rename maps an entity's number in the state to its number now. One that was
// dead stays dead, and does not become Null: a portal to Null would be a mirror.
func (r *restoration) rename(id ecs.Entity) ecs.Entity {
	if rec := r.records[id]; rec != nil && rec.Keys != nil && r.members[id] == nil {
		r.missed[rec] = true
		r.misses++
	}
	if _, known := r.entities[id]; !known {
		r.entities[id] = r.newDeadEntity()
	}
	return r.entities[id]
}

// decodeOrRetry calls decode. If that refers to a member which is not there, it is
// called again when a plugin brings an added level, and decodeOrRetry reports true.
func (r *restoration) decodeOrRetry(decode func()) (willRetry bool) {
	before := r.misses
	decode()
	if r.misses > before {
		r.retries = append(r.retries, decode)
	}
	return r.misses > before
}

// newDeadEntity returns a number that no entity ever has, since theirs start from generation 1.
func (d *Director) newDeadEntity() ecs.Entity {
	d.deadEntities++
	return ecs.Entity(d.deadEntities)
}

// applyRecords applies those records whose entities have been found since the last call.
func (r *restoration) applyRecords() {
	r.removeMembers()
	for _, rec := range r.state.Entities {
		if r.applied[rec] || rec.Keys != nil && r.members[rec.ID] == nil {
			continue
		}
		r.applied[rec] = true
		e := r.world.Entry(r.entities[rec.ID])
		if r.decodeOrRetry(func() { r.apply(rec, e) }) {
			r.waiting[e] = true
		}
	}
}

func (r *restoration) apply(rec *record, e *ecs.Entry) {
	if !e.Valid() || rec.Removed {
		return
	}
	for _, name := range rec.Without {
		if component := registered(r.world, name); component != nil {
			e.RemoveComponent(component)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rec.Components)) {
		if component := registered(r.world, name); component != nil {
			e.AddComponent(component)
		}
		r.decodeComponent(rec, e, name, rec.Components[name])
	}
	for _, name := range slices.Sorted(maps.Keys(rec.Changed)) {
		r.decodeComponent(rec, e, name, rec.Changed[name])
	}
}

func (r *restoration) decodeComponent(rec *record, e *ecs.Entry, name string, data json.RawMessage) {
	component := registered(r.world, name)
	if component == nil {
		r.failf("the game no longer saves the component %q", name)
		return
	}
	if !e.HasComponent(component) {
		r.failf("%s no longer has the component %q", r.describe(rec), name)
		return
	}
	value := reflect.New(e.Value(component).Type()).Elem()
	value.Set(e.Value(component))
	for _, err := range r.decoder.Decode(data, value) {
		r.failf("the component %q: %v", name, err)
	}
	e.SetValue(component, value)
}

// describe says which entity a record is for, in a message.
func (r *restoration) describe(rec *record) string {
	if len(rec.Keys) == 0 {
		return "an entity"
	}
	words := rec.Keys[len(rec.Keys)-1]
	if above := r.records[rec.Parent]; above != nil && above.Parent != ecs.Null && len(above.Keys) > 0 {
		words += " of " + above.Keys[len(above.Keys)-1]
	}
	return words
}

// maxFailures is how many things that could not be restored are listed one by one.
const maxFailures = 20

// finish gives up on what has not been restored, and sends it as Problems with a file's name.
func (r *restoration) finish(file string) {
	r.restoring = nil
	r.dropMissingLevels()
	r.pruneAnimators()
	for _, rec := range r.state.Entities {
		if !r.applied[rec] && (rec.hasChanges() || r.missed[rec]) {
			r.failf("%s is no longer there", r.describe(rec))
		}
	}
	var problems text.Problems
	seen := map[string]bool{}
	for _, failure := range r.failures {
		if !seen[failure] {
			seen[failure] = true
			problems = append(problems, text.Place{File: file}.Problem(text.Warning, "not restored: "+failure))
		}
	}
	if problems != nil {
		send(r.world, c.Problems, problems.Capped(maxFailures))
	}
}
