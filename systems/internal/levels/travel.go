package levels

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/text"
)

// Restart begins the current level afresh.
func (d *Director) Restart() {
	if !d.changing && !d.leaving {
		d.travel(d.current, Destination{Fresh: true}, d.clearForRestart)
	}
}

// clearForRestart removes the current level's entities, also those of them that
// the player has picked up, since it is about to make them again.
func (d *Director) clearForRestart() text.Problems {
	detachCarried(d.world)
	lifetimeCache := lifetimes{}
	for _, added := range d.addedLevels() {
		if lifetimeCache.of(added.entry) != carried {
			added.removeContents()
		}
	}
	if d.instance != nil {
		d.instance.remove()
	}
	for e := range origin.Iter(d.world) {
		if d.isFromCurrentLevel(origin.GetValue(e)) {
			e.Remove()
		}
	}
	d.removeUncarried(lifetimes{}, true)
	return nil
}

// validate makes a level's entities and removes them again. Some errors show only
// when its classes run, and they must show before the current level is removed.
func (d *Director) validate(source *level.Level) error {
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
	showNames := hideNames(lifetimes{}.entitiesOf(d.world, inLevel))

	*data = levelData(source)
	trial, problems := spawnInstance(d.world.Spawn(), source, false)
	look(trial)
	trial.remove()

	showNames()
	resetResources(d.world, resources, fields.Same)
	*data = dataBefore
	return problems
}

// travel leaves the current level for one that is known to load.
// It calls remove to take the old level's entities away.
func (d *Director) travel(next loaded, to Destination, remove func() text.Problems) {
	d.Begin()
	d.identifyStartReferences()
	event := c.LevelEvent{Cause: c.LevelChanged, Place: to.Place}
	pending := d.pending
	d.announceLeaving(event)
	if d.pending == pending { // or else a subscriber has asked for yet another level
		d.endChange()
	}

	d.changing = true
	problems := remove()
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
	if remembered == nil {
		d.finishEntering(nil, event, problems)
		return
	}
	r := d.newRestoration(remembered)
	r.run()
	d.finishEntering(r, event, problems)
	r.finish(nameOf(next.source))
}

// leave remembers the current level's state and removes its entities.
func (d *Director) leave(sameLevel bool) (problems text.Problems) {
	detachCarried(d.world)
	k := d.newCapture(true)
	for _, entity := range d.start.entities {
		if entity.carried && k.includes(entity.entry) { // the player has put it down
			d.setOrigin(entity.entry, d.startOrigin(entity))
		}
	}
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
		if k.lifetimes.of(node.entry) == carried {
			d.setOrigin(node.entry, k.originOf(node))
		}
	}
	d.removeUncarried(k.lifetimes, sameLevel)
	return problems
}

// removeUncarried removes whatever does not go along with the player. If the
// same level is to follow, what was made at startup stays, since plugins hold on to it.
func (d *Director) removeUncarried(lifetimeCache lifetimes, sameLevel bool) {
	spared := map[*ecs.Entry]bool{}
	for _, entity := range d.start.entities {
		spared[entity.entry] = sameLevel && !entity.carried
	}
	for e := range d.world.All() {
		if lifetimeCache.of(e) != carried && !spared[e] {
			e.Remove()
		}
	}
}

// enter makes a level's entities as they are before any state is applied. It
// also returns a function that maps the start entities' first numbers to their current ones.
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
	startEntities := d.startEntitiesToReset(event.Cause)
	later := d.revive(startEntities, s)
	problems := d.spawn(event, indexes)
	for _, entity := range later {
		entity.entry = d.world.Spawn()
	}
	if alreadyReported && problems.Err() == nil {
		problems = nil
	}
	return problems, d.resetStart(startEntities, event.Cause)
}

// finishEntering sends a level's last events and its problems. The restoration is nil for a fresh level.
func (d *Director) finishEntering(r *restoration, event c.LevelEvent, problems text.Problems) {
	d.restoring = r
	if r != nil {
		removeOrphans(d.world, r.waiting)
		send(d.world, c.Restored, struct{}{})
	}
	rescuePlayer(d.world)
	removeOrphans(d.world, nil)
	d.changing = false
	send(d.world, c.Problems, problems)
	d.announce(c.LevelEntered, event)
}
