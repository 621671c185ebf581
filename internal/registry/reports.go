package registry

import "github.com/warren/warren/engine/ecs"

// Reports are the fields that plugins add to the state that `sim` prints.
var Reports = ecs.NewResource[[]ReportField]()

// ReportField is one of the Reports.
type ReportField struct {
	Name string
	JSON func() ([]byte, error)
}
