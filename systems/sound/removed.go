package sound

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// lastPlaces remembers where removed entities were. An event arrives after the
// system that sent it, which may have removed the coin that is to chime.
type lastPlaces struct {
	byIndex []lastPlace // the last to be removed of the entities with each Index
	// replaced is a ring of the latest to lose their place in byIndex, as when one
	// system makes and removes several. It has room for more than can sound at once.
	replaced [256]lastPlace
	next     int
}

type lastPlace struct {
	entity ecs.Entity
	point  geom.Vec
}

// note is called just before an entity is removed.
func (l *lastPlaces) note(w ecs.World, entity ecs.Entity) {
	e := w.Entry(entity)
	place := lastPlace{entity: entity}
	if e.HasComponent(c.WorldTransform) { // right even if its parent has gone before it
		place.point = c.WorldTransform.Peek(e).Origin
	} else {
		place.point = c.WorldOf(e).Origin
	}
	index := entity.Index()
	if index >= len(l.byIndex) {
		l.byIndex = append(l.byIndex, make([]lastPlace, index+1-len(l.byIndex))...)
	}
	if old := l.byIndex[index]; old.entity != ecs.Null {
		l.replaced[l.next] = old
		l.next = (l.next + 1) % len(l.replaced)
	}
	l.byIndex[index] = place
}

func (l *lastPlaces) find(entity ecs.Entity) (point geom.Vec, ok bool) {
	if index := entity.Index(); index < len(l.byIndex) && l.byIndex[index].entity == entity {
		return l.byIndex[index].point, true
	}
	for _, place := range &l.replaced {
		if place.entity == entity {
			return place.point, true
		}
	}
	return point, false
}
