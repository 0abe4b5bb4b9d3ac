package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"example.com/abl/sdk/internal/pb"
	"example.com/abl/sdk/mistake"
)

type backendServer struct {
	pb.UnsafeBackendServer
	backend Backend
}

type backendClient struct {
	rpc     pb.BackendClient
	explain func(error) error
}

func (c backendClient) Describe(ctx context.Context) (*Description, error) {
	return call(ctx, c, c.rpc.Describe, &pb.Empty{}, func(reply *pb.Description) (*Description, error) {
		d := &Description{
			Name: reply.Name, Version: reply.Version, Service: Service(reply.Service), Summary: reply.Summary,
			Device: reply.Device, Runtime: reply.Runtime, Programs: decodePaths(reply.Programs),
			Capabilities: each(reply.Capabilities, func(name string) Capability { return Capability(name) }),
		}
		for _, o := range reply.Options {
			option := Option{Name: o.Name, Help: o.Help, RunsCode: o.RunsCode, Path: o.Path, Local: o.Local}
			if err := json.Unmarshal([]byte(cmp.Or(o.DefaultJson, "null")), &option.Default); err != nil {
				return nil, fmt.Errorf("the default of %s: %w", o.Name, err)
			}
			d.Options = append(d.Options, option)
		}
		return d, nil
	})
}

func (s backendServer) Describe(ctx context.Context, _ *pb.Empty) (*pb.Description, error) {
	d, err := s.backend.Describe(ctx)
	if err != nil {
		return nil, err
	}
	reply := &pb.Description{
		Name: d.Name, Version: d.Version, Service: string(d.Service), Summary: d.Summary,
		Device: d.Device, Runtime: d.Runtime, Programs: encodePaths(d.Programs),
		Capabilities: each(d.Capabilities, func(c Capability) string { return string(c) }),
	}
	for _, o := range d.Options {
		text, err := json.Marshal(o.Default)
		if err != nil {
			return nil, fmt.Errorf("the default of %s: %w", o.Name, err)
		}
		reply.Options = append(reply.Options, &pb.Option{
			Name: o.Name, DefaultJson: string(text), Help: o.Help, RunsCode: o.RunsCode, Path: o.Path, Local: o.Local,
		})
	}
	return reply, nil
}

func (c backendClient) Configure(ctx context.Context, config *Config) error {
	options := []byte("{}")
	if len(config.Options) > 0 {
		var err error
		if options, err = json.Marshal(config.Options); err != nil {
			return mistake.Errorf("options must be finite numbers, text, true, false, or lists and maps of these: %w", err)
		}
	}
	return send(ctx, c, c.rpc.Configure, &pb.Config{
		OptionsJson: string(options), Effort: string(config.Effort), Threads: int64(config.Threads), Scratch: []byte(config.Scratch),
		Trusted: config.Trusted,
	})
}

func (s backendServer) Configure(ctx context.Context, req *pb.Config) (*pb.Empty, error) {
	config := &Config{Effort: Effort(req.Effort), Threads: int(req.Threads), Scratch: string(req.Scratch), Trusted: req.Trusted}
	if err := json.Unmarshal([]byte(req.OptionsJson), &config.Options); err != nil {
		return nil, err
	}
	return &pb.Empty{}, s.backend.Configure(ctx, config)
}
