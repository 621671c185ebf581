// Package events queues typed messages between systems that do not know each
// other. An engine.App delivers them after each system.
package events

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/warren/warren/engine/ecs"
)

// Subscriber receives events of one type.
type Subscriber[T any] func(w ecs.World, event T)

// EventType is one kind of event. Make it once, as a package-level variable;
// each world has its own queue and subscribers.
type EventType[T any] struct{ bus *ecs.Resource[bus[T]] }

type bus[T any] struct {
	subscribers []Subscriber[T] // replaced, never edited, since delivery may be under way
	queue       []T
	listed      bool // in waiting

	// Delivery keeps its place here, so that a subscriber can finish it.
	taken    int // from the queue
	current  T
	unserved []Subscriber[T] // those yet to get current
}

// waiting lists the event types that have been published to, oldest first.
var waiting = ecs.NewResource[[]flusher]()

type flusher interface{ flush(ecs.World) }

// NewEventType makes an event type.
func NewEventType[T any]() *EventType[T] { return &EventType[T]{ecs.NewResource[bus[T]]()} }

// Subscribe adds a subscriber after those already there.
func (e *EventType[T]) Subscribe(w ecs.World, s Subscriber[T]) {
	b := e.bus.Get(w)
	b.subscribers = append(slices.Clip(b.subscribers), s)
}

// Unsubscribe removes that very function value or, failing that, the first
// subscriber with the same code, as a method value written twice has.
func (e *EventType[T]) Unsubscribe(w ecs.World, s Subscriber[T]) {
	b := e.bus.Get(w)
	i := slices.IndexFunc(b.subscribers, func(o Subscriber[T]) bool { return closure(o) == closure(s) })
	if i < 0 {
		code := reflect.ValueOf(s).Pointer()
		i = slices.IndexFunc(b.subscribers, func(o Subscriber[T]) bool { return reflect.ValueOf(o).Pointer() == code })
	}
	if i >= 0 {
		b.subscribers = slices.Concat(b.subscribers[:i], b.subscribers[i+1:])
	}
}

func closure[T any](s Subscriber[T]) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&s)) }

// Publish queues an event.
func (e *EventType[T]) Publish(w ecs.World, event T) {
	b := e.bus.Get(w)
	b.queue = append(b.queue, event)
	if !b.listed {
		b.listed = true
		list := waiting.Get(w)
		*list = append(*list, e)
	}
}

// ProcessEvents delivers the queued events of this type in order, and those
// that subscribers publish meanwhile.
func (e *EventType[T]) ProcessEvents(w ecs.World) {
	b := e.bus.Get(w)
	for len(b.unserved) > 0 || b.taken < len(b.queue) {
		if len(b.unserved) == 0 {
			b.current, b.unserved = b.queue[b.taken], b.subscribers
			b.taken++
			continue
		}
		subscriber := b.unserved[0]
		b.unserved = b.unserved[1:]
		subscriber(w, b.current)
	}
	var none T
	clear(b.queue)
	b.queue = b.queue[:0]
	b.taken = 0
	b.current = none
}

func (e *EventType[T]) flush(w ecs.World) {
	e.ProcessEvents(w)
	e.bus.Get(w).listed = false
	list := waiting.Get(w)
	*list = slices.DeleteFunc(*list, func(other flusher) bool { return other == flusher(e) })
}

// ProcessAllEvents delivers events of every type until none is left. If a
// subscriber calls it, that includes the rest of the delivery that is under way.
func ProcessAllEvents(w ecs.World) {
	list := waiting.Get(w)
	for len(*list) > 0 {
		(*list)[0].flush(w)
	}
}
