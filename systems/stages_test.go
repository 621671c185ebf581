//go:build cgo

package systems_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warren/warren/systems/playtest"
)

func TestTheManualListsAFramesSystemsInOrder(t *testing.T) {
	page, err := os.ReadFile("../docs/plugins.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| `Input` |")
	table, _, _ = strings.Cut(table, "\n\n")
	var got []string
	for _, match := range regexp.MustCompile("`([a-z.-]+)`").FindAllStringSubmatch(table, -1) {
		got = append(got, match[1])
	}
	if want := systemNames(playtest.NewDrawn(t, 16, 16).App); !slices.Equal(got, want) {
		t.Errorf("the table of stages lists\n%v, want\n%v", got, want)
	}
}
