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
	if out, err := exec.Command("warren", "new", folder).CombinedOutput(); err != nil || strings.Contains(string(out), "tidy") {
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
	if out, err := exec.Command("warren", "new", folder).CombinedOutput(); err == nil || !strings.Contains(string(out), "exists") {
		t.Errorf("a second time: %s", out)
	}
}
