package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/abl/host/run"
	"example.com/abl/sdk/onnx"
)

func (a *app) exportCommand() *cobra.Command {
	var request run.ExportRequest
	command := &cobra.Command{
		Use:   "export RUN FILE.onnx",
		Short: "Write a run's perception as an ONNX model, with its preprocessing and class names",
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			request.Run, request.File = args[0], args[1]
			model, err := a.host.Export(command.Context(), &request)
			if err != nil {
				return err
			}
			return describeExport(request.File, model)
		},
	}
	command.Flags().StringVar(&request.Kind, "kind", "", "export the network of this `kind` of item alone")
	a.hostFlags(command)
	return command
}

func describeExport(file string, model *onnx.Model) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Wrote %s. It takes unscaled items, and gives probabilities:\n", file)
	list := func(role string, ports []onnx.Port) {
		for _, port := range ports {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", role, port.Name, strings.ReplaceAll(fmt.Sprint(port.Shape), fmt.Sprint(onnx.Any), "n"))
		}
	}
	list("input", onnx.Inputs(model))
	list("output", onnx.Outputs(model))
	return table.Flush()
}
