package novelty

import (
	"context"
	"fmt"
	"math"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
)

// contrast is learning from positive and unlabelled data (Elkan and Noto, 2008). A network that
// is taught to call every unlabelled item "unlabelled" can be sure of that only for the items
// that resemble no labelled one.
type contrast struct{ marker }

type contrastOptions struct {
	Share float64 `option:"share" help:"the part of the unlabelled items that is new; 0 estimates it"`
}

// NewContrast returns the detector that asks a network which items look unlabelled.
func NewContrast(log hclog.Logger) sdk.Detector { return &contrast{marker{log: log}} }

func (*contrast) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:         "contrast",
		Version:      sdk.Version,
		Service:      sdk.Novelty,
		Summary:      "marks the items that a network can tell from every labelled one",
		Options:      sdk.OptionsOf(contrastOptions{}),
		Capabilities: []sdk.Capability{sdk.Contrasts},
	}, nil
}

func (c *contrast) Configure(_ context.Context, config *sdk.Config) error {
	var options contrastOptions
	if err := config.Decode(&options); err != nil {
		return err
	}
	return c.configure(options.Share, config.Threads)
}

func (c *contrast) Detect(ctx context.Context, req *sdk.DetectRequest) (*sdk.DetectResponse, error) {
	if got := req.Pool.Probabilities.Columns; got != req.Classes+1 {
		return nil, fmt.Errorf("need probabilities for %d known classes and one extra, got %d", req.Classes, got)
	}
	return c.propose(ctx, req, unlabelledOdds(req.Pool), unlabelledOdds(req.Holdout))
}

// unlabelledOdds gives log odds, because the probabilities of the surest items all round to 1.
func unlabelledOdds(sample sdk.Sample) []float32 {
	const tiny = 1e-30
	odds := make([]float32, sample.Probabilities.Rows())
	for i := range odds {
		row := sample.Probabilities.Row(i)
		known := tiny
		for _, p := range row[:len(row)-1] {
			known += float64(p)
		}
		odds[i] = float32(math.Log((float64(row[len(row)-1]) + tiny) / known))
	}
	return odds
}
