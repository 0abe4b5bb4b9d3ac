// Package supervisor finds, starts, watches and stops plugins.
//
// Each plugin runs in a process group of its own, with a private folder. Neither outlives the
// host, however the host ends.
package supervisor

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/sync/errgroup"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	child "example.com/abl/sdk/process"
)

// A Supervisor knows where plugins are. It is safe for concurrent use.
type Supervisor struct {
	// Executable serves the Bundled backends, when run with Args and then a backend's name.
	Executable string
	Args       []string
	Bundled    []string
	// Log receives each plugin's lines under the plugin's name. Nil drops them.
	Log      hclog.Logger
	Timeouts Timeouts
}

// Timeouts bound everything but a plugin's work. Zero stands for the default.
type Timeouts struct {
	Start     time.Duration // until it has shaken hands and described itself; 1 min
	Configure time.Duration // 2 min
	Silence   time.Duration // for which it may ignore health checks before it counts as frozen; 30 s
	Stop      time.Duration // after which it is killed; 0.5 s
	Call      time.Duration // after which the user is warned that it may hang; 5 min
}

func (t Timeouts) withDefaults() Timeouts {
	return Timeouts{
		Start:     cmp.Or(t.Start, time.Minute),
		Configure: cmp.Or(t.Configure, 2*time.Minute),
		Silence:   cmp.Or(t.Silence, 30*time.Second),
		Stop:      cmp.Or(t.Stop, time.Second/2),
		Call:      cmp.Or(t.Call, 5*time.Minute),
	}
}

// A Spec asks for a backend.
type Spec struct {
	Name    string      // or a path, which the caller has decided to trust
	Service sdk.Service // empty for any
	Config  sdk.Config  // Scratch is filled in
	// Accept, if set, may refuse the backend before it sees its options.
	Accept func(*sdk.Description) error
	// Options, if set, gives the options in place of Config's, knowing what the backend says of them.
	Options func(*sdk.Description) map[string]any
}

// Start runs a plugin, checks its service and configures it. The plugin outlives ctx: the
// caller must Stop it.
func (s *Supervisor) Start(ctx context.Context, spec Spec) (*Plugin, error) {
	spec.Config.Threads = max(spec.Config.Threads, 1)
	p, err := s.launch(ctx, spec.Name, spec.Config.Threads)
	if err != nil {
		return nil, err
	}
	if err := p.configure(ctx, spec); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func (p *Plugin) configure(ctx context.Context, spec Spec) error {
	if spec.Service != "" && p.Description.Service != spec.Service {
		return mistake.Errorf("plugin %s does %s, not %s; `abl plugins` lists the choices", p.Name, p.Description.Service, spec.Service)
	}
	if spec.Accept != nil {
		if err := spec.Accept(p.Description); err != nil {
			return err
		}
	}
	config := spec.Config
	config.Effort, config.Scratch = cmp.Or(config.Effort, sdk.Default), p.process.scratch
	if spec.Options != nil {
		config.Options = spec.Options(p.Description)
	}
	defer p.process.killAfter(p.timeouts.Configure, "was not configured").Stop()
	err := p.Backend.Configure(ctx, &config)
	if err == nil {
		p.Description, err = p.Backend.Describe(ctx) // it now knows its device, and what its options let it do
	}
	return err
}

// Plugins were started together.
type Plugins []*Plugin

// Stop stops the plugins at the same time.
func (plugins Plugins) Stop() {
	var stops sync.WaitGroup
	for _, p := range plugins {
		stops.Go(p.Stop)
	}
	stops.Wait()
}

// Describe runs a plugin just long enough to ask what it is.
func (s *Supervisor) Describe(ctx context.Context, name string) (*sdk.Description, error) {
	p, err := s.launch(ctx, name, 1)
	if err != nil {
		return nil, err
	}
	p.Stop()
	return p.Description, nil
}

// A Listing is a plugin that was found, with its description or the reason for having none.
type Listing struct {
	Location
	Description *sdk.Description
	Err         error
}

// List describes every plugin that has a name: the bundled ones, then those installed.
func (s *Supervisor) List(ctx context.Context) []Listing {
	locations := s.locations()
	listings := make([]Listing, len(locations))
	var asks errgroup.Group
	asks.SetLimit(8)
	for i, location := range locations {
		asks.Go(func() error {
			description, err := s.Describe(ctx, location.Name)
			listings[i] = Listing{Location: location, Description: description, Err: err}
			return nil
		})
	}
	_ = asks.Wait()
	return listings
}

// TempDir makes a private folder that lasts until remove is called or the host dies.
func (s *Supervisor) TempDir() (path string, remove func(), err error) {
	path = child.PrivateName(child.TempRoot())
	w, err := child.NewWard(path)
	if err != nil {
		return "", nil, err
	}
	return path, w.Clear, nil
}

// Able names the plugins of a service that have all the capabilities.
func (s *Supervisor) Able(ctx context.Context, service sdk.Service, needed []sdk.Capability) (names []string) {
	for _, plugin := range s.List(ctx) {
		if plugin.Err == nil && plugin.Description.Service == service && len(slices.DeleteFunc(slices.Clone(needed), plugin.Description.Can)) == 0 {
			names = append(names, plugin.Name)
		}
	}
	return names
}
