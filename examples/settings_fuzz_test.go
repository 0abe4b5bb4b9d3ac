package examples

import (
	"strings"
	"testing"

	"example.com/abl/sdk/mistake"
)

func FuzzSettings(f *testing.F) {
	f.Add("new=7,8 share=0.1 labelled=5% examples=20 noise=0.5 drift=blur")
	f.Fuzz(func(t *testing.T, text string) {
		req := Request{Data: "images", Settings: map[string]string{}}
		for setting := range strings.FieldsSeq(text) {
			name, value, _ := strings.Cut(setting, "=")
			req.Settings[name] = value
		}
		chosen, err := lessThan.describe().choose(req.Settings)
		if err == nil {
			err = lessThan.settle(req, chosen)
		}
		if err != nil && !mistake.Is(err) || err == nil && !(chosen.noise <= 1 && chosen.labelled.of(100) >= 0) {
			t.Errorf("got %+v, %v", chosen, err)
		}
	})
}

func FuzzSpecimen(f *testing.F) {
	f.Add("1,0,0,1,0,0,1,1,1,1,0,0,4,0,0,1,1")
	f.Fuzz(func(t *testing.T, row string) {
		if animal, ok := parseSpecimen(strings.Split(row, ",")); ok && zooGroups[animal.group] == "" {
			t.Errorf("read %+v", animal)
		}
	})
}
