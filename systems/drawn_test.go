//go:build cgo

package systems_test

import (
	"testing"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems"
	"github.com/warren/warren/systems/playtest"
)

func TestASimulationKnowsEveryDrawingSystem(t *testing.T) {
	for _, name := range systemNames(playtest.NewDrawn(t, 16, 16).App) {
		app, err := engine.New(systems.Simulation(overlay{name})...)
		if err == nil {
			err = app.Close()
		}
		if err != nil {
			t.Errorf("got %v, want systems.Simulation to list %s", err, name)
		}
	}
}
