package main

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/sdktest"
)

func TestBundledBackendsConform(t *testing.T) {
	t.Setenv("ABL_CACHE", t.TempDir())
	for name, newBackend := range bundled {
		t.Run(name, func(t *testing.T) { sdktest.Test(t, sdktest.InProcess(newBackend, nil)) })
	}
}

func TestEveryPromiseCanBeBroken(t *testing.T) {
	t.Setenv("ABL_CACHE", t.TempDir())
	for name, flaws := range flawsByBackend() {
		for _, sound := range verdicts(t, sdktest.InProcess(bundled[name], nil)) {
			t.Run(name+"/"+sound.Name, func(t *testing.T) {
				if sound.Status == sdktest.Skipped {
					t.Skip(sound.Detail)
				}
				f := flaws[sound.Name]
				if f == nil {
					f = commonFlaws[sound.Name]
				}
				if f == nil {
					t.Fatal("no flaw is listed for this promise")
				}
				subject := flawedSubject(name, f)
				subject.Only = sound.Name
				expectBroken(t, verdicts(t, subject)[0])
			})
		}
	}
	encoder := flawedSubject("nn", after(func(d *sdk.Description) { d.Capabilities = []sdk.Capability{sdk.EmbedsText} }))
	encoder.Encoder = true
	for _, v := range verdicts(t, encoder)[len(commonFlaws):] {
		expectBroken(t, v)
	}
}

// expectBroken wants the promise's own check to have seen the flaw, and not the transport's.
func expectBroken(t *testing.T, v sdktest.Verdict) {
	t.Log(v)
	if v.Status != sdktest.Broken || strings.Contains(v.Detail, "faulty reply") || strings.Contains(v.Detail, "panic") {
		t.Fail()
	}
}

func flawedSubject(name string, f flaw) sdktest.Subject {
	return sdktest.InProcess(func(log hclog.Logger) *flawed { return &flawed{sound: bundled[name](log), flaw: f} }, nil)
}

func verdicts(t *testing.T, subject sdktest.Subject) (all []sdktest.Verdict) {
	if err := subject.Check(t.Context(), func(v sdktest.Verdict) { all = append(all, v) }); err != nil {
		t.Fatal(err)
	}
	return all
}

var commonFlaws = map[string]flaw{
	"description": after(func(d *sdk.Description) { d.Capabilities = append(d.Capabilities, "embeds") }),
	"options":     before(func(c *sdk.Config) { clear(c.Options) }),
}

func flawsByBackend() map[string]map[string]flaw {
	return map[string]map[string]flaw{"nn": perceptionFlaws, "lof": noveltyFlaws, "compiled": abductionFlaws(), "builtin": inductionFlaws, "kg": graphFlaws}
}

var (
	idle = instead[*sdk.TrainRequest](&sdk.TrainResponse{}, nil)
	// hardened teaches the likeliest class of each head, or its first.
	hardened = before(func(r *sdk.TrainRequest) {
		for i := range r.Targets.Rows() {
			for _, head := range [][]float32{r.Targets.Row(i)[:3], r.Targets.Row(i)[3:]} {
				likeliest := slices.Index(head, slices.Max(head))
				clear(head)
				head[likeliest] = 1
			}
		}
	})
)

var perceptionFlaws = map[string]flaw{
	"distributions": after(func(r *sdk.PredictResponse) { r.Probabilities.Values[0] /= 2 }),
	"rows":          before(func(r *sdk.PredictRequest) { slices.Sort(r.Rows) }),
	"images":        idle,
	"vectors":       idle,
	"zeros":         hardened,
	"soft-targets":  hardened,
	"seeds":         threaded(before(func(r *sdk.CreateRequest) { r.Seed++ })),
	"resume":        threaded(before(func(r *sdk.TrainRequest) { r.Cycle.Done = 0 })),
	"damage":        instead[loading](nil, nil),
	"embed":         after(func(r *sdk.PredictResponse) { clear(r.Embeddings.Values) }),
	"grow":          before(func(r *sdk.GrowRequest) { slices.Sort(r.From[:3]) }),
	"export":        instead[exporting](nil, nil),
}

var noveltyFlaws = map[string]flaw{
	"scores":      after(func(r *sdk.DetectResponse) { clear(r.Scores) }),
	"marks":       after(func(r *sdk.DetectResponse) { r.Share = 0 }),
	"groups":      after(func(r *sdk.DetectResponse) { clear(r.Groupings[1]) }),
	"nothing-new": after(func(r *sdk.DetectResponse) { r.Share = 0.4 }),
	"seeds":       threaded(after(func(r *sdk.DetectResponse) { slices.Reverse(r.Marked) })),
}

func eachResult(change func(*sdk.Abduced)) flaw {
	return after(func(r *sdk.AbduceResponse) {
		for i := range r.Results {
			change(&r.Results[i])
		}
	})
}

func abductionFlaws() map[string]flaw {
	byName := map[string]string{}
	return map[string]flaw{
		"deduce": before(func(r *sdk.DeduceRequest) { r.Cases[len(r.Cases)-1].Shape.Context = "" }),
		"fresh-knowledge": before(func(r *sdk.DeduceRequest) {
			source := &r.Knowledge.Sources[0]
			if byName[source.Name] == "" {
				byName[source.Name] = source.Text
			}
			source.Text = byName[source.Name]
		}),
		"class-names": before(func(r *sdk.DeduceRequest) { r.Knowledge.Concepts[0].Classes[0] = `"sky blue"` }),
		"bad-program": instead[*sdk.DeduceRequest](&sdk.DeduceResponse{}, nil),
		"cases":       after(func(r *sdk.DeduceResponse) { slices.Reverse(r.Conclusions) }),
		"likelihood":  eachResult(func(a *sdk.Abduced) { a.LogLikelihood = a.Best[0].LogProbability }),
		"infeasible":  before(func(r *sdk.AbduceRequest) { r.Examples[0].Observed = nil }),
		"best":        eachResult(func(a *sdk.Abduced) { a.Best = a.Best[:1] }),
		"posteriors":  eachResult(func(a *sdk.Abduced) { slices.Reverse(a.Posteriors) }),
		"prove":       after(func(r *sdk.ProveResponse) { r.Proofs[0].Premises = nil }),
	}
}

func answering(rules ...string) flaw {
	return instead[*sdk.InduceRequest](&sdk.InduceResponse{Outcome: sdk.Optimal, Hypotheses: []sdk.Hypothesis{{Rules: rules}}}, nil)
}

var inductionFlaws = map[string]flaw{
	"soft-labels": answering("beats(red,new1)."),
	"class-names": answering(`good("sky blue").`),
	"bad-bias":    answering(),
	"pinned":      before(func(r *sdk.InduceRequest) { r.Pinned = nil }),
	"forbidden":   before(func(r *sdk.InduceRequest) { r.Forbidden = nil }),
	"preserve":    before(func(r *sdk.InduceRequest) { r.Preserve = false }),
	"repeat":      threaded(answering()),
	"timeout":     instead[*sdk.InduceRequest](nil, errors.New("out of time")),
	"symbolic":    answering("p(A,B) :- q(A,B)."),
	"asp":         answering(),
	"negatives":   answering("flies(A) :- heavy(A)."),
	"no-solution": answering("flies(A) :- bird(A)."),
	"negation":    answering("flies(A) :- bird(A)."),
	"weights":     answering("flies(a).", "flies(b).", "flies(c)."),
	"contexts":    answering("flies(A) :- heavy(A)."),
	"unobserved":  answering("escapes(A) :- bird(A)."),
	"recursion":   answering("path(A,B) :- edge(A,B).", "path(A,B) :- edge(A,C), edge(C,B)."),
	"metarules":   answering("path(A,B) :- edge(A,C), edge(C,B).", "path(A,B) :- edge(A,B)."),
	"invention":   answering("path(A,B) :- edge(A,C), edge(C,D), edge(D,E), edge(E,B)."),
	"full-prolog": answering("good(A) :- single(A)."),
}

func eachQuery(change func(*sdk.Query)) flaw {
	return before(func(r *sdk.NameRequest) {
		for i := range r.Queries {
			change(&r.Queries[i])
		}
	})
}

var graphFlaws = map[string]flaw{
	"names":     after(func(r *sdk.NameResponse) { slices.Reverse(r.Rankings) }),
	"evidence":  after(func(r *sdk.NameResponse) { r.Rankings[0].Matches[0].Evidence[0].Object = "purple" }),
	"denial":    eachQuery(func(q *sdk.Query) { q.Clues[1].Denied = false }),
	"peers":     eachQuery(func(q *sdk.Query) { q.Peers = nil }),
	"no-match":  after(func(r *sdk.NameResponse) { r.Rankings[0].Note = "" }),
	"bad-graph": instead[*sdk.NameRequest](&sdk.NameResponse{}, nil),
	"vectors":   after(func(r *sdk.NameResponse) { clear(r.Rankings) }),
	"seeds":     threaded(after(func(r *sdk.NameResponse) { r.Rankings[0].Matches[0].Entity = "kiwi" })),
}
