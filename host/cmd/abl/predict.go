package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/abl/host/run"
)

func (a *app) predictCommand() *cobra.Command {
	var query run.Query
	var probabilities bool
	command := &cobra.Command{
		Use:     "predict RUN --items PATH [--table FILE]",
		Short:   "Answer a table of examples with a finished run, as CSV",
		Example: "  abl predict run --items photos --table today.csv > answers.csv\n  abl predict run --items photos > labels.csv",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			query.Run = args[0]
			return a.host.Predict(command.Context(), &query, func(predictions *run.Predictions) error {
				if probabilities {
					return predictions.WriteProbabilities(os.Stdout)
				}
				return predictions.WriteCSV(os.Stdout)
			})
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&query.Items, "items", nil, "a folder of images or an array file; with several kinds of item, KIND=`PATH` for each")
	flags.StringVar(&query.Table, "table", "", "the `file` of examples, which needs no target; without it, each image of a folder is labelled alone")
	flags.StringSliceVar(&query.Ignore, "ignore", nil, "`COLUMNS` of the table to skip, beside those that the task ignored; without a table, subfolders")
	flags.StringArrayVar(&query.Knowledge, "knowledge", nil, "a `file` of rules to use in place of the run's; may be repeated")
	flags.StringSliceVar(&query.Targets, "targets", nil, "the predicates to show in place of the run's, as `NAME/ARITY`,...")
	flags.BoolVar(&probabilities, "probabilities", false, "print what perception believes of each item, in place of the answers")
	a.hostFlags(command)
	cobra.CheckErr(command.MarkFlagRequired("items"))
	return command
}
