package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/report"
	"example.com/abl/sdk/mistake"
)

// A reportOrder is the command line of abl report.
type reportOrder struct {
	out           string
	noItems, runs bool
}

func (a *app) reportCommand() *cobra.Command {
	var order reportOrder
	command := &cobra.Command{
		Use:   "report RUN|DIR",
		Short: "Show a run or a comparison on one HTML page, which needs no network",
		Example: `  abl report RUN                 RUN/report.html, with pictures of some training items
  abl report RUN --no-items      the same without any of your items
  abl report DIR --runs          a comparison's page, and the full page of each of its runs`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file := cmp.Or(order.out, filepath.Join(args[0], report.File))
			if err := a.writeReport(command.Context(), args[0], file, order); err != nil {
				return err
			}
			_, err := fmt.Println(file)
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&order.out, "out", "", "the `file` to write (default "+report.File+" in the folder)")
	flags.BoolVar(&order.noItems, "no-items", false, "show none of the task's items, and read only the run folder")
	flags.BoolVar(&order.runs, "runs", false, "for a comparison, write each run's page again too, with its items")
	a.hostFlags(command)
	return command
}

func (a *app) writeReport(ctx context.Context, folder, file string, order reportOrder) error {
	if _, err := os.Stat(filepath.Join(folder, results.File)); err == nil {
		return a.reportComparison(ctx, folder, file, order)
	}
	if order.runs {
		return mistake.Errorf("--runs is for a comparison, and %s has no %s", folder, results.File)
	}
	return a.reportRun(ctx, folder, file, order)
}

func (a *app) reportRun(ctx context.Context, folder, file string, order reportOrder) error {
	if order.noItems {
		return report.Brief(folder, file)
	}
	return report.Run(ctx, a.host, folder, file)
}

// reportComparison goes on past a run that cannot be read, which then has no page to link to.
func (a *app) reportComparison(ctx context.Context, dir, file string, order reportOrder) error {
	comparison, err := results.Read(dir)
	if err != nil {
		return err
	}
	order.noItems = order.noItems || !order.runs
	for _, run := range comparison.Runs {
		folder := filepath.Join(dir, run.Folder)
		page := filepath.Join(folder, report.File)
		if _, absent := os.Stat(page); run.Status != results.OK || run.Symbolic || absent == nil && !order.runs {
			continue
		}
		if err := a.reportRun(ctx, folder, page, order); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			a.host.Plugins.Log.Warn(err.Error())
		}
	}
	return report.Comparison(dir, comparison, file)
}
