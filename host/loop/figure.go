package loop

import (
	"encoding/json"
	"math"
)

// A Figure is a named measurement.
type Figure struct {
	Name  string
	Value float64
}

// A storedFigure has null for a value that is not finite, since JSON has no such numbers.
type storedFigure struct {
	Name  string   `json:"name"`
	Value *float64 `json:"value"`
}

// MarshalJSON implements json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(f.Value) || math.IsInf(f.Value, 0) {
		return json.Marshal(storedFigure{Name: f.Name})
	}
	return json.Marshal(storedFigure{f.Name, &f.Value})
}

// UnmarshalJSON reads null as NaN.
func (f *Figure) UnmarshalJSON(text []byte) error {
	var stored storedFigure
	err := json.Unmarshal(text, &stored)
	if *f = (Figure{stored.Name, math.NaN()}); stored.Value != nil {
		f.Value = *stored.Value
	}
	return err
}
