package text_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/warren/warren/internal/text"
)

// warnOfEachLine reads a file that gives each of its lines as a warning.
func warnOfEachLine(content string) text.Problems {
	return text.Read(fstest.MapFS{"a": {Data: []byte(content)}}, "a", func(s *text.Scanner) {
		for s.Next() {
			s.Warnf("%s", s.Bytes())
		}
	})
}

func numbered(format string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, format+"\n", i)
	}
	return lines.String()
}

func TestARepeatedWarningIsOneLineWithACount(t *testing.T) {
	got := warnOfEachLine(strings.Repeat("odd\n", 60) + "rare\n").Error()
	want := "a:1: warning: odd (the first of 60 like this)\na:61: warning: rare"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneKindOfWarningLeavesRoomForOthers(t *testing.T) {
	got := warnOfEachLine(numbered(`unknown word "w%d"`, 500) + numbered("bad index %d", 500) + "rare\n")
	if len(got) != 50 || got[49].Message != "rare" {
		t.Errorf("got %v, want 50 lines that end with the rare one", got)
	}
}

func TestCappingAgainKeepsTheCount(t *testing.T) {
	got := warnOfEachLine(numbered(`unknown word "w%d"`, 500) + "rare\n").Capped(10).Capped(2).Error()
	want := "a:1: warning: unknown word \"w0\" (the first of 500 like this)\na:501: warning: rare"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneKindInManyFilesLeavesRoomForOthers(t *testing.T) {
	var all text.Problems
	for i := range 300 {
		all = append(all, text.Place{File: fmt.Sprint(i)}.Problem(text.Error, "common"))
	}
	rare := text.Place{File: "last"}.Problem(text.Error, "rare")
	got := append(all, rare).Capped(200)
	if len(got) != 200 || got[199] != rare {
		t.Errorf("got %d lines that end with %v, want 200 that end with %v", len(got), got[len(got)-1], rare)
	}
}

func TestKindsPastTheCapAreCounted(t *testing.T) {
	got := warnOfEachLine("red\ngreen\ngreen\nblue\n").Capped(1).Error()
	want := "a:1: warning: red\na:2: warning: 3 more warnings from here on are not shown"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
