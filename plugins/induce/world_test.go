package induce_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/induce"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
)

// A world is a learning task whose answer is known. Its items have one concept.
type world struct {
	given, missing, bias string
	truth                string // the whole true program, where that is not given and missing together
	concept              sdk.Concept
	targets              []sdk.Predicate
	exclusive            bool
	cases                []sdk.Case
}

// A sight says how well the simulated network sees, and how many targets are wrong.
type sight struct {
	recall, precision float64 // of each found class; its other items pass for one given class
	wrong             float64
}

var (
	sharp = sight{recall: 0.99, precision: 0.99}
	rough = sight{recall: 0.7, precision: 0.9}
	fair  = sight{recall: 0.8, precision: 0.97}
	noisy = sight{recall: 0.95, precision: 0.95, wrong: 0.1}
)

func (w *world) knowledge(rules ...string) *sdk.Knowledge {
	return &sdk.Knowledge{
		Dialect:  sdk.ASP,
		Sources:  []sdk.Source{{Name: "rules.lp", Text: strings.Join(rules, "\n")}},
		Concepts: []sdk.Concept{w.concept},
		Targets:  w.targets,
	}
}

// violated is among the answers of a case that breaks a constraint.
const violated = "violated"

// answers gives the targets of each case under a program.
func (w *world) answers(t testing.TB, cases []sdk.Case, rules ...string) (answers []string) {
	t.Helper()
	program, err := ground.New(t.Context(), w.knowledge(rules...), ground.Options{Shapes: []*sdk.Shape{cases[0].Shape}})
	must(t, err)
	known := map[string]string{}
	for _, c := range cases {
		key := fmt.Sprintf("%p%v", c.Shape, c.Labels)
		if _, ok := known[key]; !ok {
			g, err := program.Settle(t.Context(), c.Shape, c.Labels)
			must(t, err)
			conclusion := g.Conclude()
			if conclusion.Violated {
				conclusion.Targets = append(conclusion.Targets, violated)
			}
			known[key] = strings.Join(conclusion.Targets, " ")
		}
		answers = append(answers, known[key])
	}
	return answers
}

func (w *world) trueAnswers(t testing.TB, cases []sdk.Case) []string {
	t.Helper()
	if w.truth != "" {
		return w.answers(t, cases, w.truth)
	}
	return w.answers(t, cases, w.given, w.missing)
}

func (w *world) request(t testing.TB, s sight, seed uint64) *sdk.InduceRequest {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	answers := w.trueAnswers(t, w.cases)
	observations, shares := map[string]*sdk.Observation{}, map[string]float64{}
	for _, answer := range answers {
		observations[answer] = &sdk.Observation{Predicates: w.targets, True: strings.Fields(answer)}
		shares[answer] += 1 / float64(len(answers))
	}
	req := &sdk.InduceRequest{
		Knowledge: w.knowledge(w.given), Bias: sdk.Source{Name: "bias.las", Text: w.bias},
		Noise: max(0.01, 2*s.wrong), Exclusive: w.exclusive, Preserve: w.concept.Found > 0,
	}
	for i, c := range w.cases {
		answer := answers[i]
		for wrong := random.Float64() < s.wrong; wrong && answer == answers[i]; {
			answer = answers[random.IntN(len(answers))]
		}
		example := sdk.Example{Shape: c.Shape, Observed: observations[answer]}
		for _, label := range c.Labels {
			example.Beliefs = append(example.Beliefs, w.perceive(random, s, int(label))...)
		}
		req.Evidence = append(req.Evidence, sdk.Evidence{Example: example, Weight: 1, LogChance: math.Log(shares[answer])})
	}
	return req
}

// perceive returns beliefs that are sometimes of the wrong class. They are confident, but for
// those in a found class, which are as strong as its precision.
func (w *world) perceive(random *rand.Rand, s sight, label int) []float32 {
	width := w.concept.Width()
	given, seen := width-w.concept.Found, label
	switch chance := random.Float64(); {
	case label >= given && chance > s.recall:
		seen = (3 + label) % given
	case label < given && chance < s.recall*(1/s.precision-1)*float64(w.concept.Found)/float64(given):
		seen = given + random.IntN(w.concept.Found)
	case chance > 0.99:
		seen = random.IntN(given)
	}
	beliefs := make([]float32, width)
	for i := range beliefs {
		beliefs[i] = float32(0.02 * math.Pow(random.Float64(), 6))
	}
	beliefs[seen] = 1
	for i := 0; seen >= given && i < given; i++ {
		beliefs[i] += float32(1/s.precision-1) / float32(given)
	}
	return beliefs
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func learner(t testing.TB, threads int, options map[string]any) sdk.Inducer {
	t.Helper()
	level := hclog.Off
	if testing.Verbose() {
		level = hclog.Trace
	}
	inducer := induce.New(hclog.New(&hclog.LoggerOptions{Level: level, Output: t.Output()}))
	must(t, inducer.Configure(t.Context(), &sdk.Config{Threads: threads, Effort: sdk.Default, Options: options}))
	return inducer
}

func learn(t testing.TB, req *sdk.InduceRequest) *sdk.InduceResponse {
	t.Helper()
	response, err := learner(t, 2, nil).Induce(t.Context(), req)
	must(t, err)
	return response
}

// expectRight checks that learned rules give the true answers, and that there are as many as expected.
func (w *world) expectRight(t testing.TB, response *sdk.InduceResponse, cases []sdk.Case, count int) {
	t.Helper()
	rules := response.Hypotheses[0].Rules
	got := w.answers(t, cases, append([]string{w.given}, rules...)...)
	if len(rules) != count || !slices.Equal(got, w.trueAnswers(t, cases)) {
		t.Errorf("learned\n%s\nwhich is not %d rules that mean\n%s", strings.Join(rules, "\n"), count, w.missing)
	}
}

func expectRules(t testing.TB, response *sdk.InduceResponse, want ...string) {
	t.Helper()
	canonical := func(texts []string) (keys []string) {
		for _, text := range texts {
			rule, err := logic.ParseRule(text)
			must(t, err)
			keys = append(keys, rule.Canonical())
		}
		slices.Sort(keys)
		return keys
	}
	if got := response.Hypotheses[0].Rules; !slices.Equal(canonical(got), canonical(want)) {
		t.Errorf("learned %q, want %q", got, want)
	}
}

var pair = &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}, {Name: "b", Concepts: []int{0}}}}

// pairs lists every pair of labels, so many times each.
func pairs(width, times int) (cases []sdk.Case) {
	for i := range width * width * times {
		cases = append(cases, sdk.Case{Shape: pair, Labels: []int32{int32(i % width), int32(i / width % width)}})
	}
	return cases
}

// digits is a task on pairs of ten given digits.
func digits(times int, targets ...sdk.Predicate) *world {
	return &world{
		concept: sdk.Concept{Name: "digit", Classes: strings.Fields("0 1 2 3 4 5 6 7 8 9")},
		targets: targets, cases: pairs(10, times),
	}
}

// ordering compares two digits, of which some are found classes.
func ordering(times int, hidden ...int) *world {
	w := digits(times, sdk.Predicate{Name: "less"})
	w.given = "lt(A,B) :- succ(A,B). lt(A,C) :- lt(A,B), lt(B,C). less :- digit(a,A), digit(b,B), lt(A,B).\n"
	w.bias = "#modeh(succ(const(digit), const(digit)))."
	names := w.concept.Classes
	w.concept = sdk.Concept{Name: "digit", Found: len(hidden)}
	for i, digit := range hidden {
		names[digit] = "new" + strconv.Itoa(i+1)
	}
	for digit, name := range names {
		if known := w.concept.Classes; !slices.Contains(hidden, digit) {
			if len(known) > 0 {
				w.given += fmt.Sprintf("%s(%s,%s).\n", map[bool]string{true: "succ", false: "lt"}[known[len(known)-1] == names[digit-1]], known[len(known)-1], name)
			}
			w.concept.Classes = append(known, name)
		}
		if digit > 0 && (slices.Contains(hidden, digit) || slices.Contains(hidden, digit-1)) {
			w.missing += fmt.Sprintf("succ(%s,%s).\n", names[digit-1], name)
		}
	}
	for _, digit := range hidden {
		w.concept.Classes = append(w.concept.Classes, names[digit])
	}
	return w
}

// multiples has a target that no rule derives, and that wins over the others.
func multiples(times int) *world {
	w := digits(times, sdk.Predicate{Name: "even"}, sdk.Predicate{Name: "odd"}, sdk.Predicate{Name: "threes"})
	const background = `divisible(D,K) :- class(digit,D), K = 2..5, D > 0, D \ K = 0.
		small(0..4). prime(2;3;5;7). square(0;1;4;9). parity(S,D\2) :- digit(S,D).`
	w.given = background + "even :- parity(a,0), parity(b,0). odd :- parity(a,1), parity(b,1)."
	w.missing = "threes :- digit(a,A), digit(b,B), divisible(A,3), divisible(B,3)."
	w.truth = background + w.missing + "even :- parity(a,0), parity(b,0), not threes. odd :- parity(a,1), parity(b,1), not threes."
	w.bias = `#modeh(threes). #constant(slot,a). #constant(slot,b). #constant(k,2..5).
		#modeb(digit(const(slot), var(d))). #modeb(divisible(var(d), const(k))). #modeb(parity(const(slot), const(digit))).
		#modeb(small(var(d))). #modeb(prime(var(d))). #modeb(square(var(d))). #modeb(var(d) < var(d)).`
	w.exclusive = true
	return w
}

// addition has a target with an argument.
func addition(times int) *world {
	w := digits(times, sdk.Predicate{Name: "sum", Arity: 1})
	w.given = "n(0..9). plus(X,Y,X+Y) :- n(X), n(Y). times(X,Y,X*Y) :- n(X), n(Y). larger(X,Y,X) :- n(X), n(Y), X >= Y."
	w.missing = "sum(Z) :- digit(a,X), digit(b,Y), plus(X,Y,Z)."
	w.bias = `#modeh(sum(var(n))). #constant(slot,a). #constant(slot,b). #modeb(digit(const(slot), var(n))).
		#modeb(plus(var(n),var(n),var(n))). #modeb(times(var(n),var(n),var(n))). #modeb(larger(var(n),var(n),var(n))).`
	return w
}

const boardRules = `
	square((X,Y)) :- X = 0..7, Y = 0..7.
	offset(P,(U,V),U-X,V-Y) :- square(P), P = (X,Y), square((U,V)), P != (U,V).
	up(P,Q) :- offset(P,Q,0,1).        down(P,Q) :- offset(P,Q,0,-1).
	left(P,Q) :- offset(P,Q,-1,0).     right(P,Q) :- offset(P,Q,1,0).
	up_left(P,Q) :- offset(P,Q,-1,1).  down_left(P,Q) :- offset(P,Q,-1,-1).
	up_right(P,Q) :- offset(P,Q,1,1).  down_right(P,Q) :- offset(P,Q,1,-1).
	row(P,Q) :- offset(P,Q,_,0).       column(P,Q) :- offset(P,Q,0,_).
	diagonal(P,Q) :- offset(P,Q,X,Y), |X| = |Y|.
	moves(king,P,Q) :- offset(P,Q,-1..1,-1..1).
	moves((rook;queen),P,Q) :- row(P,Q).
	moves((rook;queen),P,Q) :- column(P,Q).
	moves((bishop;queen),P,Q) :- diagonal(P,Q).
	moves(pawn,P,Q) :- offset(P,Q,(-1;1),1).
	attacks(S,T) :- at(S,P), piece(S,K), moves(K,P,Q), at(T,Q).
	attack :- attacks(S,T).`

const (
	eightWays = "up down left right up_left up_right down_left down_right row column diagonal"
	fourWays  = "up down left right"
)

func stepModes(relations string) (modes string) {
	for name := range strings.FieldsSeq(relations) {
		modes += fmt.Sprintf("#modeb(2, %s(var(square), var(square)), (positive, anti_reflexive)).\n", name)
	}
	return modes
}

const (
	movesHead   = "#modeh(moves(const(piece), var(square), var(square))).\n"
	attacksHead = `#modeh(attacks(var(slot), var(slot))).
		#modeb(1, piece(var(slot), const(piece)), (positive)). #modeb(2, at(var(slot), var(square)), (positive)).`
)

// boards has a found piece that leaps. Half the boards are peaceful, and on about 180 only that piece attacks.
func boards(count int, bias string) *world {
	w := &world{
		given: boardRules, missing: "moves(new1,P,Q) :- offset(P,Q,X,Y), |X*Y| = 2.", bias: bias,
		concept: sdk.Concept{Name: "piece", Classes: strings.Fields("king queen rook bishop pawn new1"), Found: 1},
		targets: []sdk.Predicate{{Name: "attack"}},
	}
	random := rand.New(rand.NewPCG(7, 7))
	for i := range count {
		wanted := outcome(i % 2)
		if wanted == fight && i/2%(count/400) == 0 {
			wanted = leap
		}
		w.cases = append(w.cases, board(random, 2+random.IntN(13), wanted))
	}
	return w
}

type piece struct{ kind, x, y int }

func (p piece) attacks(q piece) bool {
	dx, dy := q.x-p.x, q.y-p.y
	straight, slant := dx*dy == 0, dx*dx == dy*dy
	return []bool{dx*dx+dy*dy <= 2, straight || slant, straight, slant, dx*dx == 1 && dy == 1, dx*dx+dy*dy == 5}[p.kind]
}

type outcome int

const (
	peace outcome = iota
	fight
	leap // only the found piece attacks
)

func (p piece) joins(pieces []piece) (result outcome) {
	for _, q := range pieces {
		if p.kind != 5 && p.attacks(q) || q.kind != 5 && q.attacks(p) {
			return fight
		} else if p.attacks(q) || q.attacks(p) {
			result = leap
		}
	}
	return result
}

// board places pieces in peace, and then one that brings about the outcome.
func board(random *rand.Rand, size int, wanted outcome) sdk.Case {
	var pieces []piece
	for try := 0; len(pieces) < size && try < 1000; try++ {
		p, last := piece{random.IntN(6), random.IntN(8), random.IntN(8)}, len(pieces) == size-1 || try > 100
		if slices.ContainsFunc(pieces, func(q piece) bool { return p.x == q.x && p.y == q.y }) {
			continue
		}
		if result := p.joins(pieces); last && result == wanted {
			pieces = append(pieces, p)
			break
		} else if !last && result == peace {
			pieces = append(pieces, p)
		}
	}
	c := sdk.Case{Shape: new(sdk.Shape)}
	for i, p := range pieces {
		c.Shape.Slots = append(c.Shape.Slots, sdk.Slot{Name: strconv.Itoa(i), Concepts: []int{0}})
		c.Shape.Context += fmt.Sprintf("at(%d,(%d,%d)). ", i, p.x, p.y)
		c.Labels = append(c.Labels, int32(p.kind))
	}
	return c
}

// duels lists every placing of the found piece and a pawn.
func duels() (cases []sdk.Case) {
	for i := range 64 * 64 {
		if p, q := i/64, i%64; p != q {
			slots := []sdk.Slot{{Name: "0", Concepts: []int{0}}, {Name: "1", Concepts: []int{0}}}
			context := fmt.Sprintf("at(0,(%d,%d)). at(1,(%d,%d)).", p/8, p%8, q/8, q%8)
			cases = append(cases, sdk.Case{Shape: &sdk.Shape{Slots: slots, Context: context}, Labels: []int32{5, 4}})
		}
	}
	return cases
}
