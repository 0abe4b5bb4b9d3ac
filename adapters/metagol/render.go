package metagol

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

//go:embed driver.pl
var driver string

const (
	defaultMaxClauses = 10 // as in Metagol
	// negation(P, A, ...) holds when P(A, ...) does not. A goal under Metagol's @ would be left out of the printed clause.
	negation = "abl_not"
)

// isLinked reports whether a clause may call another.
func isLinked(task *horn.Task) bool {
	isRecursive := func(m bias.Metarule) bool {
		return slices.ContainsFunc(m.Rule.BodyAtoms(), func(a logic.Atom) bool { return a.Name == m.Rule.Head.Name || a.Predicate() == task.Head.Predicate() })
	}
	return task.Recursion != nil || task.Bias.Invented > 0 || slices.ContainsFunc(task.Bias.Metarules, isRecursive)
}

func (s *system) Render(task *horn.Task, command *process.Command) error {
	if task.Noisy {
		return mistake.Errorf("Metagol cannot tolerate wrong examples; take them as exact, or use popper, aleph or builtin")
	}
	metarules, err := s.metarules(task)
	if err != nil {
		return err
	}
	var text horn.Text
	text.Line(":- style_check(-singleton), style_check(-discontiguous).")
	text.Line("metagol:max_inv_preds(%d).", task.Bias.Invented)
	for _, stage := range stages(task, metarules) {
		text.Line("abl_stage(%d,%d).", stage.clauses, stage.literals)
	}
	declare(&text, task)
	for i, rule := range metarules {
		text.Line("%s", rule.format(i+1, task))
	}
	text.Each("abl_positive(%s).", task.Positives)
	text.Each("abl_negative(%s).", task.Negatives)
	horn.Drive(command, task, driver, text.String())
	return nil
}

// A stage is a search for a program of so many clauses, whose bodies have at most so many literals.
type stage struct{ clauses, literals int }

// stages raises the number of clauses, as Metagol does. Where clauses call each other, long derived
// metarules multiply, so it raises their length too, and tries the smallest programs first.
func stages(task *horn.Task, metarules []metarule) (all []stage) {
	clauses, shortest, longest := cmp.Or(task.Bias.MaxClauses, defaultMaxClauses), 1, 1
	for _, rule := range metarules {
		longest = max(longest, len(rule.predicates))
	}
	if !isLinked(task) {
		clauses = min(clauses, len(task.Positives))
	}
	if !isLinked(task) || len(task.Bias.Metarules) > 0 {
		shortest = longest
	}
	for count := 1; count <= clauses; count++ {
		for literals := shortest; literals <= longest; literals++ {
			all = append(all, stage{count, literals})
		}
	}
	slices.SortStableFunc(all, func(a, b stage) int { return cmp.Compare(a.clauses*a.literals, b.clauses*b.literals) })
	return all
}

func declare(text *horn.Text, task *horn.Task) {
	var arities []int
	for _, body := range task.Bodies {
		text.Line("body_pred(%s).", body.Indicator())
		if body.Mode.Recall > 0 {
			text.Line("abl_recall(%s,%d).", body.Name, body.Mode.Recall)
		}
		if arity := len(body.Types); !slices.Contains(arities, arity) {
			arities = append(arities, arity)
			args := strings.Join(terms(horn.Variables(arity+1)), ",")
			text.Line(`%s(%s) :- \+ call(%s).`, negation, args, args)
		}
	}
	for i, f := range families(task) {
		for _, name := range f.members {
			text.Line("abl_member(%d,%s).", i, name)
		}
	}
	text.Line(":- dynamic metagol:metarule/6.")
}

// A metarule is in Metagol's notation, where an atom is a list that starts with its predicate.
type metarule struct {
	choices    []string // the variables that an instance gives values
	predicates []string // of the body
	head       string
	body       []string
}

func list(first string, rest ...string) string {
	return "[" + strings.Join(append([]string{first}, rest...), ",") + "]"
}

func terms(args []logic.Term) (texts []string) {
	for _, arg := range args {
		texts = append(texts, prolog.FormatTerm(arg))
	}
	return texts
}

func (m *metarule) choose(variable string) string {
	if !slices.Contains(m.choices, variable) {
		m.choices = append(m.choices, variable)
	}
	return variable
}

// require adds a goal that steers the search, and is no part of the clause.
func (m *metarule) require(format string, args ...any) {
	m.body = append(m.body, "@("+fmt.Sprintf(format, args...)+")")
}

func (m metarule) format(number int, task *horn.Task) string {
	choices := "[" + strings.Join(m.choices, ",") + "]"
	if len(m.predicates) > 1 && slices.ContainsFunc(task.Bodies, func(r horn.Relation) bool { return r.Mode.Recall > 0 }) {
		m.require("abl_within_recall([%s])", strings.Join(m.predicates, ","))
	}
	if !isLinked(task) {
		m.require("abl_consistent(m%d,%s)", number, choices)
	}
	return fmt.Sprintf("metarule(m%d,%s,%s,[%s]) :- abl_allows(%d).", number, choices, m.head, strings.Join(m.body, ","), len(m.predicates))
}

func (s *system) metarules(task *horn.Task) (metarules []metarule, err error) {
	for _, given := range task.Bias.Metarules {
		rule, err := fromGiven(task, given.Rule)
		if err != nil {
			return nil, err
		}
		metarules = append(metarules, rule)
	}
	if len(metarules) > 0 {
		return metarules, nil
	}
	outlines, _ := derive(task, s.Metarules)
	all := families(task)
	for _, o := range outlines {
		metarules = append(metarules, fromOutline(task, all, o))
	}
	return metarules, nil
}

func fromOutline(task *horn.Task, all []family, o outline) (m metarule) {
	variables := horn.Variables(len(o.types))
	m.head = list(m.choose("P"), terms(variables[:len(task.Head.Types)])...)
	for i, p := range o.places {
		predicate := "P"
		if all[p.family].Name != task.Head.Name {
			predicate = m.choose(fmt.Sprint("Q", i))
		}
		// An invented predicate is in no family, and is named only once Metagol gets to it.
		if predicate != "P" && task.Bias.Invented == 0 {
			m.require("abl_member(%d,%s)", p.family, predicate)
			for j, earlier := range o.places[:i] {
				if earlier.equal(p) {
					m.require("Q%d @< %s", j, predicate) // in one order only
				}
			}
		}
		m.predicates, m.body = append(m.predicates, predicate), append(m.body, list(predicate, terms(p.arguments(variables))...))
	}
	return m
}
