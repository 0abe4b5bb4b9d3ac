//go:build unix

package horn_test

import (
	"strings"
	"testing"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const (
	clause   = "h_f(V0,V1):- b1_parent(V0,V2),b1_parent(V2,V1)."
	stars    = "echo '0.1s ********************' >&2; "
	progress = "printf '0.1s %s\\n' 'New best hypothesis:' 'tp:4 fn:0 tn:9 fp:0 size:3' '" + clause + "' >&2; "
)

func TestFaults(t *testing.T) {
	type fault struct {
		solvers, script, status, words string
		hypotheses                     int
	}
	const all = "popper5 metagol aleph"
	for _, c := range []fault{
		{all, "sleep 600", "timeout", "", 0},
		{all, "echo nonsense", "crash", "nonsense", 0},
		{all, "echo sorry >&2; exit 3", "crash", "sorry", 0},
		{all, "kill -s KILL $$", "crash", "signal", 0},
		{"metagol", "yes", "crash", "printing", 0},
		{"popper5", progress + stars + "sleep 600", "timeout", "", 1},
		{"popper5", progress + "sleep 600", "timeout", "", 0},
		{"popper5", progress + stars + "exit 1", "crash", "", 1},
		{"popper5", "echo '9.0s TIMEOUT OF 9 SECONDS EXCEEDED' >&2; echo NO SOLUTION", "timeout", "", 0},
		{"popper5", "echo 'ERROR: ./bk.pl:1:2: Syntax error' >&2; echo NO SOLUTION", "crash", "could not load", 0},
		{"popper5", "echo 'ERROR: missing directions for parent/2'", "crash", "missing directions", 0},
		{"popper5", `echo "ModuleNotFoundError: No module named 'clingo'" >&2; exit 1`, "not installed", "clingo", 0},
		{"metagol", "echo 'abl clause h_f(A,B):-shell(A,B).'; echo abl verdict found", "crash", "shell/2", 0},
		{"metagol aleph", "echo 'abl clause h_f(('; echo abl verdict found", "crash", "", 0},
		{"aleph", "echo 'abl clause h_f(al,cy).'; echo abl verdict finished", "nothing found", "", 0},
		{"aleph", "echo abl verdict finished", "nothing found", "", 0},
		{"aleph", "echo 'abl clause " + clause + "'; echo abl verdict timeout", "timeout", "", 1},
	} {
		for solver := range strings.FieldsSeq(c.solvers) {
			t.Run(solver+" "+c.script, func(t *testing.T) {
				t.Parallel()
				req := lessons[0].request()
				if strings.Contains(c.script, "sleep") {
					req.Timeout = time.Second
				}
				response, err := mock(t, solver, c.script).Induce(t.Context(), req)
				if err != nil || response.Status() != c.status || !strings.Contains(response.Failure, c.words) || len(response.Hypotheses) != c.hypotheses {
					t.Errorf("got %+v, %v; want %+v", response, err, c)
				}
			})
		}
	}
}

func TestEachCallStartsAfresh(t *testing.T) {
	// The solver adds its examples to a file in its folder, and fails with what that then holds.
	inducer := mock(t, "popper5", "cat exs.pl >>seen; cat seen; exit 1")
	for _, name := range []string{"al", "bo"} {
		l := lessons[0]
		l.positives, l.negatives = "f("+name+",di)", ""
		response, err := inducer.Induce(t.Context(), l.request())
		if err != nil || !strings.HasSuffix(response.Failure, "output:\n  pos(h_f("+name+",di)).") {
			t.Errorf("got %+v, %v", response, err)
		}
	}
}

// checkOnly is what the host asks before it trains.
func checkOnly() *sdk.InduceRequest {
	return &sdk.InduceRequest{Knowledge: &sdk.Knowledge{Dialect: sdk.ASP}, Bias: sdk.Source{Text: "#modeh(p(1))."}, Noise: 0.01}
}

func TestMissingOrBrokenSolverFailsTheCheck(t *testing.T) {
	for solver := range adapters {
		t.Run(solver, func(t *testing.T) {
			response, err := mock(t, solver, "exit 1").Induce(t.Context(), checkOnly())
			if err != nil || response.Outcome != sdk.Crashed {
				t.Errorf("got %+v, %v from a broken solver", response, err)
			}
			variable := "ABL_" + strings.ToUpper(solver)
			t.Setenv("PATH", "")
			t.Setenv(variable, "")
			response, err = configured(t, solver, nil).Induce(t.Context(), checkOnly())
			if err != nil || response.Outcome != sdk.NotInstalled || !strings.Contains(response.Failure, variable) {
				t.Errorf("got %+v, %v without a solver", response, err)
			}
		})
	}
}

func TestOptions(t *testing.T) {
	t.Setenv("PATH", "")
	for solver := range adapters {
		inducer := configured(t, solver, nil)
		description, err := inducer.Describe(t.Context())
		if err != nil || description.Name != solver || !description.Can(sdk.SoftLabels) {
			t.Fatalf("got %+v, %v", description, err)
		}
		for _, option := range description.Options {
			if _, isText := option.Default.(string); isText != option.RunsCode {
				t.Errorf("%s: the option %s needs --trust exactly if it names a file", solver, option.Name)
			} else if !isText && !mistake.Is(configured(t, solver, nil).Configure(t.Context(), &sdk.Config{Options: map[string]any{option.Name: 0}})) {
				t.Errorf("%s accepts 0 as %s", solver, option.Name)
			}
		}
	}
}
