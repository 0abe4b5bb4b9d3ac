package ilp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// unsupported has the directives of ILASP and FastLAS that we refuse, with what they are for.
var unsupported = map[string]string{
	"#modeha": "learning choice rules", "#modec": "learning conditional literals", "#minhl": "learning choice rules",
	"#maxhl": "learning choice rules", "#modeo": "learning preferences", "#weight": "learning preferences",
	"#maxp": "learning preferences", "#brave_ordering": "learning preferences", "#cautious_ordering": "learning preferences",
	"#predict": "prediction", "#final_bias": "scoring a whole hypothesis", "#cache": "incremental learning",
	"#disallow_multiple_head_variables": "learning choice rules", "#ilasp_script": "steering ILASP's own search",
}

// A lasReader sorts the statements of a .las file.
type lasReader struct {
	*logic.Parser
	*Task
	text       string
	program    logic.Program   // the background
	background strings.Builder // its text, with every line where it was
	ids        map[string]int  // the line of each example's id
	penalties  map[string]int  // by the part of a rule that they are paid for
	ilaspOnly  bool            // a declaration was met that FastLAS lacks
	notModes   bool            // a mode starts with "not", as only FastLAS's do
	unsafe     error           // the first such rule of a context
}

// ParseLAS reads a task of ILASP or of FastLAS, and tells which from its declarations.
func ParseLAS(ctx context.Context, source sdk.Source) (*Task, error) {
	t := &Task{Format: "ILASP", Bias: bias.New(), biasFile: source.Name, exampleFile: source.Name}
	r := &lasReader{
		Parser: logic.NewParser(source.Name, source.Text), Task: t, text: source.Text,
		ids: map[string]int{}, penalties: map[string]int{},
	}
	r.background.WriteString(source.Text[:r.Peek().Offset])
	for !r.Done() {
		r.statement()
	}
	switch {
	case r.Err() != nil:
		return nil, r.Err()
	case len(t.Bias.Heads)+len(t.Bias.Listed) == 0:
		return nil, mistake.Errorf("%s does not say what to learn; add #modeh(...), or list rules as N ~ rule", source.Name)
	case len(t.Symbolic.Examples) == 0:
		return nil, mistake.Errorf("%s has no examples; write them as #pos({inclusions}, {exclusions}).", source.Name)
	}
	t.Knowledge = sdk.Knowledge{Dialect: sdk.ASP, Sources: []sdk.Source{{Name: source.Name, Text: r.background.String()}}}
	if t.metarulesRecur() {
		t.allowRecursion()
	}
	if err := r.finish(ctx); err != nil {
		return nil, err
	}
	return t, nil
}

func (r *lasReader) statement() {
	start := r.Peek()
	own := true
	switch {
	case start.Text == "#pos" || start.Text == "#neg":
		r.example()
	case start.Text == "#bias":
		r.biasProgram()
	case unsupported[start.Text] != "":
		r.Failf(start.Pos, "%s is for %s, which is not supported", start.Text, unsupported[start.Text])
	case r.atDeclaration():
		r.declaration()
	default:
		r.Statement(&r.program)
		own = false
	}
	if r.Err() != nil {
		return
	}
	text := r.text[start.Offset:r.Peek().Offset]
	if own {
		text = strings.Repeat("\n", strings.Count(text, "\n"))
	}
	r.background.WriteString(text)
}

// atDeclaration tells a listed rule from a choice rule that starts with its bound.
func (r *lasReader) atDeclaration() bool {
	ahead := *r.Parser
	first := ahead.Next()
	return bias.Declares(first) && (first.Kind != logic.NumberToken || ahead.Accept("~"))
}

func (r *lasReader) declaration() {
	ahead := *r.Parser
	directive := ahead.Next().Text
	r.Bias.Read(r.Parser)
	switch {
	case r.Err() != nil || directive == "#modeh" || directive == "#maxv":
	case directive != "#modeb":
		r.ilaspOnly = true
	default:
		mode := r.Bias.Bodies[len(r.Bias.Bodies)-1]
		for ahead.Peek().Pos != mode.Pos && !ahead.Done() {
			ahead.Next()
		}
		saysNot := ahead.Accept("not")
		r.notModes = r.notModes || saysNot
		r.ilaspOnly = r.ilaspOnly || mode.Positive || mode.Symmetric || mode.AntiReflexive || mode.Negative && !saysNot
	}
}

func (r *lasReader) example() {
	start := r.Next()
	example := sdk.CrispExample{Negative: start.Text == "#neg"}
	if r.Expect("("); r.Peek().Text != "{" {
		example.ID = r.id()
		if r.Accept("@") {
			example.Weight = r.weight()
		}
		r.Expect(",")
	}
	example.Inclusions = r.atoms()
	r.Expect(",")
	example.Exclusions = r.atoms()
	if r.Accept(",") {
		example.Context = r.context()
	}
	r.Expect(")")
	r.Expect(".")
	r.addExample(start.Pos.Line, example)
}

// id is empty for an example that repeats another's, since solvers need them distinct.
func (r *lasReader) id() string {
	pos, id := r.Peek().Pos, r.Term().String()
	if line, taken := r.ids[id]; taken {
		r.note(pos, "the example on line %d has the id %s too; both count", line, id)
		return ""
	}
	r.ids[id] = pos.Line
	return id
}

func (r *lasReader) weight() int {
	token := r.Next()
	weight, err := strconv.ParseInt(token.Text, 10, 32)
	if err != nil {
		r.Failf(token.Pos, "a weight is a whole number from 1 to %d, not %s; leave it out for a hard example", math.MaxInt32, token)
	}
	return int(weight)
}

func (r *lasReader) atoms() (atoms []string) {
	r.Expect("{")
	for more := r.Peek().Text != "}"; more; more = r.Accept(",") {
		pos, atom := r.Peek().Pos, r.Atom()
		if r.Err() == nil && (len(atom.Pooled) > 0 || !logic.IsValue(atom.Term())) {
			r.Failf(pos, "%s has a variable, a range or arithmetic; an example lists its atoms one by one", atom)
		}
		if r.Err() == nil {
			atoms = append(atoms, atom.String())
		}
	}
	r.Expect("}")
	return atoms
}

func (r *lasReader) context() string {
	r.Expect("{")
	start := r.Peek().Offset
	for !r.Done() && r.Peek().Text != "}" {
		if rule := r.Rule(); r.Err() == nil {
			if err := analysis.Safe(rule); err != nil && r.unsafe == nil {
				r.unsafe = err
			}
		}
	}
	end := r.Peek().Offset
	if r.Expect("}"); r.Err() != nil {
		return ""
	}
	return strings.TrimSpace(r.text[start:end])
}

// finish does what needs the whole file.
func (r *lasReader) finish(ctx context.Context) error {
	constants, err := r.program.Constants()
	if err = cmp.Or(r.unsafe, err); err != nil {
		return err
	}
	if len(constants) > 0 {
		if err := r.replace(constants); err != nil {
			return err
		}
	}
	if len(r.penalties) > 0 {
		r.Bias.HeadCost, r.Bias.BodyCost = r.penalties["head"], r.penalties["body"]
	}
	if r.isFastLAS() {
		if err := r.adoptFastLAS(ctx); err != nil {
			return err
		}
	} else if i := slices.IndexFunc(r.Symbolic.Examples, func(e sdk.CrispExample) bool { return e.Negative }); i >= 0 && len(r.Bias.Bodies) > 0 {
		r.note(logic.Position{File: r.exampleFile, Line: r.lines[i]}, "the modes give no constraints, as with ILASP's -nc; list any as N ~ :- body.")
	}
	_, err = r.Bias.Space(nil)
	return err
}

// replace applies #const to the examples and the bias, which a learner reads apart from the background.
func (r *lasReader) replace(constants logic.Constants) error {
	for i := range r.Symbolic.Examples {
		e := &r.Symbolic.Examples[i]
		for _, atoms := range [][]string{e.Inclusions, e.Exclusions} {
			for j, text := range atoms {
				atom, _ := logic.ParseAtom(text)
				atoms[j] = logic.Literal{Formula: atom}.MapTerms(constants.Replace).String()
			}
		}
		context, _ := logic.Parse("", e.Context)
		rules, err := constants.Expand(context.Rules)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Describe(i), err)
		}
		e.Context = strings.TrimSpace((&logic.Program{Rules: rules}).String())
	}
	r.Bias.Replace(constants)
	return nil
}
