package sdk

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/go-viper/mapstructure/v2"

	"example.com/abl/sdk/mistake"
)

// Version is the version of abl and of its bundled backends. A release sets it when linking.
var Version = "0.1.0-dev"

// OptionsOf lists the fields of a struct as options, with its values as their defaults.
// The tag `option` gives a field's name, `help` explains it, and `runs:"code"` sets RunsCode.
// `names:"path"` sets Path, and `scope:"local"` sets Local.
func OptionsOf(defaults any) []Option {
	var options []Option
	for field, value := range reflect.ValueOf(defaults).Fields() {
		if name := field.Tag.Get("option"); name != "" {
			options = append(options, Option{
				Name:     name,
				Default:  value.Interface(),
				Help:     field.Tag.Get("help"),
				RunsCode: field.Tag.Get("runs") == "code",
				Path:     field.Tag.Get("names") == "path",
				Local:    field.Tag.Get("scope") == "local",
			})
		}
	}
	return options
}

// Decode stores the user's options in a struct that is tagged as for OptionsOf and already
// holds the defaults. An unknown option, or a value of the wrong type, is a mistake.
func (c *Config) Decode(into any) error {
	var known []string
	for _, option := range OptionsOf(reflect.ValueOf(into).Elem().Interface()) {
		known = append(known, option.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		if !slices.Contains(known, name) {
			return mistake.Errorf("unknown option %q%s", name, mistake.Suggest(name, known))
		}
	}
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: into, TagName: "option", ErrorUnused: true, ZeroFields: true, DecodeHook: refuseFractions,
	})
	if err != nil {
		return err
	}
	return mistake.Mark(decoder.Decode(c.Options))
}

// refuseFractions stops mapstructure from truncating 2.5 to 2.
func refuseFractions(_, to reflect.Kind, value any) (any, error) {
	if number, ok := value.(float64); ok && to == reflect.Int && number != float64(int(number)) {
		return nil, fmt.Errorf("%v is not a whole number", number)
	}
	return value, nil
}
