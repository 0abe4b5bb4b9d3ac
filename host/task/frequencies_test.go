package task_test

import "testing"

func TestFrequencies(t *testing.T) {
	for setting, want := range map[string][][]float64{
		"{ripe: 0.25}":                                         {nil, {0.75, 0.25}},
		"{ripe: 25%, fruit: uniform}":                          {{1. / 3, 1. / 3, 1. / 3}, {0.75, 0.25}},
		"{fruit: [0.5, 0.25, 0.25]}":                           {{0.5, 0.25, 0.25}, nil},
		"{fruit: {7: 0.5, apple: 0.125, Blood Orange: 0.375}}": {{0.125, 0.375, 0.5}, nil},
	} {
		same(t, load(t, nil, "concepts.ripe={}", "frequencies="+setting).Problem.Frequencies, want)
	}
}

func TestFrequencyMistakes(t *testing.T) {
	for setting, want := range map[string]string{
		"{rip: 0.5}":                    `did you mean "ripe"`,
		"{ripe: 30}":                    "above 0 and below 1",
		"{ripe: [0.5, 0.5]}":            "above 0 and below 1",
		"{fruit: 0.5}":                  "a list of 3 shares",
		"{fruit: [0.5, 0.4, 0.3]}":      "add up to 1.2",
		"{fruit: {apple: 0.5, 7: 0.5}}": `leave out the class "Blood Orange"`,
		"{fruit: {aple: 0.5}}":          `has no class "aple"`,
		"0.5":                           "must be a mapping",
	} {
		_, err := tryLoad(t, nil, "concepts.ripe={}", "frequencies="+setting)
		wantMistakes(t, err, "--set..."+want)
	}
	_, err := tryLoad(t, nil, "concepts.fruit.new=auto", "frequencies.fruit=uniform")
	wantMistakes(t, err, "--set...may have new classes")
}
