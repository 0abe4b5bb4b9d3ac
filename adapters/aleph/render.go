package aleph

import (
	_ "embed"
	"slices"
	"strings"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/process"
)

//go:embed driver.pl
var driver string

// proofDepth is enough for the recursion of ordinary background, where Aleph's default is 10.
const proofDepth = 200

type file struct{ horn.Text }

func (s *system) Render(task *horn.Task, command *process.Command) error {
	switch {
	case len(task.Bias.Metarules) > 0:
		return task.Bias.Metarules[0].Rule.Pos.Errorf("Aleph cannot keep to metarules; remove them, or use metagol")
	case task.Bias.Invented > 0:
		return task.Head.Mode.Pos.Errorf("Aleph cannot invent predicates; use popper or metagol")
	}
	var f file
	f.Line(":- aleph.")
	f.settings(task, s.Nodes)
	f.modes(task)
	f.limits(task)
	f.examples("pos", positives(task))
	f.examples("neg", task.Negatives)
	horn.Drive(command, task, driver, f.String())
	return nil
}

// positives works round two habits of Aleph's.
func positives(task *horn.Task) []string {
	if task.Noisy {
		// It stops at the first rule that covers every positive, whatever else that covers.
		return append(slices.Clip(task.Positives), "abl_never_covered")
	}
	// It prefers an example to a rule that covers only that example.
	return slices.Repeat(task.Positives, 2)
}

func (f *file) settings(task *horn.Task, nodes int) {
	set := func(name string, value any) { f.Line(":- aleph_set(%s,%v).", name, value) }
	newVariables := max(0, task.Bias.MaxVariables-len(task.Head.Types))
	set("clauselength", task.Bias.MaxBody+1)
	set("newvars", newVariables)
	set("i", min(layers(task, newVariables), task.Bias.MaxBody))
	set("nodes", nodes)
	if task.Recursion == nil {
		set("depth", proofDepth)
	}
	if task.Noisy {
		set("evalfn", "compression")      // positives less negatives and length
		set("noise", len(task.Positives)) // a rule that covers more negatives cannot pay
	}
	f.Line("abl_seconds(%.1f).", task.SoftTimeout())
}

// layers is how deep the bottom clause must be, whose size is exponential in it. A literal that
// links the deepest variable to another is met a layer earlier, with that other as its input.
func layers(task *horn.Task, newVariables int) int {
	needsNoOther := func(r horn.Relation) bool { return len(r.Types) < 2 || r.Repeats }
	if newVariables == 0 || task.Directed() || slices.ContainsFunc(task.Literals(), needsNoOther) {
		return newVariables + 1
	}
	return newVariables
}

func (f *file) modes(task *horn.Task) {
	directed := task.Directed()
	head := slices.Repeat([]bias.Direction{bias.In}, len(task.Head.Types))
	if directed {
		head = task.Head.Mode.Directions
	}
	f.Line(":- modeh(1,%s).", mode(task.Head, head))
	for _, body := range task.Literals() {
		f.Line(":- determination(%s,%s).", task.Head.Indicator(), body.Indicator())
		for _, directions := range ways(body, directed) {
			f.Line(":- modeb(*,%s).", mode(body, directions))
		}
	}
}

// ways lets any one argument be the input, where the bias does not say. An output may still be a
// variable that the clause has already.
func ways(relation horn.Relation, directed bool) (all [][]bias.Direction) {
	if arity := len(relation.Types); arity == 0 || directed && len(relation.Mode.Directions) == arity {
		return [][]bias.Direction{relation.Mode.Directions}
	}
	for input := range relation.Types {
		directions := slices.Repeat([]bias.Direction{bias.Out}, len(relation.Types))
		directions[input] = bias.In
		all = append(all, directions)
	}
	return all
}

func mode(relation horn.Relation, directions []bias.Direction) string {
	if len(directions) == 0 {
		return relation.Name
	}
	args := make([]string, len(directions))
	for i, direction := range directions {
		args[i] = map[bias.Direction]string{bias.In: "+", bias.Out: "-"}[direction] + relation.Types[i]
	}
	return relation.Name + "(" + strings.Join(args, ",") + ")"
}

// limits tells the driver what modes cannot say. Aleph's recall counts answers, not literals.
func (f *file) limits(task *horn.Task) {
	for _, body := range task.Literals() {
		if body.Mode.Recall > 0 {
			f.Line("abl_recall(%s,%d).", body.Name, body.Mode.Recall)
		}
		if body.Mode.AntiReflexive {
			f.Line("abl_distinct(%s).", body.Name)
		}
	}
	if task.Bias.OpenHeads {
		f.Line("abl_open_heads.")
	}
	f.Each("abl_single(%s).", task.Single)
	for _, relation := range append(slices.Clip(task.Bodies), task.Head) {
		f.Line("abl_types(%s,[%s]).", relation.Name, strings.Join(relation.Types, ","))
	}
	f.Line("prune(Clause) :- abl_excluded(Clause).")
	f.Line("aleph_false :- hypothesis(Head,Body,_), abl_unfinished(Head,Body).")
}

func (f *file) examples(side string, atoms []string) {
	f.Line(":- begin_in_%s.", side)
	f.Each("%s.", atoms)
	f.Line(":- end_in_%s.", side)
}
