package levels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/text"
)

// maxProblems is how many errors, and how many warnings, a level reports.
const maxProblems = 250

// classEntity is an entity that waits for its class to finish it.
type classEntity struct {
	member    *member
	statement *level.Entity
	keys      level.Keys
}

// Warning is an error from a class's Spawn that does not keep the level from loading.
type Warning string

func (w Warning) Error() string { return string(w) }

// Spawning returns the statement for which a class's Spawn is running.
func (d *Director) Spawning() *level.Entity { return d.spawning }

// runClasses hands each waiting entity to its class, and returns all the level's problems.
func (s *spawner) runClasses() text.Problems {
	problems := slices.Clone(s.level.Problems)
	classes := c.Classes.Get(s.world)
	reported := map[*level.Entity]bool{} // copies of a file share their problems
	var foreign []*level.Entity          // from a map, and meant for some other game
	for i := range s.waiting {
		waiting := &s.waiting[i]
		statement := waiting.statement
		class := classes.Find(statement.Class)
		if class == nil && statement.FromMap {
			foreign = append(foreign, statement)
			continue
		}
		severity, message := s.runClass(class, waiting)
		if message != "" && !reported[statement] {
			reported[statement] = true
			if statement.Node != "" {
				message = fmt.Sprintf("node %s: %s", text.Quote(statement.Node), message)
			}
			problems = append(problems, statement.Place.Problem(severity, message))
		}
	}
	if foreign != nil {
		problems = append(problems, foreignWarning(foreign))
	}
	return problems.Capped(maxProblems)
}

// runClass finishes one entity, and says what is wrong with it, if anything.
func (s *spawner) runClass(class *c.Class, e *classEntity) (_ text.Severity, message string) {
	name := e.statement.Class
	if class == nil {
		var known []string
		for _, class := range *c.Classes.Get(s.world) {
			known = append(known, class.Name)
		}
		return text.Warning, "no plugin makes entities of the class " + text.Quote(name) + text.Suggest(name, known)
	}
	var err error
	Of(s.world).spawning = e.statement
	collect(s.world, e.member, func() { err = class.Spawn(e.member.entry, &e.keys) })
	err = cmp.Or(e.keys.Err(), err)
	_, isWarning := errors.AsType[Warning](err)
	severity := text.Error
	switch {
	case e.statement.FromMap || isWarning:
		severity = text.Warning
	case err == nil && class.Keys != nil:
		severity = text.Warning
		err = e.keys.Unasked()
	}
	if err == nil {
		return severity, ""
	}
	return severity, fmt.Sprintf("%s: %v", name, err)
}

func foreignWarning(entities []*level.Entity) text.Problem {
	var classes []string
	for _, e := range entities {
		classes = append(classes, e.Class)
	}
	slices.Sort(classes)
	list := strings.Join(slices.Compact(classes), ", ")
	message := fmt.Sprintf("no plugin makes entities of these classes, so %d do nothing: %.600s", len(entities), list)
	return entities[0].Place.Problem(text.Warning, message)
}
