package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/abl/examples"
	"example.com/abl/host/scaffold"
	"example.com/abl/sdk/mistake"
)

// The flags of each form of the command.
var (
	exampleFlags = []string{"data", "seed", "set"}
	ownFlags     = strings.Fields("items table labelled labelled-items rules bias test test-items truth target ignore concept classes new")
)

func (a *app) initCommand() *cobra.Command {
	var example examples.Request
	var settings []string
	var own scaffold.Request
	command := &cobra.Command{
		Use:   "init {DIR --items PATH --table FILE | EXAMPLE DIR}",
		Short: "Start a task from your own items and table, or from a bundled example",
		Long: "Start a task from your own items and table, or from a bundled example. Without arguments, list the examples.\n\n" +
			"For your own, it works out the slots, targets, concepts and classes, writes DIR/task.yaml, and says what it guessed.\n" +
			"Your files are not changed or copied.",
		Example: "  abl init mine --items photos --table orders.csv --labelled by-class --rules rules.lp\n  abl init less-than demo",
		Args:    checkInitForm,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return listExamples()
			}
			if own.Schema, err = bundledSchema(command.Context()); err != nil {
				return err
			}
			if own.Dir = args[0]; len(args) == 1 {
				return writeOwn(own)
			}
			example.Example, example.Dir, example.Schema = args[0], args[1], own.Schema
			return writeExample(command.Context(), example, settings)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	addOwnFlags(flags, &own)
	flags.StringVar(&example.Data, "data", "", "for an example: a `folder` of its data, or \"mnist\" to download that (by default images are drawn)")
	flags.Uint64Var(&example.Seed, "seed", 1, "for an example: the seed of its images and tables")
	flags.StringArrayVar(&settings, "set", nil, "for an example: one of its settings, as `KEY=VALUE`; may be repeated")
	return command
}

func addOwnFlags(flags *pflag.FlagSet, own *scaffold.Request) {
	flags.StringVar(&own.Items, "items", "", "the `PATH` of your folder of images, or array file")
	flags.StringVar(&own.Table, "table", "", "the CSV `FILE` with a row for each example: its items, and what is known of them together")
	flags.StringVar(&own.Labelled, "labelled", "", "the `PATH` of a folder with a subfolder for each class, or of a table of items and their classes")
	flags.StringVar(&own.LabelledItems, "labelled-items", "", "the `PATH` of the items in that table (default --items)")
	flags.StringArrayVar(&own.Rules, "rules", nil, "a `FILE` of your rules; may be repeated (by default one is started for you)")
	flags.StringVar(&own.Test, "test", "", "a `FILE` of examples to score on (by default a fifth of the rows)")
	flags.StringVar(&own.TestItems, "test-items", "", "the `PATH` of their items (default --items)")
	flags.StringVar(&own.Truth, "truth", "", "a `FILE` of the true classes of those items, to score perception")
	flags.StringArrayVar(&own.Targets, "target", nil, "the `COLUMN` that the rules are to explain; may be repeated")
	flags.StringSliceVar(&own.Ignore, "ignore", nil, "`COLUMNS`, or subfolders of --labelled, to leave out")
	flags.StringVar(&own.Concept, "concept", "", "the `NAME` of the predicate that gives an item's class")
	flags.StringSliceVar(&own.Classes, "classes", nil, "`CLASSES` that no label has, as red,green or 0..9 (by default those in the rules)")
	flags.StringVar(&own.New, "new", "", "look for classes that the labels lack: auto, or their `COUNT`")
	flags.StringVar(&own.Bias, "bias", "", "the `FILE` that says which rules may be learned (with --new, one is started for you)")
}

func checkInitForm(command *cobra.Command, args []string) error {
	forExample, forOwn := slices.IndexFunc(exampleFlags, command.Flags().Changed), slices.IndexFunc(ownFlags, command.Flags().Changed)
	switch {
	case forExample >= 0 && forOwn >= 0:
		return fmt.Errorf("--%s is for a bundled example, and --%s for your own files", exampleFlags[forExample], ownFlags[forOwn])
	case forOwn >= 0 && len(args) != 1:
		return errors.New("with your own files, give just the folder to write task.yaml to, which may be the current one")
	case forOwn < 0 && len(args) != 2 && (len(args) > 0 || forExample >= 0):
		return errors.New("give a folder with --items and --table, an example and a folder, or nothing to list the examples")
	}
	return nil
}

func writeOwn(request scaffold.Request) error {
	draft, err := scaffold.Write(request)
	if err != nil {
		return err
	}
	return draft.Report(os.Stdout)
}

func listExamples() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, example := range examples.List() {
		fmt.Fprintf(table, "%s: %s\n", example.Name, example.Summary)
		for _, setting := range example.Settings {
			fmt.Fprintf(table, "  --set %s=%s\t%s\n", setting.Name, setting.Default, setting.Help)
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "Write one with: abl init EXAMPLE DIR\nOr start from your own files: abl init DIR --items PATH --table FILE")
	return table.Flush()
}

func writeExample(ctx context.Context, request examples.Request, settings []string) error {
	request.Settings = map[string]string{}
	for _, setting := range settings {
		key, value, found := strings.Cut(setting, "=")
		switch {
		case !found:
			return mistake.Errorf("--set %s: write KEY=VALUE; abl init lists each example's keys", setting)
		case strings.Contains(key, ".") && !offers(request.Example, key):
			return mistake.Errorf("--set %s: that is a setting of a task, not of the example. Leave it out here, and then type: %s",
				setting, shellquote.Join("abl", "run", request.Dir, "--set", setting))
		}
		request.Settings[key] = value
	}
	notes, err := examples.Write(ctx, request)
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, note)
	}
	_, err = fmt.Printf("Wrote the task %s to %s. Next:\n  %s\n", request.Example, request.Dir, shellquote.Join("abl", "run", request.Dir))
	return err
}

func offers(name, key string) bool {
	return slices.ContainsFunc(examples.List(), func(example examples.Example) bool {
		return example.Name == name && slices.ContainsFunc(example.Settings, func(s examples.Setting) bool { return s.Name == key })
	})
}
