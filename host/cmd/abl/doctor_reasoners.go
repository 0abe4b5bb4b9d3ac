package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
)

// reasonerProbes are the bundled reasoners.
var reasonerProbes = []string{"compiled", "clingo", "prolog"}

func (a *app) diagnoseReasoner(ctx context.Context, name string) diagnosis {
	switch err := a.probeReasoner(ctx, name); {
	case err == nil:
		return diagnosis{Status: healthy}
	case strings.Contains(err.Error(), " is "+absent): // only an error's text crosses from a plugin
		return diagnosis{Status: absent, Problem: err.Error()}
	default:
		return diagnosis{Status: broken, Problem: err.Error()}
	}
}

// probeReasoner asks which of two labels explains a target.
func (a *app) probeReasoner(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	plugin, err := a.host.Plugins.Start(ctx, supervisor.Spec{Name: name, Service: sdk.Abduction})
	if err != nil {
		return err
	}
	defer plugin.Stop()
	targets := []sdk.Predicate{{Name: "bright"}}
	response, err := plugin.Backend.(sdk.Abducer).Abduce(ctx, &sdk.AbduceRequest{
		Knowledge: &sdk.Knowledge{
			Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "probe.lp", Text: "bright :- lit(a)."}}, Concepts: []sdk.Concept{{Name: "lit"}}, Targets: targets,
		},
		Examples: []sdk.Example{{
			Shape:    &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}}},
			Observed: &sdk.Observation{Predicates: targets, True: []string{"bright"}},
		}},
		Posteriors: true,
	})
	if err == nil && !slices.Equal(response.Results[0].Posteriors, []float32{0, 1}) {
		err = fmt.Errorf("it gave the posteriors %v, where [0 1] are right", response.Results[0].Posteriors)
	}
	return err
}
