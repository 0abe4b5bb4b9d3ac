//go:build unix

package command

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

const (
	hornAnswer = "h_p(A,B) :- b1_q(A,C), b2_r(C,B)."
	lasAnswer  = "p(A,B) :- q(A,C), r(C,B)."
)

// probe runs a shell script as the user's program.
func probe(t *testing.T, script string, timeout time.Duration, more map[string]any) *sdk.InduceResponse {
	t.Helper()
	path, inducer := filepath.Join(t.TempDir(), "my learner"), New(hclog.NewNullLogger())
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	options := map[string]any{"script": path, "command": "sh {script}"}
	maps.Copy(options, more)
	if err := inducer.Configure(t.Context(), &sdk.Config{Options: options}); err != nil {
		t.Fatal(err)
	}
	req := ilp.Probe()
	req.Timeout = timeout
	response, err := inducer.Induce(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestProgramsGetTheirFiles(t *testing.T) {
	for format, c := range map[string]struct{ command, script string }{
		"popper":  {"{bk} {examples} {bias}", `grep -q b1_q $1 && grep -q pos.h_p $2 && grep -q head_pred $3 && echo '` + hornAnswer + `'`},
		"ilasp":   {"{dir}/{task} -t={timeout}", `grep -q '#pos' $1 && test $2 = -t=55 && echo 'Done.' && echo '` + lasAnswer + `'`},
		"fastlas": {"{task} '$(exit 1); *'", `grep -q '#bias' $1 && test "$2" = '$(exit 1); *' && echo '` + lasAnswer + `'`},
	} {
		response := probe(t, c.script, time.Minute, map[string]any{"format": format, "command": "sh {script} " + c.command})
		if err := ilp.CheckProbe(response); err != nil || response.Outcome != sdk.Feasible {
			t.Errorf("%s: %v, %v", format, response.Outcome, err)
		}
	}
}

func TestEndings(t *testing.T) {
	for script, want := range map[string]string{
		"echo no luck":                      "nothing found",
		"echo '" + hornAnswer + "'; exit 3": "crash",
		"echo 'h_p(A,B) :- (.'":             "crash",
		"echo 'h_p(A,B) :- other(A,B).'":    "crash",
	} {
		if got := probe(t, script, time.Minute, nil); got.Status() != want {
			t.Errorf("%s: got %+v, want %s", script, got, want)
		}
	}
	if got := probe(t, "sleep 60", 100*time.Millisecond, nil); !got.TimedOut {
		t.Errorf("got %+v, want a timeout", got)
	}
	if got := probe(t, "", time.Minute, map[string]any{"command": []any{"no-such-learner", 1}}); got.Outcome != sdk.NotInstalled {
		t.Errorf("got %+v for a missing program", got)
	}
}

func TestRulesAmongChatter(t *testing.T) {
	output := "p is the head.\npos(p(a)).\n  p(a).\r\np(A) :-\n    q(A),\n    r(A). % best\n% p(b).\np :- q.\npq(a).\np(cut) :- sh"
	want := []string{"p(a).", "p(A) :-\n    q(A),\n    r(A).", "p :- q."}
	if got := (options{}).rules(&process.Result{Stdout: output, Stderr: "p(c)."}, "p"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRulesInALog(t *testing.T) {
	log := &process.Result{Stderr: "0.1s BEST\n0.1s p(a).\n0.2s BEST\n0.2s size: 2\n0.2s p(A):- q(A), p(b).\n"}
	for after, want := range map[string][]string{"BEST": {"p(A):- q(A), p(b)."}, "SOLUTION": nil} {
		if got := (options{After: after}).rules(log, "p"); !slices.Equal(got, want) {
			t.Errorf("after %s: got %q", after, got)
		}
	}
}

func TestMistakes(t *testing.T) {
	for want, options := range map[string]map[string]any{
		"has {task}":       {"command": "learner {task}"},
		"has {script}":     {"command": "learner {script}"},
		"no shell":         {"command": "learner {dir} | tail"},
		"relative path":    {"command": "./learner"},
		"quote each":       {"command": []any{"learner", map[string]any{"dir": nil}}},
		"a line or a list": {"command": " "},
		"Unterminated":     {"command": "learner 'a"},
		"popper, ilasp or": {"command": "learner {dir}", "format": "aleph"},
		"script: ":         {"command": "learner", "script": "absent.py"},
		"its own weights":  {"command": "learner", "format": "ilasp", "noise-flag": "-n"},
		"memory is 0":      {"command": "learner", "memory": 0},
	} {
		err := New(hclog.NewNullLogger()).Configure(t.Context(), &sdk.Config{Options: options})
		if !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", options, err, want)
		}
	}
}
