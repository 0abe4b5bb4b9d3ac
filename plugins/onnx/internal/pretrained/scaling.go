package pretrained

import (
	"context"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

const (
	mostTried = 48 // items on which scalings are compared
	decisive  = 5  // nats by which one must beat the best so far
)

// likeliestFirst ends with none, since large inputs make a model surer whether or not they are right.
var likeliestFirst = []string{"unit", "signed", "imagenet", "none"}

// tryScalings lets the first labels overrule a guess at preprocess, which a model's file does not state.
func (c *classifier) tryScalings(ctx context.Context, lesson *sdk.TrainRequest) error {
	created, o := c.untried, &c.env.Options
	c.untried = nil
	if created == nil || created.Items.Type != items.Uint8 || o.Preprocess != auto || len(o.Mean)+len(o.Std) > 0 {
		return nil
	}
	lesson = thinned(lesson)
	least, _, err := c.loss(ctx, lesson)
	if err != nil {
		return err
	}
	for _, name := range likeliestFirst {
		if least < decisive {
			break
		}
		if loss, works := c.lossWith(ctx, name, created, lesson); works && loss < least-decisive {
			least, o.Preprocess = loss, name
		}
	}
	if o.Preprocess == auto {
		return ctx.Err()
	}
	c.env.Log.Warn("the classifier fits the labels best with preprocess: " + o.Preprocess + ", so that is used; set it to be sure")
	c.drop()
	return c.Create(ctx, created)
}

func (c *classifier) lossWith(ctx context.Context, scaling string, created *sdk.CreateRequest, lesson *sdk.TrainRequest) (loss float64, works bool) {
	env := *c.env
	env.Log, env.Options.Preprocess = hclog.NewNullLogger(), scaling
	rival := &classifier{holder: holder{env: &env}}
	defer rival.drop()
	err := rival.Create(ctx, created)
	if err == nil {
		loss, _, err = rival.loss(ctx, lesson)
	}
	return loss, err == nil
}

// thinned keeps a few rows from all over a lesson.
func thinned(lesson *sdk.TrainRequest) *sdk.TrainRequest {
	count := min(len(lesson.Rows), mostTried)
	few := &sdk.TrainRequest{Items: lesson.Items, Targets: sdk.NewMatrix(count, lesson.Targets.Columns)}
	for i := range count {
		from := i * len(lesson.Rows) / count
		few.Rows = append(few.Rows, lesson.Rows[from])
		copy(few.Targets.Row(i), lesson.Targets.Row(from))
	}
	return few
}
