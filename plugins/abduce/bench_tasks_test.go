//go:build unix

package abduce_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.com/abl/sdk"
)

// A task has one concept, "is", whose classes are numbers.
type task struct {
	name, rules       string
	target            sdk.Predicate
	classes, examples int
	shape             func(*rand.Rand) *sdk.Shape
	peerExamples      int // how many clingo is given
}

const order = `
succ(N,N+1) :- N = 0..8.
lt(A,B) :- succ(A,B).
lt(A,C) :- lt(A,B), lt(B,C).
before :- is(1,A), is(2,B), lt(A,B).
`

// Six kinds of piece, each with its own steps, stand on an 8 x 8 board.
const steps = `
step(0,X,Y) :- X = -1..1, Y = -1..1, (X,Y) != (0,0).
step((1;2),X,0;(1;2),0,X) :- X = -7..7, X != 0.
step((1;3),X,(X;-X)) :- X = -7..7, X != 0.
step(4,X,Y) :- X = -2..2, Y = -2..2, |X*Y| = 2.
step(5,(-1;1),1).
safe :- not attack.
`

const boards = steps + `
cell((0..7,0..7)).
moves(P,(X,Y),(X+DX,Y+DY)) :- cell((X,Y)), step(P,DX,DY), cell((X+DX,Y+DY)).
attack :- is(I,P), at(I,From), at(J,To), moves(P,From,To).
`

// boardsByOffset means the same, and is the best case for clingo: it has no table of moves to ground again.
const boardsByOffset = steps + `
attack :- is(I,P), at(I,(X,Y)), at(J,(U,V)), step(P,U-X,V-Y).
`

// columns adds two numbers, whose digits alternate in the slots from the units up.
const columns = `
carry(0,0).
total(I,A+B+C) :- carry(I,C), is(2*I+1,A), is(2*I+2,B).
carry(I+1,T/10) :- total(I,T).
sum(I,T\10) :- total(I,T).
sum(I,C) :- carry(I,C), not item(2*I+1).
`

var tasks = []task{
	{"order", order, sdk.Predicate{Name: "before"}, 10, 10_000, fixed(2), 1000},
	{"boards", boards, sdk.Predicate{Name: "safe"}, 6, 5000, board, 100},
	{"boards-by-offset", boardsByOffset, sdk.Predicate{Name: "safe"}, 6, 5000, board, 300},
	{"sum-4", `sum(10*A+B+10*C+D) :- is(1,A), is(2,B), is(3,C), is(4,D).`, sdk.Predicate{Name: "sum", Arity: 1}, 10, 15_000, fixed(4), 10},
	{"columns-15", columns, sdk.Predicate{Name: "sum", Arity: 2}, 10, 2000, fixed(30), 0},
	{"columns-100", columns, sdk.Predicate{Name: "sum", Arity: 2}, 10, 300, fixed(200), 0},
	{"columns-500", columns, sdk.Predicate{Name: "sum", Arity: 2}, 10, 60, fixed(1000), 0},
	{"count-200", `count(N) :- N = #count { I : is(I,0) }.`, sdk.Predicate{Name: "count", Arity: 1}, 10, 300, fixed(200), 0},
	{"total-50", `total(N) :- N = #sum { C,I : is(I,C) }.`, sdk.Predicate{Name: "total", Arity: 1}, 10, 1000, fixed(50), 0},
	{"bags", `some :- is(_,0).`, sdk.Predicate{Name: "some"}, 2, 100, bag, 0},
}

func fixed(count int) func(*rand.Rand) *sdk.Shape {
	shape := shapeOf(count, "")
	return func(*rand.Rand) *sdk.Shape { return shape }
}

func bag(random *rand.Rand) *sdk.Shape { return shapeOf(1000+random.IntN(1000), "") }

func board(random *rand.Rand) *sdk.Shape {
	shape := shapeOf(2+random.IntN(13), "")
	for i, cell := range random.Perm(64)[:len(shape.Slots)] {
		shape.Context += fmt.Sprintf("at(%d,(%d,%d)). ", i+1, cell/8, cell%8)
	}
	return shape
}

// request draws labels, observes what follows from them, and adds beliefs that are mostly right.
func (t task) request(b *testing.B) *sdk.AbduceRequest {
	b.Helper()
	concept := sdk.Concept{Name: "is"}
	for class := range t.classes {
		concept.Classes = append(concept.Classes, strconv.Itoa(class))
	}
	req := &sdk.AbduceRequest{Posteriors: true, Knowledge: &sdk.Knowledge{
		Dialect: sdk.ASP, Sources: []sdk.Source{{Name: t.name, Text: t.rules}},
		Concepts: []sdk.Concept{concept}, Targets: []sdk.Predicate{t.target},
	}}
	random := rand.New(rand.NewPCG(1, 2))
	cases := make([]sdk.Case, t.examples)
	for i := range cases {
		cases[i].Shape = t.shape(random)
		for range cases[i].Shape.Slots {
			cases[i].Labels = append(cases[i].Labels, random.Int32N(int32(t.classes)))
		}
	}
	deduced, err := newAbducer(b).Deduce(b.Context(), &sdk.DeduceRequest{Knowledge: req.Knowledge, Cases: cases})
	if err != nil {
		b.Fatal(err)
	}
	observations := map[string]*sdk.Observation{}
	for i, conclusion := range deduced.Conclusions {
		text := strings.Join(conclusion.Targets, " ")
		if observations[text] == nil {
			observations[text] = &sdk.Observation{Predicates: req.Knowledge.Targets, True: conclusion.Targets}
		}
		req.Examples = append(req.Examples, sdk.Example{
			Shape: cases[i].Shape, Observed: observations[text], Beliefs: t.beliefs(random, cases[i].Labels),
		})
	}
	return req
}

func (t task) beliefs(random *rand.Rand, labels []int32) (beliefs []float32) {
	for _, label := range labels {
		if random.IntN(10) == 0 {
			label = random.Int32N(int32(t.classes))
		}
		weights, total := make([]float32, t.classes), float32(0)
		weights[label] = 30
		for class := range weights {
			weights[class] += 0.1 + random.Float32()
			total += weights[class]
		}
		for _, weight := range weights {
			beliefs = append(beliefs, weight/total)
		}
	}
	return beliefs
}
