package task

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// override applies one KEY=VALUE of the command line to the task's settings.
func (r *specReader) override(root *node, setting string) {
	position := "--set " + setting
	path, text, found := strings.Cut(setting, "=")
	keys := strings.Split(strings.TrimSpace(path), ".")
	if !found || slices.Contains(keys, "") {
		r.Addf(position, "write KEY=VALUE, such as loop.effort=fast")
		return
	}
	if value := parseYAML(&r.Log, position, text, false); value != nil {
		r.assign(root, keys, value)
	}
}

// assign replaces the value at a path. A backend's section is merged instead, key by key.
func (r *specReader) assign(root *node, keys []string, value *node) {
	if _, isSection := serviceAt(keys); isSection && value.form == mappingForm {
		for _, child := range value.children {
			r.assign(root, slices.Concat(keys, []string{child.key}), child)
		}
		return
	}
	parentKeys, key := keys[:len(keys)-1], keys[len(keys)-1]
	parent := r.descend(root, parentKeys, value.position)
	if parent == nil {
		return
	}
	if service, isSection := serviceAt(parentKeys); isSection && key == "plugin" {
		switchPlugin(root, parent, service, value)
	}
	value.key = key
	parent.put(value)
}

// descend returns the mapping at a path, and makes it if it is absent.
func (r *specReader) descend(n *node, keys []string, position string) *node {
	for _, key := range keys {
		if n.get(key) == nil {
			n.put(&node{key: key, position: position, form: mappingForm})
		}
		if n = n.get(key); n.form != mappingForm {
			r.Addf(position, "%s is not a mapping, so set it as a whole", key)
			return nil
		}
	}
	return n
}

// serviceAt reports whether a path leads to a backend's section.
func serviceAt(keys []string) (sdk.Service, bool) {
	if len(keys) == 3 && keys[0] == "kinds" {
		return sdk.Perception, keys[2] == string(sdk.Perception)
	}
	service := sdk.Service(strings.Join(keys, "."))
	return service, defaultPlugins[service] != ""
}

// switchPlugin drops the options that the file gave a plugin which is being replaced.
func switchPlugin(root, section *node, service sdk.Service, chosen *node) {
	shared := root.get(string(service))
	before := pluginOf(section, pluginOf(shared, defaultPlugins[service]))
	if before == chosen.text {
		return
	}
	dropFileOptions(section, service)
	if kinds := root.get("kinds"); kinds != nil && section == shared {
		for _, kind := range kinds.children {
			if own := kind.get(string(service)); own != nil && own.get("plugin") == nil {
				dropFileOptions(own, service)
			}
		}
	}
}

func pluginOf(section *node, otherwise string) string {
	if plugin := section.get("plugin"); plugin != nil {
		return plugin.text
	}
	return otherwise
}

func dropFileOptions(section *node, service sdk.Service) {
	section.children = slices.DeleteFunc(section.children, func(option *node) bool {
		return option.fromFile && !slices.Contains(hostKeys(service), option.key)
	})
}
