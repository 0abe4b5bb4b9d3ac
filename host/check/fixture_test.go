package check_test

import (
	"context"
	"maps"
	"os"
	"strings"
	"testing"

	"example.com/abl/host/check"
	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/bias"
)

// biasReader is an Inducer that only checks the bias.
type biasReader struct{ sdk.Inducer }

func (biasReader) Induce(_ context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	parsed, err := bias.Parse(req.Bias)
	if err == nil {
		_, err = parsed.Space(req.Knowledge.Concepts)
	}
	return &sdk.InduceResponse{}, err
}

// files is the content of a task folder, by name.
type files map[string]string

var tournament = files{
	"task.yaml": `knowledge: [rules.lp]
concepts:
  card: {classes: [1, 2, joker]}
targets: [wins/0]
data:
  labelled: {items: items.csv, table: labelled.csv}
  train: {items: items.csv, table: train.csv}
`,
	"rules.lp":     "beats(2,1). beats(joker,2).\nwins :- card(a,A), card(b,B), beats(A,B).\n",
	"bias.las":     "#modeh(beats(const(card), const(card))).\n",
	"items.csv":    "x,y\n0,0.5\n1,1.5\n2,2.5\n3,3.5\n4,4.5\n5,5.5\n",
	"labelled.csv": "item,card\n0,1\n1,2\n2,joker\n",
	"train.csv":    "a,b,target\n0,1,wins\n2,3,none\n",
}

// growing are the overrides that let the cards have new classes.
var growing = []string{"concepts.card.new=auto", "bias=bias.las"}

func report(t *testing.T, own files, overrides ...string) *check.Report {
	t.Helper()
	t.Chdir(t.TempDir())
	all := maps.Clone(tournament)
	maps.Copy(all, own)
	for name, content := range all {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spec, err := task.ReadSpec(".", overrides, false)
	if err != nil {
		return check.Failed(err)
	}
	loaded, err := spec.Load(t.Context(), t.TempDir(), 1)
	if err != nil {
		return check.Failed(err)
	}
	found, err := check.Task(t.Context(), loaded, &exhaustive.Abducer{}, biasReader{})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// wantFindings checks that each finding, warnings first, holds the parts between "..." of one of want.
func wantFindings(t *testing.T, found *check.Report, want ...string) {
	t.Helper()
	got := strings.Split(strings.TrimSpace((&check.Report{Errors: found.Errors, Warnings: found.Warnings}).String()), "\n")
	if got = got[:len(got)-1]; len(got) != len(want) {
		t.Errorf("got\n%s\nwant %q", strings.Join(got, "\n"), want)
		return
	}
	for i, pattern := range want {
		for part := range strings.SplitSeq(pattern, "...") {
			if !strings.Contains(got[i], part) {
				t.Errorf("got %s\nwant %s", got[i], pattern)
			}
		}
	}
}
