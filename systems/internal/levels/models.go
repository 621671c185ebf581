package levels

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/text"
)

// playOnInclude starts the clip that an INCLUDE asks for. The linker has made sure that there is one.
func playOnInclude(copyOfFile *fileCopy, clip string) {
	copyOfFile.play = clip
	if clip != "" && copyOfFile.entry.HasComponent(c.Animator) {
		_ = c.Animator.Get(copyOfFile.entry).Play(clip)
	}
}

// hoistAnimator lets the root of an added level stand for its one model, so that a game
// needs only the entity that scene.Load returns. The root takes the copy's Animator and Name.
func (in *instance) hoistAnimator() {
	if len(in.files) != 1 || !in.files[0].entry.HasComponent(c.Animator) {
		return
	}
	e := in.files[0].entry
	c.Animator.Set(in.entry, c.Animator.Get(e))
	e.RemoveComponent(c.Animator)
	if e.HasComponent(c.Name) {
		c.Name.SetValue(in.entry, c.Name.GetValue(e))
		e.RemoveComponent(c.Name)
	}
}

// keptAnimator is what a model was playing before a reload, and the entity that is to go on with it.
type keptAnimator struct {
	fresh    *ecs.Entry
	animator c.AnimatorData
}

// keepAnimators lists the Animators of a copy that is being replaced, and of those within it.
// One whose INCLUDE now plays another clip starts afresh.
func keepAnimators(kept []keptAnimator, old, fresh *fileCopy) []keptAnimator {
	if old == nil || fresh == nil || old.scope != fresh.scope {
		return kept
	}
	if old.play == fresh.play && old.entry.HasComponent(c.Animator) && fresh.entry.HasComponent(c.Animator) {
		animator := fields.Copy(old.entry.Value(c.Animator), fields.Same).Interface().(c.AnimatorData)
		kept = append(kept, keptAnimator{fresh.entry, animator})
	}
	for i := range min(len(old.includes), len(fresh.includes)) {
		kept = keepAnimators(kept, old.includes[i], fresh.includes[i])
	}
	return kept
}

// resume gives the new version of a model what the old one was playing, as far as it still has those clips and joints.
func (k keptAnimator) resume() text.Problems {
	animator := c.Animator.Get(k.fresh)
	k.animator.Model = animator.Model
	k.animator.Applied = false
	*animator = k.animator
	return pruneAnimator(k.fresh)
}

// pruneAnimator makes an Animator forget the clips and joints that its model lacks, and returns a warning for each.
func pruneAnimator(e *ecs.Entry) (problems text.Problems) {
	for _, err := range c.Animator.Get(e).Prune() {
		problems = append(problems, text.Place{File: c.Describe(e)}.Problem(text.Warning, err.Error()))
	}
	return problems
}

// pruneAnimators is for after a restoration, since a model may have changed since it was saved.
func (r *restoration) pruneAnimators() {
	for e := range c.Animator.Iter(r.world) {
		for _, problem := range pruneAnimator(e) {
			r.failf("%s: %s", problem.File, problem.Message)
		}
	}
}
