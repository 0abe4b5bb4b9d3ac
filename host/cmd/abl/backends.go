package main

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/aleph"
	"example.com/abl/adapters/clingo"
	"example.com/abl/adapters/fastlas"
	"example.com/abl/adapters/ilasp"
	"example.com/abl/adapters/metagol"
	"example.com/abl/adapters/popper"
	"example.com/abl/adapters/prolog"
	"example.com/abl/plugins/abduce"
	"example.com/abl/plugins/induce"
	"example.com/abl/plugins/kg"
	"example.com/abl/plugins/nn"
	"example.com/abl/plugins/novelty"
	"example.com/abl/sdk"
)

// serveCommand is the hidden command by which abl starts a bundled backend: abl serve NAME.
// It bypasses the others' handling of signals, since the host decides when a backend stops.
const serveCommand = "serve"

var bundled = map[string]func(hclog.Logger) sdk.Backend{
	"nn":       func(log hclog.Logger) sdk.Backend { return nn.New(log) },
	"compiled": func(log hclog.Logger) sdk.Backend { return abduce.New(log) },
	"clingo":   func(log hclog.Logger) sdk.Backend { return clingo.New(log) },
	"prolog":   func(log hclog.Logger) sdk.Backend { return prolog.New(log) },
	"builtin":  func(log hclog.Logger) sdk.Backend { return induce.New(log) },
	"popper":   func(log hclog.Logger) sdk.Backend { return popper.New(log) },
	"metagol":  func(log hclog.Logger) sdk.Backend { return metagol.New(log) },
	"aleph":    func(log hclog.Logger) sdk.Backend { return aleph.New(log) },
	"fastlas":  func(log hclog.Logger) sdk.Backend { return fastlas.New(log) },
	"ilasp":    func(log hclog.Logger) sdk.Backend { return ilasp.New(log) },
	"contrast": func(log hclog.Logger) sdk.Backend { return novelty.NewContrast(log) },
	"kg":       func(log hclog.Logger) sdk.Backend { return kg.New(log) },
	"lof":      func(log hclog.Logger) sdk.Backend { return novelty.NewLOF(log) },
}

func bundledNames() []string { return slices.Sorted(maps.Keys(bundled)) }

func serve(name string) int {
	newBackend, known := bundled[name]
	if !known {
		fmt.Fprintf(os.Stderr, "abl: no backend %q is bundled\n", name)
		return mistaken
	}
	sdk.Serve(newBackend)
	return succeeded
}
