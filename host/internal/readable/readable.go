// Package readable writes text, JSON and spreadsheets' cells for people to read.
package readable

import (
	"bytes"
	"encoding/json"
)

// JSON is a value indented, and with the < and > of rules left as they are.
func JSON(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}
