package ground

import (
	"iter"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/mistake"
)

// A Grounding holds the atoms that may be true in one shape, each with the gate that says when.
// Goroutines may share one, while none adds to its circuit.
type Grounding struct {
	Circuit *circuit.Circuit

	program   *Program
	terms     termTable
	relations []*relation
	feedback  []Feedback
	reasons   map[atom]reason          // with Options.Proofs, for the atoms that rules made true
	sizes     map[*analysis.Clause]int // with open labels: the instances or gates that each rule made
}

// extend returns a grounding that shares the static relations of g, and copies the others.
func (g *Grounding) extend(widths []int) *Grounding {
	extended := &Grounding{
		Circuit: g.Circuit.Extend(widths), program: g.program, terms: g.terms.layer(), relations: slices.Clone(g.relations),
		feedback: slices.Clip(g.feedback),
	}
	if widths != nil {
		extended.sizes = map[*analysis.Clause]int{}
	}
	for n, r := range g.relations {
		if g.program.dynamic[n] {
			extended.relations[n] = new(r.layer())
		}
	}
	return extended
}

// assert records that an atom holds, at least, when the gate does.
func (g *Grounding) assert(predicate int, gate circuit.Gate, args ...Term) {
	if gate == circuit.False {
		return
	}
	r := g.relations[predicate]
	row := r.rowOf(args)
	if r.gates[row] != circuit.False {
		gate = g.Circuit.Or(r.gates[row], gate)
	}
	r.gates[row] = gate
}

// Words estimates the memory that the grounding does not share, in words of four bytes.
func (g *Grounding) Words() int {
	words := g.Circuit.Words() + g.terms.table.Words()
	for n, r := range g.relations {
		if g.program.dynamic[n] || g == g.program.static {
			words += 2*r.rows.Words() + len(r.gates)
		}
	}
	return words
}

// Largest returns the rule that made the most ground instances or gates from open labels, and how many.
func (g *Grounding) Largest() (largest logic.Rule, size int) {
	for clause, made := range g.sizes {
		if made > size || made == size && clause.Rule.String() < largest.String() {
			largest, size = clause.Rule, made
		}
	}
	return largest, size
}

// Term returns the value that a number stands for.
func (g *Grounding) Term(term Term) logic.Term { return g.terms.decode(term) }

// Atom returns the atom of a predicate with the given arguments.
func (g *Grounding) Atom(predicate sdk.Predicate, args []Term) logic.Atom {
	return logic.NewAtom(predicate.Name, g.terms.decodeAll(args)...)
}

func (g *Grounding) atomOf(a atom) logic.Atom {
	return g.Atom(g.program.predicates[a.predicate], g.relations[a.predicate].rows.At(a.row))
}

var noAtoms relation

func (g *Grounding) relation(predicate sdk.Predicate) *relation {
	if n, ok := g.program.numbers[predicate]; ok {
		return g.relations[n]
	}
	return &noAtoms
}

// Atoms yields the arguments, which must not be changed, and the gate of each atom of a predicate
// that may hold.
func (g *Grounding) Atoms(predicate sdk.Predicate) iter.Seq2[[]Term, circuit.Gate] {
	return func(yield func([]Term, circuit.Gate) bool) {
		r := g.relation(predicate)
		for row, gate := range r.gates {
			if gate != circuit.False && !yield(r.rows.At(int32(row)), gate) {
				return
			}
		}
	}
}

// Violation returns the gate that holds when a constraint is broken.
func (g *Grounding) Violation() circuit.Gate { return g.relation(analysis.Violation).gateOf(nil) }

// Order returns an order of the labels that suits the targets and the constraints.
func (g *Grounding) Order() []int { return g.Circuit.Order(append(g.Targets(), g.Violation())...) }

// Targets returns the gates of the target atoms.
func (g *Grounding) Targets() (gates []circuit.Gate) {
	for _, target := range g.program.knowledge.Targets {
		gates = append(gates, g.relation(target).gates...)
	}
	return gates
}

// Conditions lists the gates that hold, and those that fail, in a labelling that meets the
// constraints and explains an observation, which may be nil.
func (g *Grounding) Conditions(observation *sdk.Observation) (hold, fail []circuit.Gate, err error) {
	fail = []circuit.Gate{g.Violation()}
	if observation == nil {
		return nil, fail, nil
	}
	unobserved, terms := map[*relation][]circuit.Gate{}, g.terms.layer()
	for _, predicate := range observation.Predicates {
		r := g.relation(predicate)
		unobserved[r] = slices.Clone(r.gates)
	}
	for _, text := range observation.True {
		a, err := logic.ParseAtom(text)
		if err != nil || !(logic.Rule{Head: &a}).IsPlainFact() {
			return nil, nil, mistake.Errorf("the observed %q is not an atom without variables or arithmetic", text)
		}
		r, args := g.relation(a.Predicate()), terms.encodeAll(nil, a.Args)
		if row := r.rows.Find(args); row >= 0 && unobserved[r] != nil {
			unobserved[r][row] = circuit.False
		}
		hold = append(hold, r.gateOf(args))
	}
	for _, predicate := range observation.Predicates {
		fail = append(fail, unobserved[g.relation(predicate)]...)
	}
	return hold, fail, nil
}

// Conclude reports what follows in a grounding that Settle made.
func (g *Grounding) Conclude() sdk.Conclusion {
	conclusion := sdk.Conclusion{Violated: g.Violation() == circuit.True}
	for _, target := range g.trueTargets() {
		conclusion.Targets = append(conclusion.Targets, target.text)
	}
	return conclusion
}
