package main

import (
	"context"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [task | grid]",
		Short:     "Print the JSON Schema of task.yaml or of a grid, for completion in an editor",
		Example:   "  abl schema > task.schema.json\nand, as the first line of task.yaml:\n  # yaml-language-server: $schema=task.schema.json",
		ValidArgs: []string{"task", "grid"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 && args[0] == "grid" {
				return printJSON(task.GridSchema())
			}
			plugins := map[string]*sdk.Description{}
			for _, plugin := range a.working(a.host.Plugins.List(command.Context())) {
				plugins[plugin.Name] = plugin.Description
			}
			return printJSON(task.Schema(plugins))
		},
	}
}

// bundledSchema leaves out the installed plugins, so it starts no process and is the same on every machine.
func bundledSchema(ctx context.Context) (text []byte, err error) {
	plugins := map[string]*sdk.Description{}
	for name, newBackend := range bundled {
		if plugins[name], err = newBackend(hclog.NewNullLogger()).Describe(ctx); err != nil {
			return nil, err
		}
	}
	return readable.JSON(task.Schema(plugins))
}
