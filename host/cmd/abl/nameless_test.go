package main

import (
	"context"
	"os"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/kg"
	"example.com/abl/sdk"
)

// A nameless backend passes the checks before training, and dies when it is asked for a name,
// unless the environment has MENDED.
type nameless struct{ sdk.Namer }

func serveNameless() {
	sdk.Serve(func(log hclog.Logger) sdk.Backend { return nameless{kg.New(log)} })
}

func (n nameless) Name(ctx context.Context, req *sdk.NameRequest) (*sdk.NameResponse, error) {
	if len(req.Queries) > 0 && os.Getenv("MENDED") == "" {
		os.Exit(3)
	}
	return n.Namer.Name(ctx, req)
}
