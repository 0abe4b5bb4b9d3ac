package check

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// A checker gathers the findings about one task.
type checker struct {
	task      *task.Task
	problem   *task.Problem
	knowledge *sdk.Knowledge
	allowed   *bias.Bias // once the program is read
	errors    task.Log
	warnings  task.Log
}

// Task checks a task. The inducer may be nil for a task without a bias. What is wrong with the
// task is in the report; an error means that the check could not run.
func Task(ctx context.Context, t *task.Task, abducer sdk.Abducer, inducer sdk.Inducer) (*Report, error) {
	c := &checker{task: t, problem: t.Problem, knowledge: &t.Problem.Knowledge}
	counts := c.count()
	c.checkRows()
	c.checkTruth()
	c.repeatDefinitionNotes()
	if c.knowledge.Opaque() {
		c.checkOpaque()
	} else if p := c.readProgram(); p != nil {
		c.allowed = p.bias
		c.checkPredicates(p)
		c.checkNames(p)
		c.checkSemicolons()
		c.checkSlotsAreRead(p)
		c.checkNewClasses(p)
		c.checkExclusive(p)
	}
	if err := c.checkItems(); err != nil {
		return nil, err
	}
	if err := c.askBackends(ctx, abducer, inducer, counts); err != nil {
		return nil, err
	}
	shortcuts, err := c.findShortcuts(ctx, abducer, counts)
	if err != nil {
		return nil, err
	}
	return &Report{Errors: c.errors.Findings(), Warnings: c.warnings.Findings(), Definition: t.Spec.Definition, Shortcuts: shortcuts, Counts: counts}, nil
}

func (c *checker) repeatDefinitionNotes() {
	if definition := c.task.Spec.Definition; definition != nil {
		for _, note := range definition.Notes {
			c.warnings.Addf(c.task.Spec.Position(task.DefineKey), "in learning the definition: %s", note)
		}
	}
}

func (c *checker) sound() bool { return len(c.errors.Findings()) == 0 }

// refuse records a mistake, and returns any other error.
func (c *checker) refuse(err error, otherwise string) error {
	if !mistake.Is(err) {
		return err
	}
	c.fail(err, otherwise)
	return nil
}

// fail records the mistakes in an error. Those without a position get the other one.
func (c *checker) fail(err error, otherwise string) {
	for _, finding := range task.FindingsOf(err) {
		c.errors.Addf(cmp.Or(finding.Position, otherwise), "%s", finding.Message)
	}
}

// askBackends leaves to the backends what only they can tell: whether they accept the rules and the bias,
// and which rows the rules explain.
func (c *checker) askBackends(ctx context.Context, abducer sdk.Abducer, inducer sdk.Inducer, counts *Counts) error {
	if _, err := abducer.Abduce(ctx, &sdk.AbduceRequest{Knowledge: c.knowledge}); err != nil {
		return c.refuse(err, c.task.Spec.Position("knowledge"))
	}
	if c.problem.Bias != nil && !c.knowledge.Opaque() {
		response, err := inducer.Induce(ctx, c.biasRequest())
		if err == nil && response.Outcome == sdk.Crashed {
			return response.Err()
		}
		if err == nil && response.Outcome == sdk.NotInstalled {
			c.fail(mistake.Errorf("%s", response.Failure), c.task.Spec.Position("induction", "plugin"))
		}
		if err := c.refuse(err, c.task.Spec.Position("bias")); err != nil {
			return err
		}
	}
	if reference := c.task.Key.Reference; reference != nil && !c.knowledge.Opaque() {
		truth := *c.knowledge
		truth.Sources = []sdk.Source{*reference}
		_, err := abducer.Abduce(ctx, &sdk.AbduceRequest{Knowledge: &truth})
		if err := c.refuse(err, c.task.Spec.Position("reference")); err != nil {
			return err
		}
	}
	if !c.sound() {
		return nil
	}
	return c.refuse(c.countUnexplained(ctx, abducer, counts), c.task.Spec.Position("knowledge"))
}

// biasRequest asks about the bias as learning will use it, with a found class wherever there may be one.
func (c *checker) biasRequest() *sdk.InduceRequest {
	const anyNoise = 0.01 // there is no evidence for it to bear on
	knowledge := *c.knowledge
	knowledge.Concepts = slices.Clone(knowledge.Concepts)
	found := 0
	for i, possible := range c.problem.New {
		if concept := &knowledge.Concepts[i]; possible.Possible() {
			symbol := ""
			for symbol == "" || c.isListed(symbol) {
				found++
				symbol = "new" + strconv.Itoa(found)
			}
			concept.Classes, concept.Found = append(slices.Clip(concept.Classes), symbol), 1
		}
	}
	rules := c.problem.Rules
	return &sdk.InduceRequest{
		Knowledge: &knowledge, Bias: *c.problem.Bias, Noise: anyNoise, Exclusive: c.problem.Exclusive,
		Pinned: rules.Pinned, Forbidden: rules.Forbidden, Timeout: rules.Timeout,
	}
}

func (c *checker) isListed(class string) bool {
	return slices.ContainsFunc(c.knowledge.Concepts, func(concept sdk.Concept) bool { return slices.Contains(concept.Classes, class) })
}
