package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheTutorialRunsAsWritten(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my “first” game")
	again := exec.Command("warren", "new", folder)
	if out, err := again.CombinedOutput(); err != nil || strings.Contains(string(out), "tidy") {
		t.Fatalf("%v\n%s", err, out)
	}
	page, _ := os.ReadFile("../../docs/tutorial.md")
	blocks := regexp.MustCompile("(?s)```\\w+ (\\S+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	for _, block := range blocks {
		if err := os.WriteFile(filepath.Join(folder, block[1]), []byte(block[2]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	test := exec.Command("go", "test", "-v")
	test.Dir = folder
	if out, err := test.CombinedOutput(); err != nil || strings.Count(string(out), "--- PASS") != 2 {
		t.Errorf("%v\n%s", err, out)
	}
	repeated := exec.Command("warren", "new", folder)
	if out, err := repeated.CombinedOutput(); err == nil || !strings.Contains(string(out), "exists") {
		t.Errorf("a second time: %s", out)
	}
}

func TestANewGameCanImportEveryPackage(t *testing.T) {
	folder := t.TempDir()
	output(t, ".", "warren", "new", folder)
	const importLine = `{{if and .GoFiles (ne .Name "main")}}import _ "{{.ImportPath}}"{{end}}`
	source := "package main\n"
	for line := range strings.Lines(output(t, "../..", "go", "list", "-f", importLine, "./...")) {
		if !strings.Contains(line, "/internal/") {
			source += line
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "all.go"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	// This fails just as a build would, if go.mod or go.sum lacks anything.
	packages := output(t, folder, "go", "list", "-mod=readonly", "-deps")
	if want := "warren/systems/save\n"; !strings.Contains(packages, want) {
		t.Errorf("got %s, want %q among them", packages, want)
	}
}

// output returns what a program that has to succeed prints.
func output(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = folder
	command.Stderr = t.Output()
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v", command, err)
	}
	return string(out)
}
