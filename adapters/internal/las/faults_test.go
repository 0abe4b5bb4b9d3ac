//go:build unix

package las_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"example.com/abl/adapters/internal/las"
	"example.com/abl/sdk"
	"example.com/abl/sdk/process"
)

const answer = "far(V1,V2) :- link(V3,V2); link(V1,V3)."

func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		script, status, words string
		rules                 int
	}{
		{`printf '%s\n' '%%%%' '%% Total : 0.9s' 'e1:11' '` + answer + `' '' 'Pre-processing   : 0.1s'`, "optimal", "", 1},
		{"echo '" + answer + "'; echo 'far(V1,V2) :- other(V1,V2).'", "best so far", "", 1},
		{working + "printf UNSATISFIABLE", "no solution", "", 0},
		{working + "true", "optimal", "", 0},
		{"printf UNSATISFIABLE", "not installed", "does not work", 0},
		{"true", "not installed", "does not work", 0},
		{"echo '" + answer + "'; sleep 600", "timeout", "", 0},
		{"echo utter nonsense", "crash", "nonsense", 0},
		{"echo 'syntax error at line 3.' >&2; exit 1", "crash", "line 3", 0},
		{"echo '" + answer + "'; kill -s KILL $$", "crash", "signal", 0},
	} {
		for solver := range adapters {
			t.Run(solver+" "+c.script, func(t *testing.T) {
				req := read(t, lessons[0].text).Request()
				if c.status == "timeout" {
					req.Timeout = 200 * time.Millisecond
				}
				response, rules := must(mock(t, solver, c.script, nil).Induce(t.Context(), req)), 0
				for _, hypothesis := range response.Hypotheses {
					rules += len(hypothesis.Rules)
				}
				if response.Status() != c.status || !strings.Contains(response.Failure, c.words) || rules != c.rules {
					t.Errorf("got %+v, want %+v", response, c)
				}
			})
		}
	}
}

// fromTheLoop asks whether new1 is good, with a rule added to the knowledge.
func fromTheLoop(rule string) *sdk.InduceRequest {
	targets := []sdk.Predicate{{Name: "ok"}}
	example := sdk.Example{
		Shape:    &sdk.Shape{Slots: []sdk.Slot{{Name: "s", Concepts: []int{0}}}},
		Observed: &sdk.Observation{Predicates: targets, True: []string{"ok"}}, Beliefs: []float32{0.01, 0.99},
	}
	return &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{
			Dialect: sdk.ASP, Sources: []sdk.Source{{Text: "ok :- kind(s,K), good(K). " + rule}},
			Concepts: []sdk.Concept{{Name: "kind", Classes: []string{"a", "new1"}, Found: 1}}, Targets: targets,
		},
		Bias: sdk.Source{Text: "#modeh(good(const(kind)))."}, Noise: 0.01,
		Evidence: []sdk.Evidence{{Example: example, Weight: 20, LogChance: math.Log(0.5)}},
	}
}

func TestWhenAtomsAreAbduced(t *testing.T) {
	const aggregate = "n(N) :- N = #count{S : item(S)}."
	const script = `if grep -q h_good task.las; then echo '% plain'; echo 'h_good(V0) :- is1_new1(V0).'; else echo 'good(new1).'; fi`
	for _, c := range []struct {
		solver, option, rule string
		abduced              bool
	}{
		{"fastlas", "auto", "", true}, {"fastlas", "never", "", false},
		{"ilasp", "auto", "", false}, {"ilasp", "auto", aggregate, true}, {"ilasp", "always", "", true},
	} {
		req := fromTheLoop(c.rule)
		req.Transcripts = t.TempDir()
		response := must(mock(t, c.solver, script, map[string]any{"abduce": c.option}).Induce(t.Context(), req))
		_, _, err := process.ReadTranscript(req.Transcripts + "/001-h_good/" + c.solver + "-001")
		if len(response.Hypotheses) != 1 || strings.Join(response.Hypotheses[0].Rules, " ") != "good(new1)." || (err == nil) != c.abduced {
			t.Errorf("%+v gave %+v, and %v", c, response, err)
		}
	}
}

func TestMissingOrBrokenSolverFailsTheCheck(t *testing.T) {
	for solver := range adapters {
		check := fromTheLoop("")
		check.Evidence = nil
		for script, want := range map[string]sdk.Outcome{"exit 1": sdk.Crashed, "true": sdk.NotInstalled, working: sdk.Unknown} {
			if response := must(mock(t, solver, script, nil).Induce(t.Context(), check)); response.Outcome != want {
				t.Errorf("%s as %q gave %+v", solver, script, response)
			}
		}
		missing := mock(t, solver, working, map[string]any{"path": t.TempDir()})
		if response := must(missing.Induce(t.Context(), check)); response.Outcome != sdk.NotInstalled || !strings.Contains(response.Failure, "github.com") {
			t.Errorf("%s gave %+v when it was missing", solver, response)
		}
	}
}

func FuzzRespond(f *testing.F) {
	f.Add(answer + "\nUNSATISFIABLE")
	f.Add(":- abl_type_t(X).\nfar(X,Y) :- X < Y; not link(X,(1;2)).\n%")
	f.Fuzz(func(t *testing.T, output string) {
		task := must(las.NewTask("Solver", read(t, lessons[0].text).Request()))
		response := task.Respond(&process.Result{Ending: process.Exited, Stdout: output})
		if (response.Outcome == sdk.Crashed) == (response.Failure == "") {
			t.Errorf("got %+v", response)
		}
	})
}
