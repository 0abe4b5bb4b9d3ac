package learn

import (
	"testing"

	"example.com/abl/sdk/mistake"
)

func FuzzSettings(f *testing.F) {
	for _, setting := range []string{"noisy=true", "induction.timeout=1m", "effort=fast", "command=[a, {b: 1}]"} {
		f.Add(setting)
	}
	f.Fuzz(func(t *testing.T, setting string) {
		s, err := readSettings(&Request{Settings: []string{setting}})
		if err != nil && !mistake.Is(err) || err == nil && s.timeout < 0 {
			t.Errorf("got %+v, %v", s, err)
		}
	})
}
