// Command abl learns to perceive from weak labels and a logic program, and repairs that program
// when the data holds something that it does not know. docs/commands.md is its manual.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/progress"
	"example.com/abl/host/run"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

func main() {
	process.HeedMemoryCap()
	bundled.ServeIfAsked() // before any handling of signals, since the host decides when a backend stops
	os.Exit(execute())
}

// An app is what the commands share.
type app struct {
	host    run.Host
	display progress.Display
	verbose bool
	parsed  bool // the command line was accepted
}

func execute() int {
	a := &app{display: progress.New(os.Stderr)}
	ctx := untilSignalled(a.display)
	command, err := a.root().ExecuteContextC(ctx)
	a.display.Clear()
	switch {
	case err == nil:
		return succeeded
	case !a.parsed && !fullDisk.MatchString(err.Error()):
		fmt.Fprintf(os.Stderr, "abl: %v\nUsage: %s\nSee '%s --help'.\n", err, command.UseLine(), command.CommandPath())
		return mistaken
	}
	return complain(ctx, err)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "abl",
		Short:         "Learn perception and rules together, from weak labels and a logic program",
		Example:       "  abl init less-than demo\n  abl run demo\n\n  abl init mine --items photos --table orders.csv --rules rules.lp\n  abl check mine",
		Version:       sdk.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := command.ValidateRequiredFlags(); err != nil {
				return err
			}
			a.parsed = true
			if a.host.Threads > 0 && command.Name() != "compare" { // which counts them for each run
				runtime.GOMAXPROCS(a.host.Threads) // so that they bound the reading of items too
			}
			return a.setUp()
		},
	}
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false, "show the debug log too")
	cobra.EnableCommandSorting = false
	root.AddCommand(a.initCommand(), a.checkCommand(), a.runCommand(), a.predictCommand(), a.learnCommand(), a.explainCommand(), a.reportCommand(), a.nameCommand(), a.renameCommand(), a.exportCommand(), a.compareCommand(), a.jobCommand(), a.schemaCommand(), a.pluginsCommand(), a.doctorCommand())
	a.addCompletions(root)
	return root
}

func (a *app) setUp() error {
	if a.host.Threads < 0 {
		return mistake.Errorf("--threads must be at least 1, or 0 for all processors")
	}
	level := hclog.Warn
	if a.verbose {
		level = hclog.Debug
	}
	var err error
	a.host.Plugins, err = bundled.Supervisor()
	a.host.Plugins.Log = hclog.New(&hclog.LoggerOptions{Output: a.display, Level: level, DisableTime: !a.verbose})
	return err
}

// hostFlags adds the flags of every command that starts backends for a task or a run.
func (a *app) hostFlags(command *cobra.Command) {
	command.Flags().IntVar(&a.host.Threads, "threads", 0, "threads for reading items and for each backend (default all processors); results do not depend on it")
	command.Flags().BoolVar(&a.host.Trust, "trust", false, "let the task or run name code to run")
}

func printJSON(value any) error {
	text, err := readable.JSON(value)
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}
