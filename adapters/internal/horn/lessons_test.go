//go:build unix

package horn_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

var record = flag.Bool("record", false, "keep the installed solvers' transcripts in testdata")

const (
	family     = "parent(al,bo). parent(bo,cy). parent(cy,di). parent(bo,ed). parent(ed,flo). "
	familyBias = "#modeh(f(var(p),var(p))). #modeb(parent(var(p),var(p)),(positive)). #maxv(3). #max_body(2). "
	unaryBias  = "#modeh(f(var(t))). #modeb(p(var(t)),(positive)). #modeb(q(var(t)),(positive)). #modeb(r(var(t)),(positive)). #maxv(1). #max_body(3). "
	chain      = "\nf(A,B) :- parent(A,C), parent(C,B)."
	strangers  = "f(al,bo) f(bo,al) f(al,di) f(di,al) f(cy,ed) f(bo,bo) f(bo,cy) f(cy,flo) f(cy,al)"
)

var lessons = []lesson{
	{
		name: "chain", background: family, bias: familyBias, positives: "f(al,cy) f(al,ed) f(bo,di) f(bo,flo)", negatives: strangers,
		want: "found" + chain,
	},
	{
		name: "clauses", background: "p(a). p(b). q(c). q(d). q(x). r(c). r(d). r(y).", bias: unaryBias,
		positives: "f(a) f(b) f(c) f(d)", negatives: "f(x) f(y)", want: "found\nf(A) :- p(A).\nf(A) :- q(A), r(A).",
	},
	{
		name: "lone-example", background: "p(a). p(x). q(a). q(y).", bias: unaryBias, positives: "f(a)", negatives: "f(x) f(y)",
		want: "found\nf(A) :- p(A), q(A).",
	},
	{
		name: "false-score", background: "p(a). p(b). q(a). q(b). q(c). q(x). r(a). r(b). r(c). r(y).", bias: unaryBias,
		positives: "f(a) f(b) f(c)", negatives: "f(x) f(y)", want: "found\nf(A) :- q(A), r(A).",
	},
	{
		name: "impossible", background: "p(a). p(x). q(x).", bias: unaryBias, positives: "f(a)", negatives: "f(x)",
		want: "no solution", otherwise: map[string]string{"aleph": "nothing found"},
	},
	{
		name: "noise", background: family, bias: familyBias, weight: 4,
		positives: "f(al,cy) f(al,ed) f(bo,di) f(flo,di)", negatives: strangers + " f(bo,flo)",
		want: "found" + chain, otherwise: map[string]string{"metagol": "refused: Metagol cannot tolerate wrong examples"},
	},
	{
		name: "noisy-conjunction", background: "p(a). p(b). p(x). q(a). q(b). q(y).", bias: unaryBias, weight: 4, positives: "f(a) f(b)", negatives: "f(x) f(y)",
		want: "found\nf(A) :- p(A), q(A).", otherwise: map[string]string{"metagol": "refused: wrong examples"},
	},
	{
		name: "hostile-names",
		background: `succ(''(0,1),'Ab c'). succ('it''s',[1.5]). succ("#script (python)",not). shell('Ab c',halt). shell([1.5],abl_0). shell(not,-3).
			halt(A,B) :- halt(A,C), succ(C,B). halt(A,B) :- shell(A,B).`,
		bias:      "#modeh(is(var(t),var(t))). #modeb(succ(var(t),var(t)),(positive)). #modeb(halt(var(t),var(t)),(positive)). #maxv(3). #max_body(2).",
		positives: `is(''(0,1),halt) is('it''s',abl_0)`, negatives: `is('it''s',halt) is('it''s',[1.5]) is(not,-3) is(''(0,1),abl_0)`,
		want: "found\nis(A,B) :- succ(A,C), halt(C,B).",
	},
	{
		name: "recall", background: family, bias: strings.Replace(familyBias, "#modeb(", "#modeb(1,", 1), positives: "f(al,cy) f(bo,di)", negatives: strangers,
		want: "no solution", otherwise: map[string]string{"aleph": "nothing found"},
	},
	{
		name: "recursion", background: family, bias: familyBias + "#modeb(f(var(p),var(p)),(positive)). #max_clauses(2).",
		positives: "f(al,bo) f(bo,cy) f(cy,di) f(bo,ed) f(ed,flo) f(bo,di) f(al,cy) f(al,ed) f(bo,flo) f(al,di) f(al,flo)", negatives: "f(bo,al) f(di,al) f(cy,ed) f(bo,bo) f(cy,flo)",
		want: "found\nf(A,B) :- parent(A,B).\nf(A,B) :- parent(A,C), f(C,B).\nor\nf(A,B) :- parent(A,B).\nf(A,B) :- parent(C,B), f(A,C).",
	},
	{
		name: "invention", background: "next(0,1). next(1,2). next(2,3). next(3,4). next(4,5).",
		bias:      "#modeh(f(var(n),var(n))). #modeb(next(var(n),var(n)),(positive)). #maxv(3). #max_body(2). #max_clauses(2). #invent(1).",
		positives: "f(0,4) f(1,5)", negatives: "f(0,1) f(0,2) f(0,3) f(0,5) f(1,4) f(4,0) f(1,3) f(0,0)",
		want: "found\nf(A,B) :- inv1(A,C), inv1(C,B).\ninv1(A,B) :- next(A,C), next(C,B).\nor\n" +
			"f(A,B) :- inv1(C,A), inv1(B,C).\ninv1(A,B) :- next(B,C), next(C,A).",
		otherwise: map[string]string{"aleph": "refused: Aleph cannot invent"},
	},
	{
		name: "metarule", background: "on(a,c). on(b,d). on(e,g). kind(c,'Flat'). kind(d,round). kind(g,'Flat'). wet(e).",
		bias: `#modeh(f(var(t))). #modeb(on(var(t),var(t)),(positive)). #modeb(kind(var(t),var(k)),(positive)). #modeb(wet(var(t)),(positive)).
			#metarule shape: P(A) :- not R(A), Q(A,B), kind(B,const(K)).`,
		positives: "f(a)", negatives: "f(b) f(e)", want: "refused: cannot keep to metarules",
		otherwise: map[string]string{"metagol": "found\nf(A) :- on(A,B), kind(B,'Flat'), \\+ wet(A)."},
	},
	{
		name: "lists", background: "first([H|_],H). rest([_|T],T).", trusted: true,
		bias: `#modeh(f(var(l),var(e)),(directions(in,out))). #maxv(3). #max_body(2).
			#modeb(first(var(l),var(e)),(positive,directions(in,out))). #modeb(rest(var(l),var(l)),(positive,directions(in,out))).`,
		positives: "f([a,b,c],b) f([d,e],e)", negatives: "f([a,b,c],a) f([a,b,c],c)", want: "found\nf(A,B) :- rest(A,C), first(C,B).",
	},
	{name: "directive", background: ":- shell('exit 1').\np(a).", bias: unaryBias, positives: "f(a)", want: "refused: --trust"},
	{name: "call", background: "p(X) :- call(shell,X).", bias: unaryBias, positives: "f(a)", want: "refused: --trust"},
	{name: "some-types", bias: unaryBias + "#modeb(s(var(_)),(positive)).", positives: "f(a)", want: "refused: s/1 lacks them"},
	{name: "feedback", background: "q(a).\np(X) :- f(X).", bias: unaryBias, positives: "f(a)", want: "refused: cannot learn f/1"},
}

func (l *lesson) wanted(solver string) string {
	return cmp.Or(l.otherwise[strings.TrimRight(solver, "45")], l.want)
}

func (l *lesson) teach(t *testing.T, solver string, inducer sdk.Inducer, transcripts string) *sdk.InduceResponse {
	t.Helper()
	req := l.request()
	req.Transcripts = transcripts
	response, err := inducer.Induce(t.Context(), req)
	if words, refused := strings.CutPrefix(l.wanted(solver), "refused: "); refused {
		if !mistake.Is(err) || !strings.Contains(err.Error(), words) {
			t.Fatalf("got %+v, %v; want a mistake with %q", response, err, words)
		}
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	status, programs, _ := strings.Cut(l.wanted(solver), "\n")
	if status == "found" {
		status = map[bool]string{true: "optimal", false: "best so far"}[strings.HasPrefix(solver, "popper")]
	}
	isOffered := func(program string) bool { return offers(t, response, strings.Split(program, "\n")) }
	if response.Status() != status || programs != "" && !slices.ContainsFunc(strings.Split(programs, "\nor\n"), isOffered) {
		t.Fatalf("got %s: %+v\nwant %s", response.Status(), response, l.wanted(solver))
	}
	return response
}

// TestInstalled is run by make test-solvers.
func TestInstalled(t *testing.T) {
	for solver := range adapters {
		t.Run(solver, func(t *testing.T) {
			if !slices.Contains(strings.Fields(os.Getenv("ABL_TEST_SOLVERS")), solver) {
				t.Skip("ABL_TEST_SOLVERS does not name it")
			}
			for _, l := range lessons {
				t.Run(l.name, func(t *testing.T) {
					transcripts := t.TempDir()
					if response := l.teach(t, solver, configured(t, solver, nil), transcripts); response != nil && *record {
						keep(t, filepath.Join(transcripts, solver+"-001"), response.Solver, l.name)
					}
				})
			}
		})
	}
}

var absolutePath = regexp.MustCompile(`(?m)(^|[ "'])/\S*/`)

// keep packs a transcript into one file. Our own driver and the machine's paths are left out.
func keep(t *testing.T, transcript, solver, lesson string) {
	command, result, err := process.ReadTranscript(transcript)
	if err != nil {
		t.Fatal(err)
	}
	archive := &txtar.Archive{Comment: fmt.Appendf(nil, "Recorded from %s.\n", solver)}
	for _, name := range []string{"bk.pl", "exs.pl", "bias.pl", "background.pl", "task.pl"} {
		if text, given := command.Files[name]; given {
			archive.Files = append(archive.Files, txtar.File{Name: "input/" + name, Data: []byte(text)})
		}
	}
	clean := func(text string) []byte { return []byte(absolutePath.ReplaceAllString(text, "$1")) }
	archive.Files = append(archive.Files, txtar.File{Name: "stdout", Data: clean(result.Stdout)}, txtar.File{Name: "stderr", Data: clean(result.Stderr)})
	folder := filepath.Join("testdata", command.Name+command.Version)
	if err := cmp.Or(os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, lesson+".txtar"), txtar.Format(archive), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// replaying is a solver that prints what the real one did, provided that its input is the same.
func replaying(t *testing.T, solver, lesson string) sdk.Inducer {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", solver, lesson+".txtar"))
	if err != nil {
		return mock(t, solver, "echo nothing was recorded; exit 1")
	}
	folder := t.TempDir()
	if err := txtar.Write(archive, folder); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KEPT", folder)
	return mock(t, solver, `for file in "$KEPT"/input/*; do diff "$file" . || exit; done; cat "$KEPT/stdout"; cat "$KEPT/stderr" >&2`)
}

func TestReplay(t *testing.T) {
	for _, solver := range []string{"popper4", "popper5", "metagol", "aleph"} {
		for _, l := range lessons {
			t.Run(solver+"/"+l.name, func(t *testing.T) { l.teach(t, solver, replaying(t, solver, l.name), "") })
		}
	}
}
