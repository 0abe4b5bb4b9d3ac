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

	"example.com/abl/examples"
	"example.com/abl/sdk/mistake"
)

func (a *app) initCommand() *cobra.Command {
	var request examples.Request
	var settings []string
	command := &cobra.Command{
		Use:   "init [EXAMPLE DIR]",
		Short: "Write a bundled example as a task folder, or list the examples",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 0 && len(args) != 2 {
				return errors.New("give an example and a folder to write it to, or nothing to list the examples")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listExamples()
			}
			request.Example, request.Dir = args[0], args[1]
			return writeExample(command.Context(), request, settings)
		},
	}
	command.Flags().StringVar(&request.Data, "data", "", "a `folder` of the example's data, or \"mnist\" to download that (by default images are drawn)")
	command.Flags().Uint64Var(&request.Seed, "seed", 1, "of the example's images and tables")
	command.Flags().StringArrayVar(&settings, "set", nil, "a setting of the example, as `KEY=VALUE`; may be repeated")
	return command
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
	fmt.Fprintln(table, "Write one with: abl init EXAMPLE DIR")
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
