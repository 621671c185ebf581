package script

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

func file(content string) fstest.MapFS { return fstest.MapFS{"in": {Data: []byte(content)}} }

func TestAStepReadsBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		angle := rapid.Float64Range(-720, 720)
		want := Step{
			Ticks: rapid.IntRange(1, 9999).Draw(t, "ticks"),
			Held:  []Hold{{"forward", rapid.Float64Range(0, 1).Draw(t, "amount")}, {"run", 1}},
			Look:  Look{angle.Draw(t, "yaw"), angle.Draw(t, "pitch")},
		}
		got, problems := Load(file(want.String()), "in")
		want.Place = got[0].Place
		if problems != nil || !reflect.DeepEqual(got[0], want) {
			t.Fatalf("got %v, %v; want %v", got, problems, want)
		}
	})
}

func TestScriptsAsPeopleTypeThem(t *testing.T) {
	for _, content := range []string{
		"\ufeff2 Forward RUN look = -90, 5\r\n\x1a",
		"My walk\n\n\t2,forward,run,look=-90,5 // turn",
		"2.0;forward;run;look=-90.,5f",
	} {
		got, problems := Load(file(content), "in")
		if problems.Err() != nil || len(got) != 1 || got[0].String() != "2 forward run look=-90,5" {
			t.Errorf("%q gave %v, %v", content, got, problems)
		}
	}
}

func TestBadScripts(t *testing.T) {
	for content, want := range map[string]string{
		"1\nforward": "in:2: a line starts with", "forward": "no line starts",
		"1.5 jump": "whole number", "-1": "whole number",
		"1 look=3": "look=yaw,pitch",
		"1 jupm":   "in:1: there is no action \"jupm\"; did you mean jump?",
		"9e8\n9e8": "over the limit",
	} {
		got, problems := Load(file(content), "in")
		err := problems.Err()
		if err == nil {
			err = got.Check([]Action{"jump"})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func FuzzScriptAndPath(f *testing.F) {
	f.Add("30 forward=0.5 look=1,2\n1,5 2 3 4 5")
	f.Add("30 forward // check feet=0,1,-2.5 facing=90,0")
	f.Fuzz(func(t *testing.T, content string) {
		if got, problems := Load(file(content), "in"); problems.Err() == nil && got.Ticks() > maxTicks {
			t.Errorf("%d ticks", got.Ticks())
		}
		if got, problems := LoadPath(file(content), "in"); problems.Err() == nil && len(got) == 0 {
			t.Error("a path with no pose")
		}
	})
}
