package keys_test

import (
	"strings"
	"testing"

	"github.com/warren/warren/internal/keys"
)

func TestAWrongNameGetsTheRightOneSuggested(t *testing.T) {
	for name, meant := range map[string]string{
		"spcae": "space", "W": "w", "pageup": "page-up", "Ctrl": "left-control", "esc": "escape",
		"mouse1": "mouse-left", "left_shift": "left-shift", "[": "left-bracket",
	} {
		want := "did you mean " + meant + "?"
		if err := keys.Check(name); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}
