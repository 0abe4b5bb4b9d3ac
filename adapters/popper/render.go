package popper

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk/process"
)

const defaultMaxClauses = 2 // of a recursive program, as in Popper

// countedLimit replaces the millisecond that Popper gives a recursive program for each example,
// by which a busy machine loses solutions.
const countedLimit = `call_with_time_limit(_, Goal) :- call_with_inference_limit(Goal, 10000, Result), Result \== inference_limit_exceeded.
`

// notForClingo keeps Popper 4 from ordering literals by the counts of their facts, which crashes on
// a learned predicate.
const notForClingo = ":- atom('clingo cannot read this').\n"

func (*system) Render(task *horn.Task, command *process.Command) error {
	if err := refuse(task); err != nil {
		return err
	}
	command.Files = Files(task)
	if command.Version == "4" && isLinked(task) {
		command.Files["bk.pl"] = notForClingo + task.Background
	}
	if command.Version == "4" && task.Directed() {
		command.Files["bias.pl"] += directNegatives(task)
	}
	command.Args = append(command.Args, ".", "--timeout", strconv.Itoa(max(1, int(task.SoftTimeout()))))
	if task.Noisy {
		command.Args = append(command.Args, "--noisy")
	}
	return nil
}

// Files writes a task as Popper reads it.
func Files(task *horn.Task) map[string]string {
	return map[string]string{"bk.pl": task.Background, "exs.pl": renderExamples(task), "bias.pl": renderBias(task)}
}

func renderExamples(task *horn.Task) string {
	var text horn.Text
	if task.Recursion != nil {
		text.WriteString(countedLimit)
	}
	text.Each("pos(%s).", task.Positives)
	text.Each("neg(%s).", task.Negatives)
	return text.String()
}

// directNegatives declares the predicate in which Popper 4 keeps the negatives, and bars it from
// rules. With directions, Popper 4 crashes for want of that predicate's.
func directNegatives(task *horn.Task) string {
	arity := len(task.Head.Types)
	return fmt.Sprintf("body_pred(neg_fact,%d).\ntype(neg_fact,%s).\ndirection(neg_fact,%s).\n:- body_literal(_,neg_fact,_,_).\n",
		arity, tuple(task.Head.Types), tuple(slices.Repeat([]string{"out"}, arity)))
}

func refuse(task *horn.Task) error {
	if len(task.Bias.Metarules) > 0 {
		return task.Bias.Metarules[0].Rule.Pos.Errorf("Popper cannot keep to metarules; remove them, or use metagol")
	}
	for _, relation := range append(slices.Clip(task.Bodies), task.Head) {
		if len(relation.Types) == 0 {
			return relation.Mode.Pos.Errorf("Popper cannot use %s, which has no arguments", relation.Predicate())
		}
	}
	if len(task.Head.Types) > task.Bias.MaxVariables {
		return task.Head.Mode.Pos.Errorf("Popper needs a variable for each argument of %s, but the bias allows %d", task.Head.Predicate(), task.Bias.MaxVariables)
	}
	return nil
}

// isLinked reports whether a clause may call another.
func isLinked(task *horn.Task) bool { return task.Recursion != nil || task.Bias.Invented > 0 }

// renderBias gives types and directions to all predicates or none, as Popper stops silently otherwise.
func renderBias(task *horn.Task) string {
	var text horn.Text
	text.Line("max_vars(%d).\nmax_body(%d).", task.Bias.MaxVariables, task.Bias.MaxBody)
	if isLinked(task) {
		text.Line("max_clauses(%d).", cmp.Or(task.Bias.MaxClauses, defaultMaxClauses))
	}
	if task.Recursion != nil {
		text.Line("enable_recursion.")
	}
	if task.Bias.Invented > 0 {
		text.Line("enable_pi.")
	}
	if task.Bias.OpenHeads {
		text.Line("non_datalog.")
	}
	declare := func(role string, relation horn.Relation) {
		text.Line("%s(%s,%d).", role, relation.Name, len(relation.Types))
		text.Line("type(%s,%s).", relation.Name, tuple(relation.Types))
		if task.Directed() {
			text.Line("direction(%s,%s).", relation.Name, tuple(relation.Mode.Directions))
		}
	}
	declare("head_pred", task.Head)
	for _, body := range task.Bodies {
		declare("body_pred", body)
	}
	for _, body := range task.Literals() {
		if recall := body.Mode.Recall; recall > 0 && recall < task.Bias.MaxBody {
			text.Line(":- clause(C), #count{Vars : body_literal(C,%s,_,Vars)} > %d.", body.Name, recall)
		}
	}
	text.Each(":- clause(C), #count{V : var_type(C,V,%s)} != 1.", task.Single)
	return text.String()
}

func tuple[Word ~string](words []Word) string {
	text := "("
	for _, word := range words {
		text += string(word) + ","
	}
	return text + ")"
}
