package progress

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/abl/host/loop"
)

func TestLinesAreFewButKeepNotesAndRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		display := NewLines(&out)
		for done := range 1200 {
			step := []string{"train", "induce"}[done%2]
			display.Show(loop.Event{Step: step, Done: done, Total: 1200, Figures: []loop.Figure{{Name: "mean loss", Value: 0.123456}}, Rules: []string{"p."}})
			time.Sleep(10 * time.Millisecond)
		}
		display.Show(loop.Event{Step: "train", Note: "found one", Rules: []string{"p.", "q."}})
		for text, want := range map[string]int{"train: done=": 3, "mean_loss=0.1235": 6, "rules so far": 2, "found one": 1, "\x1b": 0} {
			if got := strings.Count(out.String(), text); got != want {
				t.Errorf("%q occurs %d times, want %d:\n%s", text, got, want, &out)
			}
		}
	})
}

func TestLiveDisplayLosesNoLastingLine(t *testing.T) {
	var out strings.Builder
	display := &live{out: &out}
	for round := range 3 {
		display.Show(loop.Event{Step: "train"})
		display.Show(loop.Event{Note: fmt.Sprint("note ", round)})
		display.Clear()
	}
	if strings.Count(out.String(), "note") != 3 {
		t.Errorf("got %q, want three notes", &out)
	}
}

func TestManyRulesFitUnderTheBar(t *testing.T) {
	rows := details(&loop.Event{Figures: []loop.Figure{{Name: "items", Value: 123456}}, Rules: make([]string, 20)})
	if len(rows) != detailRows || rows[0] != "items 123456" || rows[detailRows-1] != "and 12 more rules" {
		t.Errorf("got %q", rows)
	}
}
