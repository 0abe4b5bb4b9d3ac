package refine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/refine"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
)

var programs = flag.Int("programs", 300, "how many random programs to refine")

const background = `#const k = 2.
low(0;1). step(0,1). step(1,2). step(2,new1).
after(X,Y) :- step(X,Y).
after(X,Z) :- after(X,Y), step(Y,Z).
`

var (
	oldHeads     = []string{"t1", "t2", "-t1", "value(A)", "value(0)", "value(B+1)"}
	learnedHeads = []string{"fresh", "fresh", "other", "t1", "value(B)", "value(1)", "pair(A,B)", "-t1"}
	// tests may use the classes A and B. Those that can be negated as they are come first.
	tests = []string{
		"low(A)", "not low(A)", "low(B)", "not low(B)", "A < B", "A >= B", "A != B", "A = 1", "B > 0", "A <= k", "not A = B",
		"after(A,B)", "not after(B,A)", "marked(A)", "not marked(_)", "digit(a,k)", "not digit(b,0)", "class(digit,A)", "item(c)",
		"not not low(A)", "C = A, low(C)",
		"A+B > 2", "A+B <= 2", "not low(A+1)", "A = 0..1", "low((A;B))", "digit(S,Z), Z > 1", "step(A,Y), not low(Y)",
		"2 <= #count { T : digit(T,X), low(X) }", "not 1 = #sum { X,T : digit(T,X) }", "low(W) : digit(_,W)", "not digit(_,new1)",
	}
	readings = []string{"t1", "not t1", "t2", "not t2", "value(A)", "not value(_)", "flag", "not flag", "fresh", "not fresh"}
)

const simpleTests = 21

type generator struct{ *rand.Rand }

func (g generator) pick(options []string) string { return options[g.IntN(len(options))] }

func (g generator) rule(head string, more ...string) string {
	var body []string
	for range []int{0, 1, 1, 1, 2, 2, 2, 3}[g.IntN(8)] {
		body = append(body, g.pick(tests[:[]int{simpleTests, len(tests)}[g.IntN(2)]]))
	}
	if g.IntN(5) == 0 {
		body = append(body, g.pick(readings))
	}
	body = append(body, more...)
	rule := head + strings.Join(body, " ")
	for _, variable := range []string{"B", "A"} {
		if strings.Contains(rule, variable) {
			body = slices.Insert(body, 0, fmt.Sprintf("digit(%s,%s)", strings.ToLower(variable), variable))
		}
	}
	if len(body) == 0 {
		return head + "."
	}
	return head + " :- " + strings.Join(body, "; ") + "."
}

// draw returns a program and rules to learn. In half of the programs each rule excludes those above it.
func (g generator) draw() (program string, learned []string) {
	lines := []string{background, g.rule("flag", g.pick([]string{"t1", "not t2", "low(A)"}))}
	exclusive := g.IntN(2) == 0
	var earlier []string
	for _, i := range g.Perm(len(oldHeads))[:1+g.IntN(3)] {
		head := oldHeads[i]
		exclusion := "not " + head
		if strings.HasPrefix(head, "value") {
			exclusion = "not value(_)"
		}
		if !slices.Contains(earlier, exclusion) {
			lines = append(lines, g.rule(head, earlier...))
		}
		if exclusive {
			earlier = append(earlier, exclusion)
		}
	}
	for range 1 + g.IntN(3) {
		learned = append(learned, g.rule(g.pick(learnedHeads)))
	}
	if g.IntN(8) == 0 {
		learned = append(learned, "value(B) :- digit(_,B), "+g.pick([]string{"low(B)", "B > 0", "t1"})+".")
	}
	return strings.Join(lines, g.pick([]string{"\n", " "})), learned
}

var (
	seenShapes   = []*sdk.Shape{shape("", "a", "b"), shape("marked(1).", "a", "b")}
	unseenShapes = []*sdk.Shape{shape("marked(0). low(2). flag.", "a", "b"), shape("step(1,0).", "a", "b", "c"), shape("", "a")}
)

// A trial is a random program, refined.
type trial struct {
	old     sdk.Knowledge
	learned []string
	*refine.Result
}

// trials draws as many as are asked for, leaving out those that are unstratified before any revision.
func trials(t *testing.T, count int) (drawn []trial) {
	for seed := uint64(0); len(drawn) < count; seed++ {
		program, learned := generator{rand.New(rand.NewPCG(seed, 1))}.draw()
		old := knowledge(program, "0 1 2 new1", "t1/0 -t1/0 t2/0 fresh/0 other/0 value/1 pair/2")
		if _, err := ground.New(t.Context(), new(refine.Append(old, learned)), ground.Options{}); err != nil {
			continue
		}
		result, err := refine.Apply(t.Context(), &refine.Request{
			Knowledge: old, Rules: learned, Exclusive: true, Shapes: seenShapes, Abducer: new(exhaustive.Abducer),
		})
		if err == nil {
			drawn = append(drawn, trial{old, learned, result})
		} else if _, unresolved := deduce(t, new(refine.Append(old, learned)), cases(old, seenShapes)); unresolved == nil {
			t.Fatalf("%v\n%s\n%q", err, program, learned)
		}
	}
	return drawn
}

// newAnswers gives, for each case, the least atom of the first learned rule whose body holds
// before any revision, or "" outside the new concept.
func (r trial) newAnswers(t *testing.T, cases []sdk.Case) ([]string, error) {
	rules := slices.Clone(r.learned)
	for i, text := range r.learned {
		rule, err := logic.ParseRule(text)
		if err != nil {
			t.Fatal(err)
		}
		rule.Head = new(logic.NewAtom("said", logic.Number(i), rule.Head.Term()))
		rules = append(rules, rule.String())
	}
	oracle := refine.Append(r.old, append(rules, "first(T) :- said(I,T), (I,T) <= (J,U) : said(J,U)."))
	oracle.Targets = []sdk.Predicate{{Name: "first", Arity: 1}}
	conclusions, err := deduce(t, &oracle, cases)
	answers := make([]string, len(conclusions))
	for i, conclusion := range conclusions {
		answers[i] = strings.TrimSuffix(strings.TrimPrefix(strings.Join(conclusion.Targets, " "), "first("), ")")
	}
	return answers, err
}

func TestOnlyTheNewConceptChangesAnswers(t *testing.T) {
	forms, checked := map[string]int{}, 0
	for _, r := range trials(t, *programs) {
		if r.check(t, seenShapes, true) && r.check(t, unseenShapes, false) {
			checked++
		}
		for _, form := range []string{"Removed", "not fresh.", "not learned_", "unrevised_", "the least", "give way"} {
			if strings.Contains(r.Knowledge.Sources[0].Text, form) {
				forms[form]++
			}
		}
	}
	if t.Log(checked, forms); len(forms) != 6 || checked < *programs*9/10 {
		t.Errorf("too few programs were checked (%d), or called for each form of revision: %v", checked, forms)
	}
}

// check demands the new target alone inside the new concept, and the old answer outside it, so that
// no input gains a second target. On unseen shapes an untouched rule may still fire beside the new one.
func (r trial) check(t *testing.T, shapes []*sdk.Shape, seen bool) (checked bool) {
	all := cases(r.old, shapes)
	fresh, err := r.newAnswers(t, all)
	if err != nil {
		return false // an atom depends on its own negation, even before revision
	}
	before, after := mustDeduce(t, &r.old, all), mustDeduce(t, &r.Knowledge, all)
	for i, c := range all {
		want, got := before[i].Targets, after[i].Targets
		if fresh[i] != "" {
			want = []string{fresh[i]}
		}
		if !slices.Equal(got, want) && (seen || fresh[i] == "" || !slices.Contains(got, fresh[i])) {
			t.Fatalf("%v %s gives %v, want %v\n%s\nlearned %q\n\n%s", c.Atoms(r.old.Concepts), c.Shape.Context,
				got, want, r.old.Sources[0].Text, r.learned, r.Knowledge.Sources[0].Text)
		}
	}
	return true
}

func TestClingoAgreesWithTheRefinedProgram(t *testing.T) {
	if _, err := exec.LookPath("clingo"); err != nil && os.Getenv("ABL_REQUIRE_CLINGO") != "1" {
		t.Skip("clingo is not installed")
	}
	const example = `class(digit,(0;1;2;new1)). item(a;b). 1 { digit(S,C) : class(digit,C) } 1 :- item(S).
		#show digit/2. #show t1/0. #show -t1/0. #show t2/0. #show fresh/0. #show other/0. #show value/1. #show pair/2.`
	for _, r := range trials(t, *programs/6) {
		all := cases(r.old, seenShapes[:1])
		var want, got []string
		for i, conclusion := range mustDeduce(t, &r.Knowledge, all) {
			if !conclusion.Violated {
				want = append(want, sortedWords(append(all[i].Atoms(r.old.Concepts), conclusion.Targets...)))
			}
		}
		clingo := exec.CommandContext(t.Context(), "clingo", "--verbose=0", "--warn=none", "0")
		clingo.Stdin = strings.NewReader(r.Knowledge.Sources[0].Text + example)
		output, _ := clingo.CombinedOutput() // its status is never 0
		for model := range strings.Lines(string(output)) {
			if !strings.HasSuffix(model, "SATISFIABLE\n") {
				got = append(got, sortedWords(strings.Fields(model)))
			}
		}
		slices.Sort(want)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("clingo gives %q, want %q\n%s", got, want, r.Knowledge.Sources[0].Text)
		}
	}
}

func sortedWords(words []string) string { return fmt.Sprint(slices.Sorted(slices.Values(words))) }
