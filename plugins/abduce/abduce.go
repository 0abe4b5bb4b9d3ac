// Package abduce is the bundled Abduction backend. It compiles the knowledge to decision
// diagrams once, and then answers each example by counting, exactly. Past its budgets it
// approximates, and says so.
package abduce

import (
	"context"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/mistake"
)

type options struct {
	Nodes int `option:"nodes" help:"the most nodes that compiling one observation may make; a million take about 100 MB"`
	Beam  int `option:"beam" help:"how many partial labellings the approximation keeps, where a diagram is too large"`
	Cache int `option:"cache-mb" help:"megabytes of compiled knowledge to keep between calls"`
}

var defaults = options{Nodes: diagram.DefaultBudget, Beam: 16, Cache: 512}

const widestBeam = 100_000

type backend struct {
	log      hclog.Logger
	options  options
	threads  int
	cache    *cache
	limits   sync.Map // by the digest of the knowledge's meaning
	meanings sync.Map // that digest, by the one of the knowledge as written
}

// New returns the backend named "compiled".
func New(log hclog.Logger) sdk.Prover {
	return &backend{log: log, options: defaults, threads: runtime.GOMAXPROCS(0), cache: newCache(defaults.Cache)}
}

func (b *backend) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:         "compiled",
		Version:      sdk.Version,
		Service:      sdk.Abduction,
		Summary:      "Exact abduction by counting on decision diagrams, for stratified programs",
		Options:      sdk.OptionsOf(defaults),
		Capabilities: []sdk.Capability{sdk.Posteriors, sdk.Proves},
	}, nil
}

func (b *backend) Configure(_ context.Context, config *sdk.Config) error {
	chosen := defaults
	if err := config.Decode(&chosen); err != nil {
		return err
	}
	if chosen.Nodes < 1 || chosen.Nodes > diagram.MaxBudget {
		return mistake.Errorf("nodes must be from 1 to %d, not %d", diagram.MaxBudget, chosen.Nodes)
	}
	if chosen.Beam < 1 || chosen.Beam > widestBeam {
		return mistake.Errorf("beam must be from 1 to %d, not %d", widestBeam, chosen.Beam)
	}
	if chosen.Cache < 1 {
		return mistake.Errorf("cache-mb must be at least 1, not %d", chosen.Cache)
	}
	b.options, b.threads, b.cache = chosen, max(1, config.Threads), newCache(chosen.Cache)
	b.limits.Clear()
	return nil
}

// program returns the knowledge with its static part grounded.
func (b *backend) program(ctx context.Context, knowledge *sdk.Knowledge, id digest) (*ground.Program, error) {
	return cached(b.cache, key{knowledge: id}, func() (*ground.Program, error) {
		program, err := ground.New(ctx, knowledge, ground.Options{})
		if err == nil {
			b.log.Debug("grounded the static part", "kilobytes", program.Words()/256)
		}
		return program, err
	})
}
