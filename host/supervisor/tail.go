package supervisor

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	keptBytes   = 256 << 10
	quotedLines = 20
	quotedWidth = 300
)

// goCrash starts the report of a dying Go program, whose stacks come after the cause.
var goCrash = regexp.MustCompile(`^(panic: |fatal error: |SIG[A-Z]+: )`)

// noMemory is how Go and C++ programs die of a refused allocation.
var noMemory = regexp.MustCompile(`(?m)^fatal error: .*(out of|cannot allocate) memory|^terminate called .*bad_alloc`)

// A tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(more []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-keptBytes):]
	return len(more), nil
}

func (t *tail) matches(pattern *regexp.Regexp) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return pattern.Match(t.text)
}

// quote is the end of a message about the plugin: its last lines, or "" if it wrote none.
func (t *tail) quote() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	lines := strings.FieldsFunc(string(t.text), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	if cause := slices.IndexFunc(lines, goCrash.MatchString); cause >= 0 {
		lines = append(lines[:cause+1], "(--verbose shows the rest)")
	}
	var quoted strings.Builder
	quoted.WriteString("; its last output:")
	for _, line := range lines[max(0, len(lines)-quotedLines):] {
		fmt.Fprintf(&quoted, "\n  %.*s", quotedWidth, readable(line))
	}
	return quoted.String()
}

// readable restates a line of a Go plugin's log, which is JSON, and leaves any other as it is.
func readable(line string) string {
	var entry map[string]any
	if json.Unmarshal([]byte(line), &entry) != nil || entry["@level"] == nil || entry["@message"] == nil {
		return line
	}
	words := []string{fmt.Sprintf("%v: %v", entry["@level"], entry["@message"])}
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !strings.HasPrefix(key, "@") {
			words = append(words, fmt.Sprintf("%s=%v", key, entry[key]))
		}
	}
	return strings.Join(words, " ")
}
