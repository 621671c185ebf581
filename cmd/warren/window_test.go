//go:build cgo && linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/warren/warren/systems/playtest"
)

// desktop is an X server of the test's own, and a folder to work in.
type desktop struct {
	*testing.T
	ctx          context.Context
	name, folder string
}

func newDesktop(t *testing.T) *desktop {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	server := exec.CommandContext(ctx, "Xvfb",
		"-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatalf("%v: `make test` installs it", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	number, _ := bufio.NewReader(out).ReadString('\n')
	return &desktop{t, ctx, ":" + strings.TrimSpace(number), t.TempDir()}
}

func (d *desktop) command(words ...string) *exec.Cmd {
	c := exec.CommandContext(d.ctx, words[0], words[1:]...)
	c.Dir = d.folder
	c.Env = append(os.Environ(), "DISPLAY="+d.name)
	c.Stderr = d.Output()
	return c
}

func (d *desktop) run(line string) []byte {
	d.Helper()
	out, err := d.command(strings.Fields(line)...).Output()
	if err != nil {
		d.Fatalf("%s: %v", line, err)
	}
	return out
}

func (d *desktop) write(name, content string) {
	if err := os.WriteFile(filepath.Join(d.folder, name), []byte(content), 0o666); err != nil {
		d.Fatal(err)
	}
}

// walk opens a window, and gives it the keyboard and the mouse.
func (d *desktop) walk(args string) (game *exec.Cmd, window string) {
	game = d.command(strings.Fields("warren walk --size 320x240 " + args)...)
	if err := game.Start(); err != nil {
		d.Fatal(err)
	}
	window = strings.TrimSpace(string(d.run("xdotool search --sync --onlyvisible --name Warren")))
	d.run("xdotool windowfocus --sync " + window + " mousemove --window " + window + " 100 100")
	return game, window
}

// screenshot presses F12 and returns what that saves.
func (d *desktop) screenshot() image.Image {
	d.run("xdotool key F12")
	for ; d.ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		names, _ := filepath.Glob(filepath.Join(d.folder, "screenshot-*.png"))
		for _, name := range names {
			file, _ := os.ReadFile(name)
			if picture, err := png.Decode(bytes.NewReader(file)); err == nil && os.Remove(name) == nil {
				return picture
			}
		}
	}
	d.Fatal("F12 saved nothing")
	return nil
}

// until repeats an xdotool command until the picture passes a test.
func (d *desktop) until(xdotool string, accept func(image.Image) bool) image.Image {
	for {
		d.run("xdotool " + xdotool)
		if picture := d.screenshot(); accept(picture) {
			return picture
		}
	}
}

func unlike(old image.Image) func(image.Image) bool {
	return func(picture image.Image) bool { return playtest.Difference(old, picture, 8) > 0.02 }
}

const floor = "POLYGON 4\n-30 0 30\n30 0 30\n30 0 -30\n-30 0 -30\n"

func TestARealWindowAnswersKeysAndTheMouse(t *testing.T) {
	d := newDesktop(t)
	d.write("floor.txt", floor)
	game, window := d.walk("floor.txt --record run.txt")
	walked := d.until("keydown w sleep 0.3 keyup w sleep 0.6", unlike(d.screenshot()))
	d.until("mousemove_relative 60 20 sleep 0.05 mousemove_relative 60 20 sleep 0.05", unlike(walked))
	d.until("windowsize "+window+" 400 200", func(p image.Image) bool {
		return p.Bounds().Size() == image.Pt(400, 200)
	})
	d.run("xdotool key Escape")
	if err := game.Wait(); err != nil {
		t.Fatal(err)
	}
	var end struct {
		Feet       [3]float64
		Yaw, Pitch float64
	}
	report := d.run("warren sim floor.txt --input run.txt")
	if err := json.Unmarshal(report, &end); err != nil || end.Feet[2] >= 0 || end.Yaw >= 0 || end.Pitch >= 0 {
		t.Errorf("walking forwards, then looking right and down, replays as %+v (%v)", end, err)
	}
}

func TestAStallAndCtrlCLoseNothing(t *testing.T) {
	d := newDesktop(t)
	d.write("floor.txt", floor)
	game, _ := d.walk("floor.txt --record run.txt")
	still := d.screenshot()
	d.until("keydown w sleep 0.2", unlike(still))
	_ = game.Process.Signal(syscall.SIGSTOP)
	time.Sleep(time.Second) // four times the longest stall that an app catches up on
	_ = game.Process.Signal(syscall.SIGCONT)
	d.screenshot()
	_ = game.Process.Signal(os.Interrupt)
	if err := game.Wait(); err != nil {
		t.Fatal(err)
	}
	if end := string(d.run("warren sim floor.txt --input run.txt")); strings.Contains(end, `"feet":[0,0,0]`) {
		t.Errorf("the recording replays as %s", end)
	}
}

// showsError reports whether the top left corner is the red of the banner.
func showsError(picture image.Image) bool {
	red, green, blue, _ := picture.At(1, 1).RGBA()
	return red > 3*green && red > 3*blue
}

func TestABrokenSaveIsShownUntilItIsMended(t *testing.T) {
	d := newDesktop(t)
	d.write("floor.txt", floor)
	game, _ := d.walk("floor.txt")
	if showsError(d.screenshot()) {
		t.Fatal("a sound level shows an error")
	}
	d.write("floor.txt", floor+"1 2 x\n")
	d.until("sleep 0.05", showsError)
	d.write("floor.txt", floor)
	d.until("sleep 0.05", func(picture image.Image) bool { return !showsError(picture) })
	d.run("xdotool key Escape")
	if err := game.Wait(); err != nil {
		t.Fatal(err)
	}
}
