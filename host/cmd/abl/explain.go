package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"example.com/abl/host/explain"
	"example.com/abl/host/run"
	"example.com/abl/sdk/mistake"
)

// mostExplained is how many unexplained examples an overview shows, unless all are asked for.
const mostExplained = 10

// A question is the command line of abl explain.
type question struct {
	explain.Query
	rules               []string
	unexplained, asJSON bool
}

func (a *app) explainCommand() *cobra.Command {
	var q question
	command := &cobra.Command{
		Use:   "explain RUN",
		Short: "Say why a run answers as it does, and what it cannot explain",
		Example: `  abl explain RUN                    the learned rules, conflicts and unexplained examples
  abl explain RUN --unexplained      every training example that nothing explains
  abl explain RUN --row 12           a training example: its proof, and any revised label
  abl explain RUN --rule 'RULE'      why that rule was not learned
  abl explain RUN --items images --table new.csv --row 1`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), validateQuestion),
		RunE: func(command *cobra.Command, args []string) error {
			return a.explain(command.Context(), args[0], &q)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&q.Items, "items", nil, "a file of bags, or the items that --table names; with several kinds of item, KIND=`PATH` for each")
	flags.StringVar(&q.Table, "table", "", "a `file` of examples, with or without targets (default the run's training examples)")
	flags.IntVar(&q.Row, "row", 0, "explain example `N`, counting from 1")
	flags.IntVar(&q.Line, "line", 0, "explain the example on line `N` of the table's file")
	flags.BoolVar(&q.unexplained, "unexplained", false, "list every training example that nothing explains")
	flags.StringArrayVar(&q.rules, "rule", nil, "say why this `rule` was not learned; repeat it for a program of several")
	flags.BoolVar(&q.asJSON, "json", false, "print JSON")
	a.hostFlags(command)
	command.MarkFlagsMutuallyExclusive("row", "line", "unexplained", "rule")
	command.MarkFlagsMutuallyExclusive("items", "unexplained", "rule")
	return command
}

func validateQuestion(command *cobra.Command, _ []string) error {
	for _, name := range []string{"row", "line"} {
		if n, _ := command.Flags().GetInt(name); n < 1 && command.Flags().Changed(name) {
			return mistake.Errorf("--%s counts from 1", name)
		}
	}
	if command.Flags().Changed("table") && !command.Flags().Changed("items") {
		return mistake.Errorf("--table needs --items")
	}
	return command.ValidateFlagGroups()
}

func (a *app) explain(ctx context.Context, path string, q *question) error {
	finished, err := a.host.Open(path)
	if err != nil {
		return err
	}
	defer finished.Close()
	var p page
	answer, err := q.answer(ctx, finished, &p)
	switch {
	case err != nil:
		return err
	case q.asJSON:
		return printJSON(answer)
	}
	p.caution(finished.Shortcuts)
	_, err = fmt.Print(p.String())
	return err
}

// answer returns what --json prints, and writes the same on a page.
func (q *question) answer(ctx context.Context, finished *run.Finished, p *page) (any, error) {
	if len(q.rules) > 0 {
		trial, err := explain.Try(ctx, finished, q.rules)
		if err == nil {
			p.trial(trial)
		}
		return trial, err
	}
	if q.Items != nil || q.Row != 0 || q.Line != 0 {
		report, err := explain.Rows(ctx, finished, &q.Query)
		if err == nil {
			p.accounts(report.Rows)
		}
		return report, err
	}
	most := mostExplained
	if q.unexplained {
		most = math.MaxInt
	}
	overview, err := explain.Overall(ctx, finished, most)
	if err != nil {
		return nil, err
	}
	if !q.unexplained {
		p.refinement(overview)
	}
	p.unexplained(overview, most)
	return overview, nil
}
