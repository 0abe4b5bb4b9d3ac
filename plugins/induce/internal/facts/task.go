// Package facts turns a symbolic task into numbers: relations for what the background says, and
// goals for what the examples ask of the learned predicates.
//
// That is possible when the examples observe the learned predicates directly, and nothing else
// depends on those. Each distinct context is a scene.
package facts

import (
	"context"
	"errors"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// ErrEntangled says that a task cannot be put as goals.
var ErrEntangled = errors.New("the background, a constraint or a negative example depends on what is learned")

// A Task is a symbolic task in numbers.
type Task struct {
	Bias    *bias.Bias
	Space   *bias.Space
	Terms   Terms
	Learned []sdk.Predicate
	// Bodies has, by body pattern, the values of its variables for which it holds without a hypothesis.
	Bodies []*Relation

	Goals  []Goal // the wanted ones first
	Wanted int
	// Weights has those of the examples that goals belong to. A hard example is split, so that each
	// of its goals is one, with the weight Hard. That exceeds all else together.
	Weights []int
	Hard    int
	Lost    int // the weight of the examples that no hypothesis can change for the better

	relations map[sdk.Predicate]*Relation
	domains   map[string]*Relation
	violated  []bool // by scene
}

// A Goal is an atom that a hypothesis should derive, or should not.
type Goal struct {
	Predicate int     // an index into Learned
	Row       []int32 // the scene, and then the arguments
	Example   int32
}

// An example is a CrispExample that has been parsed.
type example struct {
	*sdk.CrispExample
	scene int32
	atoms []logic.Atom // the inclusions, and then the exclusions
}

// New reads a request with the rules of its background. The error may be ErrEntangled.
func New(ctx context.Context, req *sdk.InduceRequest, modes *bias.Bias, rules []logic.Rule) (*Task, error) {
	space, err := modes.Space(nil)
	if err != nil {
		return nil, err
	}
	t := &Task{
		Bias: modes, Space: space, Learned: modes.Defines(), Terms: Terms{numbers: map[string]int32{}},
		relations: map[sdk.Predicate]*Relation{}, domains: map[string]*Relation{}, Hard: HardWeight(req.Symbolic.Examples),
	}
	contexts, members := ilp.Contexts(req.Symbolic.Examples)
	examples, err := parseExamples(req, members)
	if err != nil {
		return nil, err
	}
	if err := t.load(ctx, rules, contexts, t.needed(examples)); err != nil {
		return nil, err
	}
	if err := t.addGoals(examples); err != nil {
		return nil, err
	}
	return t, t.addBodies()
}

func parseExamples(req *sdk.InduceRequest, scenes [][]int) ([]example, error) {
	examples := make([]example, len(req.Symbolic.Examples))
	for scene, members := range scenes {
		for _, i := range members {
			e := &examples[i]
			e.CrispExample, e.scene = &req.Symbolic.Examples[i], int32(scene)
			var err error
			if e.atoms, err = Atoms(req.Knowledge.Dialect, e.CrispExample); err != nil {
				return nil, err
			}
		}
	}
	return examples, nil
}

// Atoms parses an example's inclusions, and then its exclusions.
func Atoms(dialect sdk.Dialect, e *sdk.CrispExample) (atoms []logic.Atom, err error) {
	if e.Weight < 0 {
		return nil, mistake.Errorf("an example has the weight %d, but none may be negative", e.Weight)
	}
	for _, texts := range [][]string{e.Inclusions, e.Exclusions} {
		for _, text := range texts {
			atom, err := ilp.ParseAtom(dialect, text)
			if err == nil && !areValues(atom.Args) {
				atom = atom.MapTerms(fold)
			}
			if err != nil || len(atom.Pooled) > 0 || !areValues(atom.Args) {
				return nil, mistake.Errorf("an example has %s, but may have only atoms without variables, pools or ranges", text)
			}
			atoms = append(atoms, atom)
		}
	}
	return atoms, nil
}

// needed lists the predicates that the bias or the examples name.
func (t *Task) needed(examples []example) []sdk.Predicate {
	needed := slices.Clone(t.Learned)
	add := func(atom logic.Atom) {
		if !slices.Contains(needed, atom.Predicate()) {
			needed = append(needed, atom.Predicate())
		}
	}
	for _, mode := range slices.Concat(t.Bias.Heads, t.Bias.Bodies) {
		if atom, ok := mode.Formula.(logic.Atom); ok {
			add(atom)
		}
		for i := 0; t.Bias.TypeAtoms && i < len(mode.Types()); i++ {
			add(logic.NewAtom(mode.Types()[i], logic.Anonymous))
		}
	}
	for _, e := range examples {
		for _, atom := range e.atoms {
			add(atom)
		}
	}
	return needed
}

// Relation returns what the background says of a predicate that the bias names.
func (t *Task) Relation(predicate sdk.Predicate) *Relation { return t.relations[predicate] }

// HardWeight exceeds the length of any hypothesis, with the weights of all soft examples.
func HardWeight(examples []sdk.CrispExample) int {
	weight := 1 << 20
	for i := range examples {
		weight += examples[i].Weight
	}
	return weight
}

func (t *Task) addGoals(examples []example) error {
	var wanted, unwanted []Goal
	for _, e := range examples {
		weight := e.Weight
		if e.Hard() {
			weight = t.Hard
		}
		must, mustNot, matches := t.open(e)
		switch open := len(must) + len(mustNot); {
		case !matches || open == 0:
			if matches == e.Negative {
				t.Lost += weight
			}
			continue
		case e.Negative && open > 1:
			return ErrEntangled
		case e.Negative:
			must, mustNot = mustNot, must
		}
		t.weigh(weight, must, mustNot)
		wanted, unwanted = append(wanted, must...), append(unwanted, mustNot...)
	}
	t.Goals, t.Wanted = append(wanted, unwanted...), len(wanted)
	return nil
}

// weigh makes an example of some goals.
func (t *Task) weigh(weight int, lists ...[]Goal) {
	first := len(t.Weights)
	for _, goals := range lists {
		for i := range goals {
			if len(t.Weights) == first || weight == t.Hard {
				t.Weights = append(t.Weights, weight)
			}
			goals[i].Example = int32(len(t.Weights) - 1)
		}
	}
}

// open lists the atoms of an example that a hypothesis decides, and says whether the rest match.
func (t *Task) open(e example) (must, mustNot []Goal, matches bool) {
	for i, atom := range e.atoms {
		row := t.Terms.Append(append(make([]int32, 0, 1+len(atom.Args)), e.scene), atom.Args)
		goal, included := Goal{Predicate: slices.Index(t.Learned, atom.Predicate()), Row: row}, i < len(e.Inclusions)
		switch holds := t.relations[atom.Predicate()].Has(row); {
		case (holds || goal.Predicate < 0) && holds != included:
			return nil, nil, false
		case holds || goal.Predicate < 0:
		case included:
			must = append(must, goal)
		default:
			mustNot = append(mustNot, goal)
		}
	}
	return must, mustNot, !t.violated[e.scene]
}
