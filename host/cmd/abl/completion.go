package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"example.com/abl/examples"
	"example.com/abl/sdk"
)

// addCompletions tells the shell what the commands' arguments may be. For the rest it offers files.
func (a *app) addCompletions(root *cobra.Command) {
	for _, command := range root.Commands() {
		switch command.Name() {
		case "init":
			command.ValidArgsFunction = firstArgument(exampleNames)
		case "predict", "explain", "report", "name", "rename", "export":
			command.ValidArgsFunction = firstArgument(cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
		case "doctor":
			command.ValidArgsFunction = oneOf(a.probes)
		case "learn":
			cobra.CheckErr(command.RegisterFlagCompletionFunc("with", oneOf(a.learners)))
		}
	}
}

func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return complete(command, args, begun)
	}
}

func oneOf(names func(context.Context) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return names(command.Context()), cobra.ShellCompDirectiveNoFileComp
	}
}

func exampleNames(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, example := range examples.List() {
		names = append(names, cobra.CompletionWithDesc(example.Name, example.Summary))
	}
	return names, cobra.ShellCompDirectiveDefault
}

// learners are the plugins that abl learn can use.
func (a *app) learners(ctx context.Context) []string {
	return a.host.Plugins.Able(ctx, sdk.Induction, []sdk.Capability{sdk.Symbolic})
}

// probes are all that abl doctor tries.
func (a *app) probes(ctx context.Context) []string {
	return slices.Concat(a.learners(ctx), reasonerProbes, runtimeProbes)
}
