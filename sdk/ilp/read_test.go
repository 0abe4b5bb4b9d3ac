package ilp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
)

const computedBias = `head_pred(f,1). max_vars(4). max_clauses(3). enable_recursion. enable_pi.
body_pred(edge,2). direction(edge,(in,out)).
type(f,(node,)). type(edge,(node,node)).
constant(red,node).
body_pred(P,1) :- constant(P,_).
type(P,(T,)) :- constant(P,T).
:- clause(K), #count{X : var_type(K,X,node)} != 1.
:- 2 { body_literal(0,P,_,_) : body_pred(P,_) }.
max_bdy(2).
`

func popper(t *testing.T, background, examples, declarations string) (*Task, error) {
	t.Helper()
	return ParsePopper(t.Context(), sdk.Source{Name: "bk.pl", Text: background},
		sdk.Source{Name: "exs.pl", Text: examples}, sdk.Source{Name: "bias.pl", Text: declarations})
}

func las(t *testing.T, text string) (*Task, error) {
	t.Helper()
	return ParseLAS(t.Context(), sdk.Source{Name: "t.las", Text: text})
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPopper(t *testing.T) {
	task, err := popper(t, "g(a).", "% a comment\npos(f(a)).\r\nneg(f('b')). neg(f(\n[1, 2])).\npos(g(a)).", computedBias)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, task.Bias.String(), `#modeh(f(var(node))).
#modeb(edge(var(node),var(node)), (positive, directions(in,out))).
#modeb(red(var(node)), (positive)).
#modeb(f(var(node)), (positive)).
#maxv(4).
#max_body(10).
#max_clauses(3).
#invent(2).
#single(node).
`)
	var described []string
	for i := range task.Symbolic.Examples {
		described = append(described, task.Describe(i))
	}
	expect(t, described, []string{"exs.pl:2: pos(f(a))", "exs.pl:3: neg(f(b))", "exs.pl:3: neg(f([1,2]))", "exs.pl:5: pos(g(a))"})
	expect(t, task.Notes, []string{
		"bias.pl:8: this constraint is ignored, so the search may be wider than Popper's",
		`bias.pl:9: max_bdy/1 (did you mean "max_body/1"?) is ignored, so the search may be wider than Popper's`,
	})
}

func TestPopperMistakes(t *testing.T) {
	const example, head = "pos(f(a)).", "head_pred(f,1).\n"
	for _, c := range []struct{ examples, bias, want string }{
		{example, "body_pred(p,1).", "bias.pl does not say what to learn"},
		{example, head + "body_pred(p,x).", "bias.pl:2:1: body_pred(p,x): expected a number"},
		{example, head + "direction(f,(inn,)).", "bias.pl:2:1: direction(f,(inn,)): a direction is in or out"},
		{example, head + "type(f,(a,)).\ntype(f,(b,)).", "bias.pl:3:1: type(f,(b,)): f already has"},
		{example, head + "max_vars(3). max_vars(4).", "keep one"},
		{example, head + "{ body_pred(p,1) }.", "bias.pl:2:1: a choice rule"},
		{example, head + "enable_negation.", "bias.pl:2:1: enable_negation is not supported"},
		{example, head + "body_pred(p,1..20000).", "more than 10000 such declarations"},
		{"neg(f(a)).", head, "no positive example"},
		{example + "\npos(f(Ann)).", head, "exs.pl:2:1: an example is an atom without variables"},
		{example + "\npos(f(a,b)).", head, "exs.pl:2:1: the example is about f/2"},
		{example + "\nneg(f(X)) :- p(X).", head, "exs.pl:2:1: expected a fact"},
		{example + "\npos(f(b))\npos(f(c)).", head, "exs.pl:3:1: syntax error"},
	} {
		if _, err := popper(t, "", c.examples, c.bias); !mistake.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q and %q gave %v, want %q", c.examples, c.bias, err, c.want)
		}
	}
}

func TestABuiltInModeNeedsProlog(t *testing.T) {
	for background, needs := range map[string]bool{"": true, "succ(0,1).": false} {
		task, err := popper(t, background, "pos(f(1)).", "head_pred(f,1). body_pred(succ,2).")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Rules(&task.Knowledge, task.Bias); errors.Is(err, prolog.ErrNeedsProlog) != needs {
			t.Errorf("%q gave %v", background, err)
		}
	}
}

const ilasp = `#const top = 3.
#pos(eg(1)@5, {p(top), q}, {},
  { r(top). s :- r(X), X > 1. }).
t(1..top). % kept
#neg({}, {-q}).
#modeh(p(const(top))). #constant(top, top).
#bias(":- body(q).").
2 ~ :- q.
#max_penalty(40).
`

func TestILASP(t *testing.T) {
	task, err := las(t, ilasp)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, task.Format, "ILASP")
	expect(t, task.Symbolic.Examples, []sdk.CrispExample{
		{ID: "eg(1)", Weight: 5, Inclusions: []string{"p(3)", "q"}, Context: "r(3).\ns :- r(X), X > 1."},
		{Negative: true, Exclusions: []string{"-q"}},
	})
	expect(t, strings.TrimSpace(task.Knowledge.Sources[0].Text), "#const top = 3.\n\n\nt(1..top). % kept")
	expect(t, task.Bias.String(), "#modeh(p(const(top))).\n#constant(top, 3).\n#maxv(3).\n#max_penalty(40).\n2 ~ :- q.\n")
	expect(t, task.Notes, []string{"t.las:7: this #bias is ignored, so the search may be wider than it says"})
}

const fastLAS = `size(1..2).
#modeh(p(var(t))). #modeb(q(var(t), const(size))). #modeb(1, not r(var(t))).
#bias("penalty(2, head) :- in_head(X). % a comment
  penalty(1, body(X)) :- in_body(X).").
#pos(a@0, {p(1)}, {}, {size(5). t(1).}).
#pos(a, {}, {p(1)}, {size(X+1) :- t(X). t(6).}).
`

func TestFastLAS(t *testing.T) {
	task, err := las(t, fastLAS)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, task.Format, "FastLAS")
	expect(t, fmt.Sprint(task.Bias.Bodies, task.Bias.Constants, task.Bias.TypeAtoms, task.Bias.HeadCost, task.Bias.BodyCost),
		"[q(var(t),const(size)), (positive) 1, r(var(t)), (negative)] map[size:[1 2 5 7]] true 2 1")
	expect(t, task.Notes, []string{"t.las:6: the example on line 5 has the id a too; both count"})
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ilasp)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := las(t, ilasp)
	for _, text := range []string{"\ufeff" + ilasp, wide, strings.ReplaceAll(ilasp, "\n", "\r\n"), strings.ReplaceAll(ilasp, "\n", "\r"), ilasp + "% caf\xe9"} {
		path := filepath.Join(t.TempDir(), "t.las")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Read(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, []any{got.Symbolic, got.Bias.String(), got.lines}, []any{want.Symbolic, want.Bias.String(), want.lines})
	}
}

func TestLASMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"#modeha(q).":                                 "#modeha is for learning choice rules",
		"1 { a; b } 1.":                               "a choice rule",
		"#pos(e@-1, {p}, {}).":                        "a weight is a whole number",
		"#pos({q(X)}, {}).":                           "has a variable",
		"#pos({q(1..2)}, {}).":                        "a range",
		"#pos({p}, {}, {q(X) :- not r(X).}).":         "unsafe",
		"#pos({p}, {}, {q}).":                         "syntax error",
		"#modeb(q(const(t))).":                        "type t has no constants",
		"#modeb(q(num_var(t))).":                      "num_var is not supported",
		`#bias("penalty(3, x) :- in_body(q).").`:      "scoring function is not supported",
		"#modeb(not q). #pos({},{},{inclusion(p).}).": "in a context are not supported",
		`#bias("penalty(1, any) :- in_body(X).").`:    "scoring function is not supported",
		strings.Repeat("1 ~ p :- "+strings.Repeat("q(1;2),", 13)+"q. ", 20): "pools",
		"#mode(q).": "unknown directive",
	} {
		_, err := las(t, "#modeh(p). #pos({p}, {}).\n"+text)
		if !mistake.Is(err) || !strings.HasPrefix(err.Error(), "t.las:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

// checkRead wants a mistake, or a task that a plugin can read.
func checkRead(t *testing.T, task *Task, err error) {
	t.Helper()
	if err != nil {
		if !mistake.Is(err) {
			t.Errorf("%v is no mistake", err)
		}
		return
	}
	if _, err := bias.Parse(task.Request().Bias); err != nil {
		t.Errorf("the bias %s: %v", task.Bias, err)
	}
	for _, example := range task.Symbolic.Examples {
		for _, text := range append(example.Inclusions, example.Exclusions...) {
			if atom, err := ParseAtom(task.Knowledge.Dialect, text); err != nil || FormatAtom(task.Knowledge.Dialect, atom) != text {
				t.Errorf("%s reads as %s, %v", text, atom, err)
			}
		}
	}
}

func FuzzLAS(f *testing.F) {
	f.Add(ilasp)
	f.Add(fastLAS)
	f.Add("#modeh(p(var(t))). #pos({p(a)},{}). #metarule m: P(A) :- Q(A,const(K)), not R(A).")
	f.Fuzz(func(t *testing.T, text string) {
		task, err := las(t, text)
		checkRead(t, task, err)
	})
}

func FuzzPopper(f *testing.F) {
	f.Add("pos(f(a)).\nneg(f(1)).\nneg(f('A', [b])).", computedBias+"head_pred(f,2).")
	f.Fuzz(func(t *testing.T, examples, declarations string) {
		task, err := popper(t, "", examples, declarations)
		checkRead(t, task, err)
	})
}

func BenchmarkExamples(b *testing.B) {
	var text strings.Builder
	for i := range 120_000 {
		fmt.Fprintf(&text, "pos(f(person%d,person%d)).\n", i/400, i%400)
	}
	for b.Loop() {
		if _, err := ParsePopper(b.Context(), sdk.Source{}, sdk.Source{Text: text.String()}, sdk.Source{Text: "head_pred(f,2)."}); err != nil {
			b.Fatal(err)
		}
	}
}
