//go:build cgo

package sound

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warren/warren/engine/audio"
)

// The speaker can be opened only once in a process, so the test runs itself again.
func TestNoSoundDeviceIsToldOfInOneLine(t *testing.T) {
	const marker = "WARREN_TEST_SPEAKER"
	if os.Getenv(marker) != "" {
		connect(&audio.Mixer{})
		connect(&audio.Mixer{})
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), marker+"=1",
		"ALSA_CONFIG_PATH="+os.DevNull, // which defines no device
		"PULSE_SERVER=unix:"+filepath.Join(t.TempDir(), "none"))
	var printed strings.Builder
	child.Stderr = &printed
	if err := child.Run(); err != nil {
		t.Fatal(err)
	}
	const want = "warning: no sound device could be opened"
	if got := printed.String(); !strings.HasPrefix(got, want) || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q, want one line that starts %q", got, want)
	}
}
