package task

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A Section chooses the backend of a service, and sets its options.
type Section struct {
	Service  sdk.Service
	Plugin   string // a name, or an absolute path
	Position string // where the plugin was chosen; empty for the default
	Options  map[string]Option
	Networks int  // of perception: one for each concept, or 0 if they share one
	Stored   bool // it comes from a finished run, which may have been made on another machine

	trusted bool
	folder  string // of the task's file
}

// An Option is a value for one of a plugin's options.
type Option struct {
	Value    any // as encoding/json decodes
	Position string
	FromFile bool   // rather than from the command line
	Grid     string // the folder of the grid that gave it, if one did
}

var defaultPlugins = map[sdk.Service]string{
	sdk.Perception: "nn", sdk.Novelty: "contrast", sdk.Abduction: DefaultReasoner, sdk.Induction: "builtin", sdk.Graph: "kg",
}

// Values returns the options as sdk.Config takes them.
func (s *Section) Values() map[string]any {
	values := map[string]any{}
	for name, option := range s.Options {
		values[name] = option.Value
	}
	return values
}

// ValuesFor returns the options as the plugin must see them. A path is relative to the task's
// file, or to the working folder if the command line gave it.
func (s *Section) ValuesFor(plugin *sdk.Description) map[string]any {
	values := s.Values()
	for _, offered := range plugin.Options {
		path, _ := values[offered.Name].(string)
		if s.leavesOut(offered) {
			delete(values, offered.Name)
		} else if offered.Path && path != "" {
			values[offered.Name] = s.absolute(path, s.Options[offered.Name])
		}
	}
	return values
}

func (s *Section) leavesOut(option sdk.Option) bool { return s.Stored && option.Local }

func (s *Section) absolute(path string, option Option) string {
	if option.FromFile {
		path = besideGridOrTask(option.Grid, s.folder, path)
	}
	return Absolute(path)
}

// Absolute is the absolute path, or the path itself if the working folder is unknown.
func Absolute(path string) string {
	absolute, _ := filepath.Abs(path)
	return cmp.Or(absolute, path)
}

// Check refuses options that the plugin lacks, and those by which an untrusted task would run code.
func (s *Section) Check(plugin *sdk.Description) error {
	var log Log
	known := hostKeys(s.Service)
	for _, offered := range plugin.Options {
		known = append(known, offered.Name)
		if option := s.Options[offered.Name]; option.FromFile && offered.RunsCode && !s.trusted && !s.leavesOut(offered) {
			log.Addf(option.Position, "%s.%s can run a program; %s", s.Service, offered.Name, trustAdvice)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		if !slices.Contains(known, name) {
			log.Addf(s.Options[name].Position, "unknown key %q for the %s plugin %s%s",
				name, s.Service, plugin.Name, mistake.Suggest(name, known))
		}
	}
	return log.err()
}

const trustAdvice = "pass --trust if you trust this task"

// section reads a backend's section over an inherited one, whose options hold while the plugin is the same.
func (r *specReader) section(n *node, inherited Section) Section {
	section := inherited
	section.Options, section.folder = map[string]Option{}, filepath.Dir(r.spec.File)
	if chosen := n.get("plugin"); chosen != nil {
		section.Plugin, section.Position = r.plugin(chosen), chosen.position
	}
	if section.Plugin == inherited.Plugin {
		maps.Copy(section.Options, inherited.Options)
	}
	for _, child := range r.entries(n) {
		if child.form != nullForm && !slices.Contains(hostKeys(section.Service), child.key) {
			section.Options[child.key] = Option{child.value(), child.position, child.anyFromFile(), child.grid}
		}
	}
	return section
}

// anyFromFile reports whether the task's file gave any part of the value.
func (n *node) anyFromFile() bool {
	return n.fromFile || slices.ContainsFunc(n.children, (*node).anyFromFile)
}

func (r *specReader) service(root *node, service sdk.Service) Section {
	defaults := Section{Service: service, Plugin: defaultPlugins[service], trusted: r.spec.Trusted}
	return r.section(root.get(string(service)), defaults)
}

func (r *specReader) plugin(n *node) string {
	plugin := r.text(n)
	if !supervisor.IsPath(plugin) {
		return plugin
	}
	if n.fromFile {
		if !r.spec.Trusted {
			r.Addf(n.position, "the plugin %s is a path, so the task would run its own code; %s", plugin, trustAdvice)
		}
		plugin = r.path(n).text
	}
	absolute, err := filepath.Abs(plugin)
	if err != nil {
		r.unreadable(n.position, plugin, err)
	}
	return absolute
}

func (r *specReader) loopSettings(n *node) LoopSettings {
	r.allow(n, loopKeys.names()...)
	return LoopSettings{
		Effort: choose(r, n.get("effort"), efforts...),
		Method: choose(r, n.get("method"), methods...),
		Epochs: r.number(n.get("epochs"), 0, mostEpochs, 0),
		MaxNew: r.integer(n.get("max-new"), 1, mostNewClasses, defaultMaxNew),
		Memory: r.integer(n.get("memory"), 0, mostRemembered, defaultMemory),
	}
}

func (r *specReader) ruleSettings(n *node) RuleSettings {
	return RuleSettings{
		Timeout:     r.duration(n.get("timeout"), defaultTimeout),
		ChangeKnown: r.boolean(n.get("change-known")),
		Pinned:      r.rules(n.get("pin")),
		Forbidden:   r.rules(n.get("forbid")),
	}
}
