package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/abl/host/run"
)

func (a *app) renameCommand() *cobra.Command {
	var naming run.Naming
	command := &cobra.Command{
		Use:     "rename RUN SYMBOL NAME",
		Short:   "Name a class that a run found, or a target that it defined",
		Example: `  abl rename RUN new1 "Sky Blue"`,
		Args:    cobra.ExactArgs(3),
		RunE: func(command *cobra.Command, args []string) error {
			naming.Run, naming.Symbol, naming.Name = args[0], args[1], args[2]
			if err := a.host.Rename(command.Context(), &naming); err != nil {
				return err
			}
			_, err := fmt.Printf("In %s, %s is now %s.\n", naming.Run, naming.Symbol, naming.Name)
			return err
		},
	}
	command.Flags().BoolVar(&naming.Force, "force", false, "rename even if the program then answers differently")
	a.hostFlags(command)
	return command
}
