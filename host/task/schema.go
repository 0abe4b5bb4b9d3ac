package task

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"example.com/abl/sdk"
)

// SchemaName is the name under which a task folder keeps its JSON Schema.
const SchemaName = "task.schema.json"

// draft7 is the latest draft of JSON Schema that every editor supports.
const draft7 = "http://json-schema.org/draft-07/schema#"

// The definitions of perception sections that have no default plugin.
const (
	kindSection    = "kind-perception"
	encoderSection = "encoder"
)

const pluginKey = "plugin"

// A key of a YAML mapping, with the schema of its value.
type key struct {
	name  string
	value schema
	help  string
}

type (
	keys   []key
	schema = jsonschema.Schema
)

// Schema returns the JSON Schema of task.yaml. It knows the options of the given plugins, by the names
// that choose them, and lets any other plugin have any options.
func Schema(plugins map[string]*sdk.Description) *jsonschema.Schema {
	root := taskKeys.mapping("data")
	root.Schema, root.Title = draft7, "A task for abl"
	root.Definitions = map[string]*schema{
		kindSection:    sectionSchema(sdk.Perception, plugins, ""),
		encoderSection: sectionSchema(sdk.Perception, plugins, ""),
	}
	root.Definitions[encoderSection].Required = []string{pluginKey}
	for service, plugin := range defaultPlugins {
		root.Definitions[string(service)] = sectionSchema(service, plugins, plugin)
	}
	// A kind that names no plugin has the task's, whose options are known if that is the default.
	inherits := schema{Properties: map[string]*schema{"perception": {Not: &schema{Required: []string{pluginKey}, Type: "object"}}}}
	kind := schema{Properties: map[string]*schema{"perception": new(aSection(sdk.Perception))}}
	root.If, root.Then = &inherits, &schema{Properties: map[string]*schema{"kinds": new(named(kind))}}
	return &root
}

// GridSchema returns the JSON Schema of a grid.
func GridSchema() *jsonschema.Schema {
	root := gridKeys.mapping("tasks")
	root.Schema, root.Title = draft7, "A grid for abl compare"
	return &root
}

// sectionSchema gives a section the options of the plugin that it names, or else those of the implied one.
func sectionSchema(service sdk.Service, plugins map[string]*sdk.Description, implied string) *schema {
	choice := aText
	var cases []*schema
	for _, name := range slices.Sorted(maps.Keys(plugins)) {
		if plugins[name].Service != service {
			continue
		}
		choice.Examples = append(choice.Examples, name)
		chosen := &schema{Properties: map[string]*schema{pluginKey: {Const: new(any(name))}}}
		if name != implied {
			chosen.Required = []string{pluginKey}
		}
		cases = append(cases, &schema{If: chosen, Then: new(optionKeys(plugins[name]).mapping())})
	}
	section := append(keys{{pluginKey, choice, "The backend: one that abl plugins lists, or with --trust a path."}}, sectionKeys[service]...).mapping()
	section.AdditionalProperties, section.AllOf = nil, cases
	return &section
}

// optionKeys has all that a plugin's section may hold.
func optionKeys(plugin *sdk.Description) (all keys) {
	for _, name := range hostKeys(plugin.Service) {
		all = append(all, key{name, anything, ""})
	}
	for _, option := range plugin.Options {
		all = append(all, key{option.Name, byDefault(like(option.Default), option.Default), option.Help})
	}
	return all
}

// like tells an option's type from its default. One whose default is text may take more, such as a list.
func like(value any) schema {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Bool:
		return aBoolean
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return schema{Type: "number"}
	}
	return anything
}

func (all keys) names() []string {
	names := make([]string, len(all))
	for i, k := range all {
		names[i] = k.name
	}
	return names
}

// mapping has these keys and no others. It may be null, as YAML reads one whose keys are all commented out.
func (all keys) mapping(required ...string) schema {
	s := named(schema{Not: &anything})
	s.Properties, s.PropertyOrder, s.Required = map[string]*schema{}, all.names(), required
	for _, k := range all {
		k.value.Description = k.help
		s.Properties[k.name] = &k.value
	}
	return s
}

var (
	anything = schema{}
	aText    = schema{Type: "string"}
	aBoolean = schema{Type: "boolean"}
	aWord    = schema{Types: []string{"string", "number", "boolean"}} // which is read as it is written
)

func aNumber(least, most float64) schema {
	return schema{Type: "number", Minimum: &least, Maximum: &most}
}

func aWhole(least, most float64) schema {
	return schema{Type: "integer", Minimum: &least, Maximum: &most}
}

func aChoice[Word ~string](words ...Word) (s schema) {
	for _, word := range words {
		s.Enum = append(s.Enum, string(word))
	}
	return byDefault(s, words[0])
}

func aSection(service sdk.Service) schema { return defined(string(service)) }

// defined wraps its reference, since draft 7 ignores whatever stands beside one.
func defined(name string) schema { return schema{AllOf: []*schema{{Ref: "#/definitions/" + name}}} }

// named is a mapping whose keys the user chooses.
func named(value schema) schema {
	return schema{Types: []string{"object", "null"}, AdditionalProperties: &value}
}

func listOf(element schema) schema { return schema{Type: "array", Items: &element} }

func oneOrMore(element schema) schema { return either(listOf(element), element) }

func either(forms ...schema) (s schema) {
	for _, form := range forms {
		s.AnyOf = append(s.AnyOf, &form)
	}
	return s
}

func byDefault(s schema, value any) schema {
	s.Default, _ = json.Marshal(value) // defaults are JSON values
	return s
}
