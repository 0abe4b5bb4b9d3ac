package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"example.com/abl/examples"
	"example.com/abl/host/compare"
	"example.com/abl/host/compare/results"
	"example.com/abl/host/internal/readable"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// jobCommand is the hidden command by which abl compare starts one run.
const jobCommand = "compare-job"

func (a *app) comparer() *compare.Comparer {
	return &compare.Comparer{Host: a.host, Worker: []string{jobCommand}, Generate: generateExample, Progress: a.display}
}

func generateExample(ctx context.Context, e compare.Example, folder string) error {
	_, err := examples.Write(ctx, examples.Request{Example: e.Name, Dir: folder, Data: e.Data, Seed: e.Seed, Settings: e.Options})
	return err
}

func (a *app) jobCommand() *cobra.Command {
	return &cobra.Command{
		Use: jobCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// A kill follows the signal too soon for tidying up, which the wardens do if this process just dies.
			signal.Reset(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			return a.comparer().Work(command.Context(), os.Stdin)
		},
	}
}

// A comparing is the command line of abl compare.
type comparing struct {
	compare.Request
	on, memory                              string
	seeds                                   []uint
	dryRun, status, collect, cancel, asJSON bool
}

func (a *app) compareCommand() *cobra.Command {
	var c comparing
	command := &cobra.Command{
		Use:   "compare GRID --out DIR",
		Short: "Run every combination of tasks, settings and seeds, and write tables",
		Example: `  abl compare grid.yaml --dry-run
  abl compare grid.yaml --out results --jobs 4
  abl compare grid.yaml --out results --on slurm --detach
  abl compare --out results --status`,
		Args: func(_ *cobra.Command, args []string) error { return c.accept(args) },
		RunE: func(command *cobra.Command, _ []string) error { return a.compare(command.Context(), &c) },
	}
	flags := command.Flags()
	flags.StringVar(&c.Out, "out", "", "the comparison's `folder`; what it already holds is not run again")
	flags.IntVar(&c.Jobs, "jobs", 0, "runs at a time (default one for each processor; on Slurm, no limit)")
	flags.StringVar(&c.on, "on", "local", "`where` to run: local or slurm")
	flags.BoolVar(&c.dryRun, "dry-run", false, "list the runs, and say which are impossible and why")
	flags.StringArrayVar(&c.Overrides, "set", nil, "override a setting in every run, as `KEY=VALUE`; may be repeated")
	flags.UintSliceVar(&c.seeds, "seeds", nil, "a `list` with commas between, in place of the grid's")
	flags.StringVar(&c.Data, "data", "", "the `folder` in which the paths under tasks are found (default the grid's)")
	flags.DurationVar(&c.Budget.Time, "timeout", 0, "for each run, in place of the grid's budget")
	flags.StringVar(&c.memory, "memory", "", "a `size` for each run, such as 4GB, in place of the grid's budget")
	flags.StringArrayVar(&c.Sbatch, "sbatch", nil, "an `option` for sbatch, as in --sbatch=--partition=gpu; may be repeated")
	flags.BoolVar(&c.Detach, "detach", false, "submit to Slurm, and do not wait")
	flags.BoolVar(&c.status, "status", false, "say how the comparison stands")
	flags.BoolVar(&c.collect, "collect", false, "write the tables from the runs that have ended")
	flags.BoolVar(&c.cancel, "cancel", false, "take the comparison's runs out of Slurm")
	flags.BoolVar(&c.asJSON, "json", false, "print comparison.json in place of the tables")
	a.hostFlags(command)
	flags.Lookup("threads").Usage = "threads for each run's backends (default the processors divided by --jobs)"
	return command
}

func (c *comparing) accept(args []string) error {
	var isSize bool
	c.Budget.Memory, isSize = task.ParseSize(cmp.Or(c.memory, "0"))
	c.OnSlurm = c.on == "slurm"
	for _, seed := range c.seeds {
		c.Seeds = append(c.Seeds, uint64(seed))
	}
	actions := slices.DeleteFunc([]bool{c.dryRun, c.status, c.collect, c.cancel}, func(given bool) bool { return !given })
	switch {
	case len(args) > 1, len(args) == 0 && !c.status && !c.collect && !c.cancel:
		return errors.New("give one grid")
	case c.Out == "" && !c.dryRun:
		return errors.New("give the comparison's folder as --out")
	case len(actions) > 1:
		return errors.New("give only one of --dry-run, --status, --collect and --cancel")
	case !c.OnSlurm && c.on != "local":
		return fmt.Errorf("--on is local or slurm, not %q", c.on)
	case !c.OnSlurm && (c.Detach || len(c.Sbatch) > 0):
		return errors.New("--detach and --sbatch go with --on slurm")
	case c.Jobs < 0 || c.Budget.Time < 0:
		return errors.New("--jobs and --timeout must be positive")
	case c.memory != "" && !isSize:
		return errors.New("--memory must be " + task.SizeAdvice)
	case len(args) == 1:
		c.Grid = args[0]
	}
	return nil
}

func (a *app) compare(ctx context.Context, c *comparing) (err error) {
	var found *results.Comparison
	switch {
	case c.cancel:
		return compare.Cancel(ctx, c.Out)
	case c.dryRun:
		found, err = a.comparer().DryRun(ctx, &c.Request)
	case c.status:
		found, err = compare.Status(ctx, c.Out)
	case c.collect:
		found, err = compare.Collect(ctx, c.Out)
	default:
		found, err = a.comparer().Compare(ctx, &c.Request)
	}
	if err == nil {
		err = c.print(found)
	}
	if err != nil || c.dryRun {
		return err
	}
	return c.conclude(found)
}

func (c *comparing) print(found *results.Comparison) (err error) {
	switch {
	case c.asJSON:
		err = printJSON(found)
	case c.dryRun:
		_, err = fmt.Print(found.Listing())
	case !c.Detach:
		_, err = fmt.Print(found.Text())
	}
	return err
}

// conclude takes a run that went wrong for a result, unless they all did.
func (c *comparing) conclude(found *results.Comparison) error {
	counts := found.Counts()
	fmt.Fprintf(os.Stderr, "%s: %s\n", c.Out, counts)
	if old := compare.Superseded(c.Out, found); old > 0 {
		fmt.Fprintf(os.Stderr, "Left out, since the grid, its files or a version have changed: %d of the folders in %s/runs.\n", old, c.Out)
	}
	if kept := found.OfOtherBuilds(); kept > 0 {
		fmt.Fprintf(os.Stderr, "Kept from another build of abl: %s. To run everything with this one, give a new --out.\n", readable.Count(kept, "run"))
	}
	for _, name := range found.Show {
		if counts[results.OK] > 0 && !found.Has(name) {
			fmt.Fprintf(os.Stderr, "The grid shows %q, but no run has that figure; the columns of runs.csv name them.\n", name)
		}
	}
	if c.Detach && counts[results.Pending] > 0 {
		fmt.Fprintf(os.Stderr, "To see how it stands: %s\n", shellquote.Join("abl", "compare", "--out", c.Out, "--status"))
	}
	switch {
	case c.status, c.collect:
	case counts[results.Impossible] == len(found.Runs):
		return mistake.Errorf("no run is possible: %s", found.Runs[0].Reason)
	case counts[results.Impossible]+counts[results.Failed] == len(found.Runs):
		return errors.New("every run failed")
	}
	return nil
}
