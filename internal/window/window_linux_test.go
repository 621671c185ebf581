//go:build cgo

package window

import (
	"bufio"
	"image"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// useXServer starts an X server for the test's windows.
func useXServer(t *testing.T) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("%v: `make test` installs it", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, _ := bufio.NewReader(out).ReadString('\n')
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	runtime.LockOSThread() // X11 does not mind which thread, so long as it is one
	t.Cleanup(runtime.UnlockOSThread)
}

func TestEachWayThatGLFWFailsIsAnError(t *testing.T) {
	for want, createWindow := range map[string]func() (*glfw.Window, error){
		"PlatformError: no luck": func() (*glfw.Window, error) {
			log.Println("PlatformError: no luck")
			return nil, nil
		},
		"the system gave no reason": func() (*glfw.Window, error) { return nil, nil },
		"FormatUnavailable: none will do": func() (*glfw.Window, error) {
			panic(&glfw.Error{Code: glfw.FormatUnavailable, Desc: "none will do"})
		},
	} {
		if _, err := create(createWindow); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVSyncIsSetAgainOnEnteringAndLeavingFullScreen(t *testing.T) {
	useXServer(t)
	w, err := Open("", image.Pt(64, 64))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.SetVSync(true)

	type call struct {
		interval   int
		fullscreen bool
	}
	var got []call
	swapInterval = func(interval int) { got = append(got, call{interval, w.window.GetMonitor() != nil}) }
	defer func() { swapInterval = glfw.SwapInterval }()
	for _, on := range []bool{true, true, false, false} {
		w.SetFullscreen(on)
	}
	if want := []call{{1, true}, {1, false}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
