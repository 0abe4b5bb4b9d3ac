//go:build unix

package horn_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/aleph"
	"example.com/abl/adapters/internal/horn"
	"example.com/abl/adapters/metagol"
	"example.com/abl/adapters/popper"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/prolog"
)

var adapters = map[string]func(hclog.Logger) *horn.Inducer{"popper": popper.New, "metagol": metagol.New, "aleph": aleph.New}

// A lesson is a small task in Prolog, with what solvers should make of it.
type lesson struct {
	name, background, bias string
	positives, negatives   string // atoms between spaces
	weight                 int
	trusted                bool
	// want is "refused: WORDS", or a status and then programs, between lines of "or", of which one
	// must be among the hypotheses. otherwise has the solvers for which it differs.
	want      string
	otherwise map[string]string
}

func (l *lesson) request() *sdk.InduceRequest {
	task := &sdk.SymbolicTask{Trusted: l.trusted}
	for atom := range strings.FieldsSeq(l.positives) {
		task.Examples = append(task.Examples, sdk.CrispExample{Inclusions: []string{atom}, Weight: l.weight})
	}
	for atom := range strings.FieldsSeq(l.negatives) {
		task.Examples = append(task.Examples, sdk.CrispExample{Exclusions: []string{atom}, Weight: l.weight})
	}
	return &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: sdk.Prolog, Sources: []sdk.Source{{Name: "bk.pl", Text: l.background}}},
		Bias:      sdk.Source{Name: "bias", Text: l.bias}, Symbolic: task, Timeout: time.Minute,
	}
}

func configured(t *testing.T, solver string, options map[string]any) sdk.Inducer {
	t.Helper()
	inducer := adapters[solver](hclog.NewNullLogger())
	if err := inducer.Configure(t.Context(), &sdk.Config{Options: options}); err != nil {
		t.Fatal(err)
	}
	return inducer
}

// mock is an adapter whose solver is a shell script. The script of Popper 4 has a mark of its own.
func mock(t *testing.T, solver, script string) sdk.Inducer {
	t.Helper()
	name := strings.TrimRight(solver, "45")
	path := filepath.Join(t.TempDir(), name)
	mark := map[string]string{"popper4": "Settings(cmd_line=True)", "popper5": "Settings.from_args()"}[solver]
	if err := os.WriteFile(path, []byte("#!/bin/sh\n# "+mark+"\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	options := map[string]any{"path": path}
	if name != "popper" {
		options["swipl"] = path
	}
	return configured(t, name, options)
}

// offers reports whether the rules are a hypothesis, up to their order and the names of variables.
func offers(t *testing.T, response *sdk.InduceResponse, rules []string) bool {
	t.Helper()
	canonical := func(texts []string) (keys []string) {
		for _, text := range texts {
			rule, err := prolog.ParseRule(text)
			if err != nil {
				t.Fatal(err)
			}
			keys = append(keys, rule.Canonical())
		}
		return slices.Sorted(slices.Values(keys))
	}
	return slices.ContainsFunc(response.Hypotheses, func(h sdk.Hypothesis) bool { return slices.Equal(canonical(h.Rules), canonical(rules)) })
}
