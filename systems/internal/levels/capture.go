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
	"github.com/warren/warren/internal/registry"
)

// capture records the state of a world, and changes nothing in it.
type capture struct {
	*Director
	lifetimes lifetimes
	// leaving is set when the player leaves the level. Carried entities are then left out.
	leaving bool

	members  map[ecs.Entity]*memberNode
	ordered  []*memberNode
	siblings siblingCache
	records  map[ecs.Entity]*record
	links    map[ecs.Entity]ecs.Entity
	spare    int // an Entity.Index past all that are in use, and all that indexesOf has given out
	err      error
}

// memberNode is a member with its parent in the tree of members.
type memberNode struct {
	*member
	parent                       *member
	madeAtStartup, madeOnLoading bool
	reindexed                    bool // see record
}

// savedWhole reports whether a plugin made the member outside any class. The plugin may
// make it differently next time, perhaps at random, so its baseline cannot be relied on.
func (node *memberNode) savedWhole() bool { return node.madeAtStartup || node.madeOnLoading }

// isAlwaysSaved reports whether the member is saved even if it has not changed.
func (node *memberNode) isAlwaysSaved() bool {
	matters := hasState(node.entry) || node.entry.HasComponent(c.Player)
	return node.reindexed || (node.savedWhole() && matters)
}

func (d *Director) newCapture(leaving bool) *capture {
	k := &capture{
		Director: d, lifetimes: lifetimes{}, leaving: leaving,
		members:  map[ecs.Entity]*memberNode{},
		siblings: siblingCache{},
		records:  map[ecs.Entity]*record{},
		links:    map[ecs.Entity]ecs.Entity{},
	}
	for e := range d.world.All() {
		k.spare = e.Entity().Index() + 1
	}
	top := d.topMembers()
	for _, m := range top.children {
		startup := d.start.byMember[m]
		switch {
		case startup == nil:
			k.addMember(&memberNode{member: m, parent: top})
		case !leaving || !startup.carried:
			reindexed := m.entry.Entity().Index() != startup.number.Index()
			k.addMember(&memberNode{member: m, parent: top, madeAtStartup: true, reindexed: reindexed})
		}
	}
	for _, added := range d.addedLevels() {
		if k.includes(added.entry) {
			k.addChildren(&added.member)
		}
	}
	return k
}

func (k *capture) addMember(node *memberNode) {
	k.members[node.entry.Entity()] = node
	k.ordered = append(k.ordered, node)
	k.addChildren(node.member)
}

func (k *capture) addChildren(parent *member) {
	for _, child := range parent.children {
		onLoading := parent == k.rootMember() && child.describe == nil
		k.addMember(&memberNode{member: child, parent: parent, madeOnLoading: onLoading})
	}
}

// includes reports whether an entity is alive, and among those being captured.
func (k *capture) includes(e *ecs.Entry) bool {
	if k.leaving {
		return k.lifetimes.of(e) == inLevel
	}
	return k.lifetimes.of(e) != gone
}

// recordAll makes a record for each member that has changed, and each other entity that has state.
func (k *capture) recordAll() {
	for _, node := range k.ordered {
		switch {
		case !k.includes(node.entry):
			if !k.goesWithParent(node) {
				k.memberRecord(node)
			}
		case node.changed() || node.isAlwaysSaved():
			k.writeComponents(k.memberRecord(node), node.entry, node)
		}
	}
	for e := range k.world.All() {
		if k.members[e.Entity()] == nil && (hasState(e) || k.added[e.Entity()] != nil) {
			k.recordSpawned(e)
		}
	}
}

// goesWithParent reports whether a member was made as the child of one that has been removed.
// Restoring removes it along with that parent, so it needs no record of its own.
func (k *capture) goesWithParent(node *memberNode) bool {
	parent := k.members[node.baselineTransform().Parent]
	return parent != nil && !k.includes(parent.entry)
}

// finish returns the state, and the first component that could not be written.
func (k *capture) finish() (*state, error) {
	s := &state{Entities: slices.SortedFunc(maps.Values(k.records), compareRecords), Links: k.links}
	if k.instance != nil {
		s.Indexes = k.indexesOf([]*member{&k.instance.member})
	}
	return s, k.err
}

func compareRecords(a, b *record) int { return compareEntities(a.ID, b.ID) }

func compareEntities(a, b ecs.Entity) int {
	return cmp.Or(cmp.Compare(a.Index(), b.Index()), cmp.Compare(a, b))
}

// memberRecord returns a member's record. Making it makes those of the members above.
func (k *capture) memberRecord(node *memberNode) *record {
	id := node.entry.Entity()
	if r := k.records[id]; r != nil {
		return r
	}
	r := &record{ID: id, Keys: k.siblingsOf(node).identify(node.member), Removed: !k.includes(node.entry)}
	r.Reindexed = node.reindexed && !r.Removed
	k.records[id] = r
	if above := node.parent.entry; above != nil {
		r.Parent = above.Entity()
		k.recordReference(r.Parent)
	}
	return r
}

func (k *capture) siblingsOf(node *memberNode) *siblings { return k.siblings.under(node.parent) }

// recordReference makes sure that a reference to an entity can be followed when the state is restored.
func (k *capture) recordReference(id ecs.Entity) {
	k.recordIfMember(id)
	if k.members[id] == nil {
		k.recordSpawned(k.world.Entry(id))
	}
}

// recordIfMember is recordReference for a reference that is kept only in memory.
// Such a reference is no reason to save an entity that a plugin made during play.
func (k *capture) recordIfMember(id ecs.Entity) {
	if node := k.members[id]; node != nil {
		k.memberRecord(node)
	}
	if k.leaving && k.lifetimes.of(k.world.Entry(id)) == carried {
		k.links[id] = id
	}
}

// recordSpawned makes a record for an entity that a plugin made during play.
func (k *capture) recordSpawned(e *ecs.Entry) {
	id := e.Entity()
	if k.records[id] != nil || !k.includes(e) {
		return
	}
	r := &record{ID: id}
	k.records[id] = r
	if !hasState(e) {
		r.RunID = k.run
	}
	if added := k.added[id]; added != nil {
		r.Added = &addedLevel{
			levelFiles: k.nameFiles(added.source),
			Indexes:    k.indexesOf(added.children),
			source:     added.source,
		}
	}
	k.writeComponents(r, e, nil)
}

// writeComponents fills in a record. The node is nil for an entity that is no member.
func (k *capture) writeComponents(r *record, e *ecs.Entry, node *memberNode) {
	r.Components = map[string]json.RawMessage{}
	r.Changed = map[string]json.RawMessage{}
	for _, saved := range registry.Saved.Get(k.world).Components {
		var baseline reflect.Value
		if node != nil {
			baseline = node.baselineOf(saved.Type)
		}
		if !e.HasComponent(saved.Type) {
			if baseline.IsValid() {
				r.Without = append(r.Without, saved.Name)
			}
			continue
		}
		into := r.Changed
		switch {
		case baseline.IsValid() && isPlayerTuning(e, saved.Type):
			baseline = resized(baseline, k.start.eye, c.Level.Get(k.world).Eye)
		case !baseline.IsValid() || node.savedWhole():
			into, baseline = r.Components, reflect.Value{}
		}
		data, err := k.encode(e.Value(saved.Type), baseline)
		if err != nil {
			k.err = cmp.Or(k.err, fmt.Errorf("the component %q of %v cannot be saved: %w", saved.Name, e.Entity(), err))
		} else if data != nil {
			into[saved.Name] = data
		}
	}
}

// encode returns a value's changes, or nil, and records the entities in it.
func (k *capture) encode(value, baseline reflect.Value) (json.RawMessage, error) {
	data, err := fields.EncodeChanges(value, baseline)
	if data != nil {
		fields.VisitEntities(value, k.recordReference)
	}
	return data, err
}

// copyUnsaved returns what a level that is being left remembers in memory: all
// of each entity that a plugin made, and the meshes that members have been given.
func (k *capture) copyUnsaved() map[ecs.Entity]*entityCopy {
	copies := map[ecs.Entity]*entityCopy{}
	for _, e := range k.lifetimes.entitiesOf(k.world, inLevel) {
		node := k.members[e.Entity()]
		switch {
		case node == nil || node.madeAtStartup:
			copies[e.Entity()] = copyEntity(e, fields.Visitor(k.recordIfMember))
		case meshOf(e) != node.mesh:
			triangles := reflect.ValueOf(c.TrianglesData{Mesh: meshOf(e)})
			copies[e.Entity()] = &entityCopy{components: []componentValue{{c.Triangles, triangles}}, onlyMesh: true}
		default:
			continue
		}
		if node != nil {
			copies[e.Entity()].isMember = true
			k.memberRecord(node)
		}
	}
	return copies
}

// linkInbound records the level's entities that carried entities and resources
// refer to, so that those references work again when the player returns.
func (k *capture) linkInbound() {
	link := func(id ecs.Entity) {
		if k.lifetimes.of(k.world.Entry(id)) == inLevel {
			k.recordReference(id)
			k.links[id] = id
		}
	}
	for _, saved := range registry.Saved.Get(k.world).Resources {
		fields.VisitEntities(saved.Value, link)
	}
	for _, e := range k.lifetimes.entitiesOf(k.world, carried) {
		for saved := range savedComponents(e) {
			fields.VisitEntities(e.Value(saved.Type), link)
		}
	}
}
