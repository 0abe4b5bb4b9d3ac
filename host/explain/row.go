package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/run"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Row is the account of one example.
type Row struct {
	Origin  string  `json:"origin"` // as file:line
	Number  int     `json:"row"`
	ID      string  `json:"id,omitempty"`
	Context string  `json:"context,omitempty"`
	Labels  []Label `json:"labels"` // the most probable ones that meet the constraints
	// Violated says that no labelling meets the constraints.
	Violated bool `json:"violated,omitempty"`
	// Approximate says that the labels, or Violated, come from a search that could not try every labelling.
	Approximate bool     `json:"approximate,omitempty"`
	Targets     []string `json:"targets"` // that follow from the labels
	// Proofs has one for each target, with positions in knowledge.lp, if the reasoner gives proofs.
	Proofs []sdk.Proof `json:"proofs"`
	Review *Review     `json:"review,omitempty"` // if the row has a target of its own
}

// Caveat says why the labels may not be the most probable that meet the constraints, or is empty.
func (r Row) Caveat() string {
	switch {
	case r.Violated && r.Approximate:
		return "An approximate search found no labelling that meets the constraints, so these are simply the most probable labels."
	case r.Violated:
		return "No labelling meets the constraints, so these are simply the most probable labels."
	case r.Approximate:
		return "An approximate search mended these labels, so a more probable labelling may meet the constraints too."
	}
	return ""
}

// A Label is what perception makes of one item, for one concept.
type Label struct {
	Slot string `json:"slot"`
	Item string `json:"item"` // where it came from
	Belief
	Rival *Belief `json:"rival,omitempty"` // the most probable other class
	// Unidentified says that the run's supervision left the concept's meaning open.
	Unidentified bool `json:"unidentified,omitempty"`
}

// A Belief is a label as a literal, and the probability that perception gives it.
type Belief struct {
	Literal     string  `json:"literal"`
	Probability float32 `json:"probability"`
}

// chunk is how many rows are explained at a time, to bound memory.
const chunk = 4096

func (t *table) explain(ctx context.Context, finished *run.Finished, picked []int) ([]Row, error) {
	learned, err := finished.Model(ctx, t.kinds)
	if err != nil {
		return nil, err
	}
	e, rows := explainer{learned, finished.State.Noise, finished.Shortcuts}, []Row{}
	for indices := range slices.Chunk(picked, chunk) {
		examples := make([]task.Example, len(indices))
		for n, i := range indices {
			examples[n] = t.examples[i]
		}
		chances, err := model.EstimateChances(ctx, learned.Abduction, t.given, t.examples, examples)
		if err != nil {
			return nil, err
		}
		some, err := e.rows(ctx, examples, chances)
		if err != nil {
			return nil, err
		}
		for n, row := range some {
			row.Number = indices[n] + 1
			t.reconsider(row)
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (t *table) reconsider(row Row) {
	if row.Review != nil && row.Review.Verdict == Revised && t.resisted[line(row.Origin)] {
		row.Review.Verdict = Resisted
	}
}

type explainer struct {
	*model.Model
	noise     float64 // the share of targets that are taken to be wrong
	shortcuts *shortcut.Finding
}

func (e explainer) rows(ctx context.Context, examples []task.Example, chances *model.Chances) ([]Row, error) {
	perceived, err := e.Perceive(ctx, examples)
	if err != nil {
		return nil, err
	}
	answers, err := e.Conclude(ctx, perceived)
	if err != nil {
		return nil, err
	}
	abduced, err := e.Abduction.Abduce(ctx, &sdk.AbduceRequest{Knowledge: e.Knowledge, Examples: perceived, Best: mostExplanations})
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(examples))
	for i, example := range examples {
		answer, choices := answers[i], e.choices(example, perceived[i].Beliefs)
		rows[i] = Row{
			Origin: example.Origin, ID: example.ID, Context: example.Shape.Context,
			Violated: answer.Violated, Approximate: answer.Approximate, Targets: listed(answer.Targets),
		}
		for n, c := range choices {
			label := c.label(answer.Labels[n])
			label.Unidentified = e.shortcuts.Affects(c.concept.Name)
			rows[i].Labels = append(rows[i].Labels, label)
		}
		if rows[i].Proofs, err = e.prove(ctx, example.Shape, answer); err != nil {
			return nil, err
		}
		if example.Observed != nil {
			evidence := &sdk.Evidence{Example: perceived[i], LogChance: chances.Log(example)}
			rows[i].Review = e.review(evidence, choices, answer, abduced.Results[i])
		}
	}
	return rows, nil
}

func (e explainer) prove(ctx context.Context, shape *sdk.Shape, answer model.Answer) ([]sdk.Proof, error) {
	prover, able := e.Abduction.(sdk.Prover)
	if !able || len(answer.Targets) == 0 {
		return []sdk.Proof{}, nil
	}
	response, err := prover.Prove(ctx, &sdk.ProveRequest{Knowledge: e.Knowledge, Case: sdk.Case{Shape: shape, Labels: answer.Labels}})
	if err != nil {
		return nil, err
	}
	return response.Proofs, nil
}

// A choice is one label of an example, before its class is settled.
type choice struct {
	slot, item   string
	concept      sdk.Concept
	distribution []float32
}

func (e explainer) choices(example task.Example, beliefs []float32) []choice {
	var choices []choice
	for i, slot := range example.Shape.Slots {
		item := example.Items[i]
		for _, index := range slot.Concepts {
			concept := e.Knowledge.Concepts[index]
			choices = append(choices, choice{slot.Name, e.Kinds[item.Kind].Origins[item.Row].String(), concept, beliefs[:concept.Width()]})
			beliefs = beliefs[concept.Width():]
		}
	}
	return choices
}

func (c choice) belief(class int32) Belief {
	literal := fmt.Sprintf("%s(%s)", c.concept.Name, c.slot)
	switch {
	case len(c.concept.Classes) > 0:
		literal = fmt.Sprintf("%s(%s,%s)", c.concept.Name, c.slot, c.concept.Classes[class])
	case class == 0:
		literal = "not " + literal
	}
	return Belief{literal, c.distribution[class]}
}

func (c choice) label(class int32) Label {
	label := Label{Slot: c.slot, Item: c.item, Belief: c.belief(class)}
	var others []Belief
	for other := range int32(len(c.distribution)) {
		if other != class {
			others = append(others, c.belief(other))
		}
	}
	if len(others) > 0 {
		label.Rival = new(slices.MaxFunc(others, func(a, b Belief) int { return cmp.Compare(a.Probability, b.Probability) }))
	}
	return label
}
