package events_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
)

func TestEventsArriveInOrderAndStayInTheirWorld(t *testing.T) {
	numbers := events.NewEventType[int]()
	echoes := events.NewEventType[int]()
	w, other := ecs.NewWorld(), ecs.NewWorld()
	var got []int
	echoes.Subscribe(w, func(_ ecs.World, n int) { got = append(got, n) })
	numbers.Subscribe(w, func(w ecs.World, n int) {
		got = append(got, n)
		echoes.Publish(w, -n)
	})
	numbers.Publish(w, 1)
	numbers.Publish(other, 7)
	numbers.Publish(w, 2)
	events.ProcessAllEvents(other)
	events.ProcessAllEvents(w)
	events.ProcessAllEvents(w)
	if want := []int{1, 2, -1, -2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

type counter struct{ n int }

func (c *counter) add(_ ecs.World, n int) { c.n += n }

func TestUnsubscribe(t *testing.T) {
	event := events.NewEventType[int]()
	w := ecs.NewWorld()
	var a, b counter
	second := b.add
	event.Subscribe(w, a.add)
	event.Subscribe(w, second)
	event.Unsubscribe(w, second)
	event.Publish(w, 1)
	event.ProcessEvents(w)
	event.Unsubscribe(w, a.add)
	event.Publish(w, 10)
	event.ProcessEvents(w)
	if a.n != 1 || b.n != 0 {
		t.Errorf("got %d and %d, want 1 and 0", a.n, b.n)
	}
}

func TestASubscriberCanFinishTheDeliveryThatIsUnderWay(t *testing.T) {
	numbers := events.NewEventType[int]()
	w := ecs.NewWorld()
	var got []string
	numbers.Subscribe(w, func(w ecs.World, n int) {
		got = append(got, fmt.Sprint("first ", n))
		if n == 1 {
			events.ProcessAllEvents(w)
			got = append(got, "finished")
		}
	})
	numbers.Subscribe(w, func(_ ecs.World, n int) { got = append(got, fmt.Sprint("second ", n)) })
	numbers.Publish(w, 1)
	numbers.Publish(w, 2)
	events.ProcessAllEvents(w)
	if want := []string{"first 1", "second 1", "first 2", "second 2", "finished"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
