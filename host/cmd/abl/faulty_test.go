package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/nn"
	"example.com/abl/sdk"
)

// faulty is nn with an option that counts as running code. The environment's FAULT gives it one:
// "rigid" cannot grow; "crash", "kill", "interrupt", "hang" and "diverge" strike in training,
// once the file WATCH holds the text WHEN.
type faulty struct{ sdk.Perceiver }

func serveFaulty() {
	sdk.Serve(func(log hclog.Logger) sdk.Backend { return &faulty{Perceiver: nn.New(log)} })
}

func (f *faulty) Describe(ctx context.Context) (*sdk.Description, error) {
	description, err := f.Perceiver.Describe(ctx)
	if err != nil {
		return nil, err
	}
	description.Name = "faulty"
	description.Options = append(description.Options, sdk.Option{Name: "touch", Default: "", Help: "a file to make", RunsCode: true})
	if os.Getenv("FAULT") == "rigid" {
		description.Capabilities = []sdk.Capability{sdk.Embeds}
	}
	return description, nil
}

func (f *faulty) Configure(ctx context.Context, config *sdk.Config) error {
	if path, ok := config.Options["touch"].(string); ok {
		delete(config.Options, "touch")
		if err := os.WriteFile(os.ExpandEnv(path), nil, 0o600); err != nil {
			return err
		}
	}
	return f.Perceiver.Configure(ctx, config)
}

func (f *faulty) Train(ctx context.Context, req *sdk.TrainRequest) (*sdk.TrainResponse, error) {
	watched, err := os.ReadFile(os.Getenv("WATCH"))
	if err != nil || !strings.Contains(string(watched), os.Getenv("WHEN")) {
		return f.Perceiver.Train(ctx, req)
	}
	switch os.Getenv("FAULT") {
	case "crash":
		fmt.Fprintln(os.Stderr, "these are my last words")
		err = send(os.Kill, os.Getpid())
	case "kill":
		err = send(os.Kill, os.Getppid())
	case "hang":
		err = os.WriteFile("hanging", nil, 0o600)
	case "diverge":
		return &sdk.TrainResponse{Loss: math.NaN()}, nil
	case "interrupt":
		if err := send(os.Interrupt, os.Getppid()); err != nil {
			return nil, err
		}
		time.Sleep(time.Second / 2) // for the host to notice
		return f.Perceiver.Train(ctx, req)
	}
	if err == nil {
		<-ctx.Done()
	}
	return nil, cmp.Or(err, ctx.Err())
}

func send(signal os.Signal, pid int) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Signal(signal)
}
