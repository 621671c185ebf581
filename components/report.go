package components

import (
	"encoding/json"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/events"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/internal/registry"
)

// Report adds a field to the state that `sim` prints. Its value is written as JSON.
func Report[T any](w ecs.World, name string, value func() T) {
	encode := func() ([]byte, error) { return json.Marshal(value()) }
	reports := registry.Reports.Get(w)
	*reports = append(*reports, registry.ReportField{Name: name, JSON: encode})
}

// Problems is sent when a running game meets problems that it can carry on
// after, such as a file that was saved with an error. An empty list says that they are over.
var Problems = events.NewEventType[level.Problems]()
