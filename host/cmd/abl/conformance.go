package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/sdktest"
)

func (a *app) pluginTestCommand() *cobra.Command {
	var subject sdktest.Subject
	var settings []string
	var images string
	var asJSON bool
	command := &cobra.Command{
		Use:     "test NAME",
		Short:   "Hold a plugin, given by name or path, to the promises of its service",
		Example: "  abl plugins test nn\n  abl plugins test ./abl-plugin-mine --set beam=8",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if subject.Options, err = parseOptions(settings); err != nil {
				return err
			}
			if subject.Images, err = parseImages(images); err != nil {
				return err
			}
			return a.testPlugin(command.Context(), args[0], subject, asJSON)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&settings, "set", nil, "an option of the plugin, as `KEY=VALUE`; may be repeated")
	flags.StringVar(&subject.Only, "only", "", "try this `promise` alone")
	flags.StringVar(&images, "images", "1x28x28", "the channels, height and width of the images that perception is given")
	flags.BoolVar(&subject.Encoder, "encoder", false, "try a perception plugin as an encoder of text")
	flags.BoolVar(&asJSON, "json", false, "print the verdicts as JSON")
	return command
}

func parseOptions(settings []string) (map[string]any, error) {
	options := map[string]any{}
	for _, setting := range settings {
		var value any
		key, text, found := strings.Cut(setting, "=")
		// JSON comes first, since YAML takes 1e-3 for text.
		if !found || json.Unmarshal([]byte(text), &value) != nil && yaml.Unmarshal([]byte(text), &value) != nil {
			return nil, mistake.Errorf("--set %s: write KEY=VALUE, with a YAML value", setting)
		}
		options[key] = value
	}
	return options, nil
}

func parseImages(text string) (s items.Shape, err error) {
	_, err = fmt.Sscanf(text+"\n", "%dx%dx%d\n", &s.Channels, &s.Height, &s.Width)
	if err != nil || s.Channels < 1 || s.Channels > 16 || min(s.Height, s.Width) < 8 || max(s.Height, s.Width) > 512 {
		return s, mistake.Errorf("--images %s: write it as 3x32x32, with 1 to 16 channels and sides from 8 to 512", text)
	}
	return s, nil
}

func (a *app) testPlugin(ctx context.Context, name string, subject sdktest.Subject, asJSON bool) error {
	cache, remove, err := a.host.Plugins.TempDir()
	if err != nil {
		return err
	}
	defer remove()
	if !subject.Encoder { // which keeps its model there
		_ = os.Setenv(sdk.CacheVariable, cache) // the user's own is no place for the suite's graphs
	}
	subject.Start = func(ctx context.Context, config sdk.Config) (sdk.Backend, func(), error) {
		plugin, err := a.host.Plugins.Start(ctx, supervisor.Spec{Name: name, Config: config})
		if err != nil {
			return nil, nil, err
		}
		return plugin.Backend, plugin.Stop, nil
	}
	var verdicts []sdktest.Verdict
	names := map[sdktest.Status][]string{}
	err = subject.Check(ctx, func(v sdktest.Verdict) {
		verdicts, names[v.Status] = append(verdicts, v), append(names[v.Status], v.Name)
		if !asJSON {
			fmt.Println(v)
		}
	})
	if err == nil && asJSON {
		err = printJSON(verdicts)
	} else if err == nil {
		fmt.Printf("%d kept, %d broken, %d skipped\n", len(names[sdktest.Kept]), len(names[sdktest.Broken]), len(names[sdktest.Skipped]))
	}
	if broken := names[sdktest.Broken]; err == nil && len(broken) > 0 {
		return fmt.Errorf("%s breaks its promises: %s", name, strings.Join(broken, ", "))
	}
	return err
}
