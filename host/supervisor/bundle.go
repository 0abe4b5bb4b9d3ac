package supervisor

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
)

// serveCommand is the hidden command by which a program starts a backend of its bundle: PROGRAM serve NAME.
const serveCommand = "serve"

// A Bundle is the backends, by name, that a program carries within itself.
type Bundle map[string]func(hclog.Logger) sdk.Backend

// Entry makes a backend's constructor fit for a Bundle.
func Entry[B sdk.Backend](newBackend func(hclog.Logger) B) func(hclog.Logger) sdk.Backend {
	return func(log hclog.Logger) sdk.Backend { return newBackend(log) }
}

// ServeIfAsked must come first in main. In a process that was started to be a backend, it never returns.
func (b Bundle) ServeIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != serveCommand {
		return
	}
	newBackend, known := b[os.Args[2]]
	if !known {
		fmt.Fprintf(os.Stderr, "no backend %q is bundled\n", os.Args[2])
		os.Exit(2)
	}
	sdk.Serve(newBackend)
	os.Exit(0)
}

// Supervisor returns one that finds the bundle's backends, as well as the installed ones.
func (b Bundle) Supervisor() (Supervisor, error) {
	self, err := os.Executable()
	return Supervisor{Executable: self, Args: []string{serveCommand}, Bundled: slices.Sorted(maps.Keys(b))}, err
}
