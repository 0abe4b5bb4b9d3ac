package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
)

// What the doctor can find.
const (
	healthy = "ok"
	absent  = "not installed"
	broken  = "broken"
)

// A diagnosis is how one learner or reasoner, or the ONNX backend, did on its probe.
type diagnosis struct {
	Name    string  `json:"name"`
	Status  string  `json:"status"`
	Solver  string  `json:"solver,omitempty"`
	Device  string  `json:"device,omitempty"`
	Seconds float64 `json:"seconds"`
	Problem string  `json:"problem,omitempty"` // with what to do about it
}

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor [LEARNER | REASONER | onnx | cuda]...",
		Short: "Try each rule learner and reasoner, ONNX Runtime and the GPU, and say how to get what is missing",
		Long: "Try each rule learner and reasoner, ONNX Runtime and the GPU, and say how to get what is missing.\n" +
			"The status is 1 if one is broken, or if one that you name is missing.",
		RunE: func(command *cobra.Command, named []string) error {
			ctx, names := command.Context(), named
			if len(names) == 0 {
				names = a.probes(ctx)
			}
			for _, name := range names {
				if _, err := a.host.Plugins.Find(name); err != nil && !slices.Contains(runtimeProbes, name) {
					return err
				}
			}
			diagnoses := a.diagnoseAll(ctx, names)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := printDiagnoses(diagnoses, asJSON); err != nil {
				return err
			}
			failing := func(d diagnosis) bool { return d.Status == broken || d.Status == absent && len(named) > 0 }
			if i := slices.IndexFunc(diagnoses, failing); i >= 0 {
				return fmt.Errorf("%s is %s", diagnoses[i].Name, diagnoses[i].Status)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return command
}

func (a *app) diagnoseAll(ctx context.Context, names []string) []diagnosis {
	diagnoses := make([]diagnosis, len(names))
	var probes sync.WaitGroup
	for i, name := range names {
		probes.Go(func() { diagnoses[i] = a.diagnose(ctx, name) })
	}
	probes.Wait()
	return diagnoses
}

func (a *app) diagnose(ctx context.Context, name string) diagnosis {
	began, examine := time.Now(), a.diagnoseLearner
	if slices.Contains(runtimeProbes, name) {
		examine = a.diagnoseRuntime
	} else if slices.Contains(reasonerProbes, name) {
		examine = a.diagnoseReasoner
	}
	d := examine(ctx, name)
	d.Name, d.Seconds = name, time.Since(began).Round(time.Millisecond).Seconds()
	return d
}

func (a *app) diagnoseLearner(ctx context.Context, name string) diagnosis {
	response, err := a.probe(ctx, name)
	d := diagnosis{Status: healthy}
	if err == nil {
		d.Solver, err = response.Solver, ilp.CheckProbe(response)
	}
	switch {
	case response != nil && response.Outcome == sdk.NotInstalled:
		d.Status, d.Problem = absent, response.Failure
	case err != nil:
		d.Status, d.Problem = broken, err.Error()
	}
	return d
}

func (a *app) probe(ctx context.Context, name string) (*sdk.InduceResponse, error) {
	request := ilp.Probe()
	ctx, cancel := context.WithTimeout(ctx, 2*request.Timeout) // for a plugin that ignores its time limit
	defer cancel()
	plugin, err := a.host.Plugins.Start(ctx, supervisor.Spec{Name: name, Service: sdk.Induction, Config: sdk.Config{Effort: sdk.Default, Threads: 1}})
	if err != nil {
		return nil, err
	}
	defer plugin.Stop()
	return plugin.Backend.(sdk.Inducer).Induce(ctx, request)
}

func printDiagnoses(diagnoses []diagnosis, asJSON bool) error {
	if asJSON {
		return printJSON(diagnoses)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, d := range diagnoses {
		detail := strings.ReplaceAll(d.Problem, "\n", "\n\t\t")
		if d.Device != "" {
			detail = fmt.Sprintf("%s computes on %s", d.Solver, d.Device)
		} else if d.Status == healthy {
			detail = strings.TrimSpace(fmt.Sprintf("%s solved the task in %.1f s", d.Solver, d.Seconds))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", d.Name, d.Status, detail)
	}
	return table.Flush()
}
