package components

import (
	"encoding/json"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/text"
)

// Reports are the fields that plugins add to the state that `sim` prints.
var Reports = ecs.NewResource[[]ReportField]()

// ReportField is one of the Reports.
type ReportField struct {
	Name string
	JSON func() ([]byte, error)
}

// Report adds a field to the Reports.
func Report[T any](w ecs.World, name string, value func() T) {
	fields := Reports.Get(w)
	*fields = append(*fields, ReportField{name, func() ([]byte, error) { return json.Marshal(value()) }})
}

// Problems is sent when a running game meets problems that it can carry on
// after, such as a file that was saved with an error. An empty list is the all-clear.
var Problems = events.NewEventType[text.Problems]()
