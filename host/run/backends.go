package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/abl/host/separate"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// backends are the running plugins of one piece of work.
type backends struct {
	plugins    supervisor.Plugins
	perception []sdk.Perceiver // for each kind
	abduction  sdk.Abducer
	novelty    sdk.Detector
	induction  sdk.Inducer
}

// A demand is what some work asks of its backends.
type demand struct {
	sections []task.Section // those of perception in the order of the kinds
	needs    map[sdk.Service][]sdk.Capability
	effort   sdk.Effort
}

func taskSections(spec *task.Spec) []task.Section {
	return slices.Concat(spec.Perception, []task.Section{spec.Abduction, spec.Novelty, spec.Induction})
}

// start starts the backends that are needed, all at once, and reports every one that will not do.
func (h *Host) start(ctx context.Context, d demand) (*backends, error) {
	var sections []task.Section
	for _, section := range d.sections {
		sections = append(sections, slices.Repeat([]task.Section{section}, max(1, section.Networks))...)
	}
	plugins, errs := make(supervisor.Plugins, len(sections)), make([]error, len(sections))
	var starts sync.WaitGroup
	for i, section := range sections {
		starts.Go(func() { plugins[i], errs[i] = h.startSection(ctx, section, d) })
	}
	starts.Wait()
	b := &backends{plugins: slices.DeleteFunc(plugins, func(p *supervisor.Plugin) bool { return p == nil })}
	// Kinds that share a section would repeat its mistakes.
	errs = slices.CompactFunc(errs, func(a, b error) bool { return fmt.Sprint(a) == fmt.Sprint(b) })
	if err := errors.Join(errs...); err != nil {
		b.plugins.Stop()
		return nil, err
	}
	for _, plugin := range b.plugins {
		switch plugin.Description.Service {
		case sdk.Perception:
			b.perception = append(b.perception, plugin.Backend.(sdk.Perceiver))
		case sdk.Abduction:
			b.abduction = plugin.Backend.(sdk.Abducer)
		case sdk.Novelty:
			b.novelty = plugin.Backend.(sdk.Detector)
		case sdk.Induction:
			b.induction = plugin.Backend.(sdk.Inducer)
		}
	}
	b.perception = byKind(b.perception, d.sections)
	return b, nil
}

// byKind joins the networks of each kind that has several.
func byKind(networks []sdk.Perceiver, sections []task.Section) (kinds []sdk.Perceiver) {
	for len(networks) > 0 {
		if count := sections[len(kinds)].Networks; count > 0 {
			kinds, networks = append(kinds, separate.Join(networks[:count])), networks[count:]
		} else {
			kinds, networks = append(kinds, networks[0]), networks[1:]
		}
	}
	return kinds
}

// startSection returns nil for a service that is not needed, whose section must still be right.
func (h *Host) startSection(ctx context.Context, section task.Section, d demand) (*supervisor.Plugin, error) {
	capabilities, needed := d.needs[section.Service]
	if !needed && section.Position == "" && len(section.Options) == 0 {
		return nil, nil
	}
	plugin, err := h.Plugins.Start(ctx, supervisor.Spec{
		Name: section.Plugin, Service: section.Service, Accept: section.Check, Options: section.ValuesFor,
		Config: sdk.Config{Effort: d.effort, Threads: h.threads(), Trusted: h.Trust},
	})
	if err != nil {
		return nil, locate(section, err)
	}
	if err = h.refuseUnable(ctx, plugin, capabilities); err != nil || !needed {
		plugin.Stop()
		return nil, locate(section, err)
	}
	return plugin, nil
}

func (h *Host) threads() int { return cmp.Or(h.Threads, runtime.GOMAXPROCS(0)) }

// locate gives a plugin's mistake the place of the option that it names, or else of the section.
func locate(section task.Section, err error) error {
	if !mistake.Is(err) || errors.As(err, new(task.Mistakes)) {
		return err
	}
	var named, others []string
	for name, option := range section.Options {
		if strings.Contains(err.Error(), name) {
			named = append(named, option.Position)
		} else {
			others = append(others, option.Position)
		}
	}
	slices.Sort(named)
	slices.Sort(others)
	position := cmp.Or(slices.Concat(named, []string{section.Position}, others)...)
	return mistake.Mark(task.Mistakes{{Position: position, Message: fmt.Sprintf("%s: %v", section.Service, err)}})
}

// refuseUnable refuses a plugin that lacks a capability, and says which others have them all.
func (h *Host) refuseUnable(ctx context.Context, plugin *supervisor.Plugin, needed []sdk.Capability) error {
	lacking := slices.DeleteFunc(slices.Clone(needed), plugin.Description.Can)
	if len(lacking) == 0 {
		return nil
	}
	service, advice := plugin.Description.Service, "no installed plugin would do"
	if able := h.Plugins.Able(ctx, service, needed); len(able) > 0 {
		advice = fmt.Sprintf("set %s.plugin to %s", service, strings.Join(able, " or "))
	}
	return mistake.Errorf("this task needs the capabilities %v, which the plugin %s lacks; %s", lacking, plugin.Name, advice)
}
