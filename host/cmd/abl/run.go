package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/abl/host/run"
)

// taskFlags adds the flags that say how to read a task.
func (a *app) taskFlags(command *cobra.Command, request *run.Request) {
	command.Flags().Uint64Var(&request.Seed, "seed", 1, "the seed of every random choice")
	command.Flags().StringArrayVar(&request.Overrides, "set", nil, "override a setting of the task, as `KEY=VALUE`; may be repeated")
	command.Flags().StringVar(&request.From, "from", "", "carry on from the networks, classes and rules of a finished `RUN`")
	a.hostFlags(command)
}

func (a *app) checkCommand() *cobra.Command {
	var request run.Request
	var asJSON bool
	command := &cobra.Command{
		Use:   "check TASK",
		Short: "Find a task's mistakes without training",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request.Task = args[0]
			return a.check(command.Context(), &request, asJSON)
		},
	}
	a.taskFlags(command, &request)
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return command
}

func (a *app) check(ctx context.Context, request *run.Request, asJSON bool) error {
	report, err := a.host.Check(ctx, request)
	switch {
	case err != nil:
		return err
	case asJSON:
		return errors.Join(printJSON(report), report.Err())
	case report.Err() != nil:
		fmt.Fprint(os.Stderr, report)
		return errReported
	}
	_, err = fmt.Print(report)
	return err
}

func (a *app) runCommand() *cobra.Command {
	var request run.Request
	var asJSON, review bool
	command := &cobra.Command{
		Use:     "run TASK",
		Short:   "Learn a task, given its folder or its YAML file",
		Example: "  abl run mine --out run\n  abl run mine --set loop.effort=fast    # a quick first look",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			request.Task, request.Progress = args[0], a.display.Show
			if review {
				if request.Review, err = a.reviewAtTerminal(); err != nil {
					return err
				}
			}
			return a.learn(command.Context(), &request, asJSON)
		},
	}
	a.taskFlags(command, &request)
	command.Flags().StringVar(&request.Out, "out", "", "the run `folder` (default a new one under ./runs)")
	command.Flags().BoolVar(&request.Resume, "resume", false, "carry on from the run's last checkpoint")
	command.Flags().BoolVar(&review, "review", false, "accept, reject or edit the learned rules before the main training")
	command.Flags().BoolVar(&asJSON, "json", false, "print result.json in place of the summary")
	return command
}

func (a *app) learn(ctx context.Context, request *run.Request, asJSON bool) error {
	result, folder, err := a.host.Learn(ctx, request)
	a.display.Clear()
	if err != nil {
		return err
	}
	if !asJSON {
		_, err = fmt.Print(summarise(result, folder))
		return err
	}
	fmt.Fprintln(a.display, "The run is in", folder)
	return printJSON(result)
}
