package levels

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/fields"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/text"
)

// maxFailures is how many things that could not be restored are listed one by one.
const maxFailures = 20

// Restart begins the current level afresh.
func (d *Director) Restart() {
	if !d.busy {
		d.travel(d.current, Destination{Fresh: true})
	}
}

// try makes a level's entities and removes them again. Some errors show only
// when its classes run, and they must show while the current level still stands.
func (d *Director) try(source *level.Level) error {
	if source == nil || source == d.current.source {
		return nil
	}
	return d.withTrial(source, func(*instance) {}).Err()
}

// withTrial makes a level's entities, calls look, and removes them again. It returns the level's problems.
func (d *Director) withTrial(source *level.Level, look func(*instance)) text.Problems {
	data := c.Level.Get(d.world)
	dataBefore := *data
	resources := copyResources(d.world, fields.Same)
	showNames := hideNames(owners{}.entitiesOf(d.world, inLevel))

	*data = levelData(source)
	trial, problems := spawnInstance(d.world.Spawn(), source)
	look(trial)
	trial.remove()

	showNames()
	resetResources(d.world, resources, fields.Same)
	*data = dataBefore
	return problems
}

// travel leaves the current level for one that is known to load.
func (d *Director) travel(next loaded, to Destination) {
	d.Begin()
	d.identifyStartReferences()
	event := c.LevelEvent{Cause: c.LevelChanged, Place: to.Place}
	journey := d.journey
	d.announce(c.LevelLeft, event)
	if d.journey == journey { // or else a subscriber has asked for yet another level
		d.endJourney()
	}

	d.busy = true
	problems := d.leave(next.key == d.current.key)
	d.announce(c.LevelUnloaded, event)
	remembered := d.left[next.key]
	delete(d.left, next.key)
	if to.Fresh {
		remembered = nil
	}

	eye := c.Level.Get(d.world).Eye
	levelProblems, _ := d.enter(next, event, remembered)
	problems = append(problems, levelProblems...)
	resizePlayer(d.world, eye, c.Level.Get(d.world).Eye)
	var r *restoration
	if remembered != nil {
		r = d.newRestoration(remembered)
		r.run()
	}
	d.finishEntering(r, event, problems, nameOf(next.source), func() {})
}

// leave remembers the current level's state and removes its entities. If the
// same level is to follow, those made at startup stay, since plugins hold on to them.
func (d *Director) leave(sameLevel bool) (problems text.Problems) {
	detachCarried(d.world)
	k := d.newCapture(true)
	k.recordAll()
	k.linkInbound()
	unsaved := k.copyUnsaved()
	s, err := k.finish()
	if err != nil {
		problems = append(problems, text.Place{File: nameOf(d.current.source)}.Problem(text.Warning, err.Error()))
	}
	s.unsaved = unsaved
	d.left[d.current.key] = s

	for _, node := range k.ordered {
		if k.owners.of(node.entry) == carried {
			k.adopt(node)
		}
	}
	spared := map[*ecs.Entry]bool{}
	for _, entity := range d.start.entities {
		spared[entity.entry] = sameLevel && !entity.carried
	}
	for e := range d.world.All() {
		if k.owners.of(e) != carried && !spared[e] {
			e.Remove()
		}
	}
	return problems
}

// enter makes a level's entities as they are before any state is applied. It
// returns what the entities of the start are called now.
func (d *Director) enter(next loaded, event c.LevelEvent, s *state) (text.Problems, fields.Rename) {
	alreadyReported := next.source == d.current.source
	d.current = next
	if d.inFirstLevel() {
		d.firstFiles = filesOf(next.source)
	}
	var indexes indexRuns
	if s != nil {
		indexes = s.Indexes
	}
	startEntities := d.toReset(event.Cause)
	d.revive(startEntities)
	problems := d.spawn(event, indexes)
	if alreadyReported && problems.Err() == nil {
		problems = nil
	}
	return problems, d.resetStart(startEntities)
}

// finishEntering sends a level's last events, and reports its problems and
// what could not be restored from file. The restoration is nil for a fresh level.
func (d *Director) finishEntering(r *restoration, event c.LevelEvent, problems text.Problems, file string, after func()) {
	rescuePlayer(d.world)
	removeOrphans(d.world, nil)
	d.restoring = r
	if r != nil {
		send(d.world, c.Restored, struct{}{})
	}
	d.busy = false
	send(d.world, c.Trouble, problems)
	d.announce(c.LevelEntered, event)
	after()
	d.restoring = nil
	if r == nil {
		return
	}
	r.dropMissingLevels()
	var failures text.Problems
	for _, failure := range r.report() {
		failures = append(failures, text.Place{File: file}.Problem(text.Warning, "not restored: "+failure))
	}
	if failures != nil {
		send(d.world, c.Trouble, failures.Capped(maxFailures))
	}
}
