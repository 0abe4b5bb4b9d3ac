package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
)

// A listedPlugin is a plugin that answered.
type listedPlugin struct {
	*sdk.Description
	Name string          `json:"name"` // by which a task chooses it
	Kind supervisor.Kind `json:"kind"`
	Path string          `json:"path"`
}

func (a *app) pluginsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "plugins",
		Short: "List the backends, with their options",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			plugins := a.working(a.host.Plugins.List(command.Context()))
			if asJSON {
				return printJSON(plugins)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, plugin := range plugins {
				plugin.print(table)
			}
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	command.AddCommand(a.pluginTestCommand())
	return command
}

// working orders the plugins as the loop meets their services, and warns of those that are broken.
func (a *app) working(listings []supervisor.Listing) []listedPlugin {
	plugins := []listedPlugin{}
	for _, listing := range listings {
		if listing.Err != nil {
			a.host.Plugins.Log.Warn(fmt.Sprintf("%s does not work: %v", listing.Path, listing.Err))
			continue
		}
		plugins = append(plugins, listedPlugin{listing.Description, listing.Name, listing.Kind, listing.Path})
	}
	order := []sdk.Service{sdk.Perception, sdk.Novelty, sdk.Induction, sdk.Abduction, sdk.Graph}
	slices.SortStableFunc(plugins, func(p, q listedPlugin) int { return slices.Index(order, p.Service) - slices.Index(order, q.Service) })
	return plugins
}

func (p listedPlugin) print(w io.Writer) {
	where := p.Path
	if p.Kind == supervisor.Bundled {
		where = string(p.Kind)
	}
	fmt.Fprintf(w, "%s.plugin: %s (%s, %s)\n  %s\n", p.Service, p.Name, p.Version, where, p.Summary)
	if len(p.Capabilities) > 0 {
		fmt.Fprintf(w, "  Capabilities: %v\n", p.Capabilities)
	}
	for _, option := range p.Options {
		value, _ := json.Marshal(option.Default) // it came as JSON
		if option.RunsCode {
			option.Help += " (needs --trust in a task)"
		}
		fmt.Fprintf(w, "    %s: %s\t%s\n", option.Name, value, option.Help)
	}
	fmt.Fprintln(w)
}
