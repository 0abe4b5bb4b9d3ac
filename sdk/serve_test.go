package sdk_test

import (
	"context"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
)

// doubt marks the items of which the network is least sure.
type doubt struct {
	log     hclog.Logger
	options struct {
		Below float32 `option:"below" help:"marks an item whose best class is less probable than this"`
	}
}

func (d *doubt) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name: "doubt", Version: "1.0", Service: sdk.Novelty,
		Summary: "marks the items of which the network is least sure",
		Options: sdk.OptionsOf(d.options),
	}, nil
}

func (d *doubt) Configure(_ context.Context, config *sdk.Config) error {
	return config.Decode(&d.options)
}

func (d *doubt) Detect(_ context.Context, req *sdk.DetectRequest) (*sdk.DetectResponse, error) {
	resp, pool := &sdk.DetectResponse{}, req.Pool.Probabilities
	for i := range pool.Rows() {
		best := slices.Max(pool.Row(i))
		resp.Scores = append(resp.Scores, 1-best)
		if best < d.options.Below {
			resp.Marked = append(resp.Marked, int32(i))
		}
	}
	if len(resp.Marked) > 0 {
		resp.Share = float64(len(resp.Marked)) / float64(pool.Rows())
		resp.Groupings = [][]int32{make([]int32, len(resp.Marked))} // all in one group
	}
	d.log.Debug("marked items", "count", len(resp.Marked))
	return resp, nil
}

// This is the whole main function of a plugin. Build it as abl-plugin-doubt.
func ExampleServe() {
	sdk.Serve(func(log hclog.Logger) sdk.Backend {
		d := &doubt{log: log}
		d.options.Below = 0.6
		return d
	})
}
