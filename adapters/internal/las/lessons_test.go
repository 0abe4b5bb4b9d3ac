//go:build unix

package las_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/rogpeppe/go-internal/txtar"

	"example.com/abl/adapters/fastlas"
	"example.com/abl/adapters/ilasp"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/process"
)

var record = flag.Bool("record", false, "renew the recordings from the installed solvers")

var adapters = map[string]func(hclog.Logger) sdk.Inducer{"fastlas": fastlas.New, "ilasp": ilasp.New}

// A lesson is a small .las file with one best answer, or none.
type lesson struct {
	name, text string
	want       []string // nil for no solution
	only       string   // the one solver that it is for
}

var lessons = []lesson{
	{name: "observed", want: []string{"far(A,B) :- link(A,C), link(C,B)."}, text: `
		link(a,b). link(b,c). link(c,d). link(d,e).
		#modeh(far(var(t),var(t))). #modeb(2, link(var(t),var(t)), (positive, anti_reflexive)). #max_body(2).
		#pos({far(a,c), far(b,d), far(c,e)}, {far(a,b), far(a,d), far(c,a), far(b,b), far(b,e)}).`},
	{name: "negation", want: []string{"flies(A) :- bird(A), not kind(A,\"sea bird\")."}, text: `
		bird(a;b;c). kind(a,small). kind(b,large). kind(c,"sea bird"). kind(d,small).
		#modeh(flies(var(t))). #modeb(1, bird(var(t))). #modeb(1, kind(var(t),const(k))). #constant(k,(small;"sea bird")). #maxv(1). #max_body(2).
		#pos({flies(a), flies(b)}, {flies(c), flies(d)}).`},
	{name: "unobserved", want: []string{"suspect(A) :- even(A), seen(A)."}, text: `
		#const most = 6.
		n(1..most). even(_X) :- n(_X), (_X+2)\2 = 0. alarm :- suspect(_). :- seen(X), not X <= most.
		#modeh(suspect(var(t))). #modeb(1, even(var(t)), (positive)). #modeb(1, seen(var(t)), (positive)). #maxv(1). #max_body(2).
		#pos(a@5, {alarm}, {}, {seen(2).}). #pos(b@5, {alarm}, {}, {seen(1). seen(X) :- n(X), X*2-1 = 7.}).
		#pos(c@5, {}, {alarm}, {seen(3).}). #pos(wrong@1, {alarm}, {}, {seen(5).}).`},
	{name: "odd-names", want: []string{`p(A) :- is(A,"say \"hé\"").`, `p(A) :- is(A,-3).`}, text: `
		is(a,"say \"hé\""). is(b,-3). is(c,"a\\b"). is(d,"50% }). #script"). is(e,"a."). is(f,""). is(g,"日本").
		low(X) :- is(X,K), K < "a.", K > 0. q(X) :- is(X,_), not low(X), not is(X,"a\\b").
		#modeh(p(var(t))). #modeb(1, is(var(t),const(k)), (positive)). #constant(k,("say \"hé\"";-3;"a.";"")). #maxv(1). #max_body(1).
		#pos({p(a), p(b), low(d), low(f), q(g)}, {p(c), p(d), p(e), p(f), low(a), q(c)}).`},
	{name: "negative-example", want: []string{"p :- q."}, text: `
		#modeh(p). #modeb(1, q, (positive)). #max_body(1). #pos({p}, {}, {q.}). #neg({p}, {}, {r.}).`},
	{name: "recall", text: `
		c(a,1). c(a,2). c(b,1). c(d,2).
		#modeh(p(var(t))). #modeb(1, c(var(t),const(n)), (positive)). #constant(n,1..2). #maxv(1). #max_body(2). #pos({p(a)}, {p(b), p(d)}).`},
	{name: "not-worth-it", want: []string{}, text: `
		q(a). #modeh(p(var(t))). #modeb(1, q(var(t)), (positive)). #max_body(1). #pos(a@1, {p(a)}, {}).`},
	{name: "comparison", only: "fastlas", want: []string{"up :- a(A), b(B), A < B."}, text: `
		#modeh(up). #modeb(1, a(var(n)), (positive)). #modeb(1, b(var(n)), (positive)). #modeb(1, var(n) < var(n)). #maxv(2).
		#pos({up}, {}, {a(1). b(2).}). #pos({}, {up}, {a(2). b(1).}). #pos({}, {up}, {a(2). b(2).}).`},
	{name: "type-atoms", only: "fastlas", want: []string{"p(A) :- not q(A), t(A)."}, text: `
		t(a). t(b). q(a). #modeh(p(var(t))). #modeb(not q(var(t))). #maxv(1).
		#bias("penalty(2, head)."). #bias("penalty(1, body(X)) :- in_body(X)."). #pos(e, {p(b)}, {p(a)}).`},
	{name: "listed", only: "ilasp", want: []string{"p(X,Y) :- e(X,Y).", "p(X,Y) :- e(X,Z), p(Z,Y)."}, text: `
		e(1,2). e(2,3). e(3,4). 2 ~ p(X,Y) :- e(X,Y). 3 ~ p(X,Y) :- e(X,Z), p(Z,Y). 2 ~ p(X,Y) :- e(Y,X).
		#pos({p(1,2), p(1,4)}, {p(2,1)}).`},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t *testing.T, text string) *ilp.Task {
	t.Helper()
	task, err := ilp.ParseLAS(t.Context(), sdk.Source{Name: "task.las", Text: text})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	return task
}

func lessonsFor(solver string) []lesson {
	return slices.DeleteFunc(slices.Clone(lessons), func(l lesson) bool { return l.only != "" && l.only != solver })
}

func canonical(rules []string) (keys []string) {
	for _, rule := range rules {
		keys = append(keys, must(logic.ParseRule(rule)).Canonical())
	}
	return slices.Sorted(slices.Values(keys))
}

func (l lesson) teach(t *testing.T, inducer sdk.Inducer, transcripts string) {
	t.Helper()
	req := read(t, l.text).Request()
	req.Transcripts, req.Timeout = transcripts, time.Minute
	response, err := inducer.Induce(t.Context(), req)
	switch {
	case err != nil:
		t.Fatal(err)
	case l.want == nil && response.Outcome == sdk.Infeasible:
	case l.want == nil || response.Outcome != sdk.Optimal || !slices.Equal(canonical(response.Hypotheses[0].Rules), canonical(l.want)):
		t.Fatalf("got %+v, want %q", response, l.want)
	}
}

// mock is an adapter whose solver is a shell script.
func mock(t *testing.T, solver, script string, options map[string]any) sdk.Inducer {
	t.Helper()
	path := filepath.Join(t.TempDir(), solver)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ABL_"+strings.ToUpper(solver), path)
	inducer := adapters[solver](hclog.NewNullLogger())
	if err := inducer.Configure(t.Context(), &sdk.Config{Options: options}); err != nil {
		t.Fatal(err)
	}
	return inducer
}

// working starts a script that passes the probe.
const working = `grep -q 'q(g,h)' task.las && { echo 'p(V1,V2) :- q(V1,V3); r(V3,V2).'; exit; }; `

// TestInstalled is run by make test-solvers.
func TestInstalled(t *testing.T) {
	for solver, adapter := range adapters {
		t.Run(solver, func(t *testing.T) {
			if !slices.Contains(strings.Fields(os.Getenv("ABL_TEST_SOLVERS")), solver) {
				t.Skip("ABL_TEST_SOLVERS does not name it")
			}
			for _, l := range lessonsFor(solver) {
				t.Run(l.name, func(t *testing.T) {
					transcripts := t.TempDir()
					if l.teach(t, adapter(hclog.NewNullLogger()), transcripts); *record {
						keep(t, filepath.Join(transcripts, solver+"-001"), l.name)
					}
				})
			}
		})
	}
}

func keep(t *testing.T, transcript, lesson string) {
	command, result, err := process.ReadTranscript(transcript)
	if err != nil {
		t.Fatal(err)
	}
	version := must(new(process.Runner).Run(t.Context(), &process.Command{Path: command.Path, Args: []string{"--version"}, Timeout: time.Minute}))
	name, _, _ := strings.Cut(version.Stdout, " (")
	archive := &txtar.Archive{Comment: []byte("Recorded from " + name + ".\n"), Files: []txtar.File{
		{Name: "arguments", Data: []byte(strings.Join(command.Args, " "))},
		{Name: "task.las", Data: []byte(command.Files["task.las"])},
		{Name: "stdout", Data: []byte(result.Stdout)},
	}}
	if err := os.WriteFile(filepath.Join("testdata", command.Name+"-"+lesson+".txtar"), txtar.Format(archive), 0o666); err != nil {
		t.Fatal(err)
	}
}

// The mock prints what the real solver did, provided that it is called in the same way.
func TestReplayFastLAS(t *testing.T) {
	for _, l := range lessonsFor("fastlas") {
		t.Run(l.name, func(t *testing.T) {
			kept := t.TempDir()
			if err := txtar.Write(must(txtar.ParseFile(filepath.Join("testdata", "fastlas-"+l.name+".txtar"))), kept); err != nil {
				t.Fatal(err)
			}
			t.Setenv("KEPT", kept)
			l.teach(t, mock(t, "fastlas", working+`echo "$@" | diff - "$KEPT/arguments" && diff "$KEPT/task.las" . && cat "$KEPT/stdout"`, nil), "")
		})
	}
}
