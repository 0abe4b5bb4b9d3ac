// Package mistake marks the errors that a user can fix by changing their input.
// The mark survives wrapping and the plugin boundary, and decides the exit status.
package mistake

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

type marked struct{ error }

func (m marked) Unwrap() error { return m.error }

// Errorf is fmt.Errorf for a mistake.
func Errorf(format string, args ...any) error {
	return marked{fmt.Errorf(format, args...)}
}

// Mark makes err a mistake. Nil stays nil.
func Mark(err error) error {
	if err == nil {
		return nil
	}
	return marked{err}
}

// Is reports whether err is, or wraps, a mistake.
func Is(err error) bool {
	return errors.As(err, new(marked))
}

// Suggest returns `; did you mean "x"?` for the known word nearest to a misspelt one,
// or "" when none is near.
func Suggest(word string, known []string) string {
	nearest, least := "", len([]rune(word))/3+2
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < least {
			nearest, least = candidate, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}
