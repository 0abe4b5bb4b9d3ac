package task

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
)

// A Finding is something wrong or suspicious in a task.
type Finding struct {
	Position string `json:"position,omitempty"` // as file:line, or the --set argument
	Message  string `json:"message"`
}

func (f Finding) String() string {
	if f.Position == "" {
		return f.Message
	}
	return f.Position + ": " + f.Message
}

// Mistakes is the error for a task that cannot be read. Its text has a line for each.
type Mistakes []Finding

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, finding := range m {
		lines[i] = finding.String()
	}
	return strings.Join(lines, "\n")
}

// mostAlike caps the mistakes of one sort in one file, so that a fault in every row hides no other.
const mostAlike = 5

// A Log collects findings, and keeps the first few of each sort. The zero value is empty.
type Log struct {
	findings []Finding
	met      int // with those that were not kept
	sorts    map[findingSort]*tally
}

type findingSort struct{ file, format string }

type tally struct{ count, last int }

// Addf records a finding, unless it is there already. Those with one file and format are of one sort.
func (l *Log) Addf(position, format string, args ...any) {
	sort := findingSort{strings.TrimRight(position, ":0123456789"), format}
	if l.sorts == nil {
		l.sorts = map[findingSort]*tally{}
	}
	if l.sorts[sort] == nil {
		l.sorts[sort] = &tally{}
	}
	alike := l.sorts[sort]
	if alike.count < mostAlike {
		finding := Finding{position, fmt.Sprintf(format, args...)}
		if slices.Contains(l.findings, finding) {
			return
		}
		alike.last = len(l.findings)
		l.findings = append(l.findings, finding)
	}
	alike.count++
	l.met++
}

// Findings lists what was kept, in order, and says how many were not.
func (l *Log) Findings() []Finding {
	findings := append([]Finding{}, l.findings...)
	for _, alike := range l.sorts {
		if alike.count > mostAlike {
			findings[alike.last].Message += fmt.Sprintf(" (and %d more like it)", alike.count-mostAlike)
		}
	}
	return findings
}

func (l *Log) err() error {
	if len(l.findings) == 0 {
		return nil
	}
	return mistake.Mark(Mistakes(l.Findings()))
}

// unreadable records that a file named at position could not be read.
func (l *Log) unreadable(position, path string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	l.Addf(position, "cannot read %s: %v", path, err)
}

// A suggestion looks for the nearest word only when it is printed, which most in a long table are not.
type suggestion struct {
	word  string
	known []string
}

func (s suggestion) String() string { return mistake.Suggest(s.word, s.known) }
