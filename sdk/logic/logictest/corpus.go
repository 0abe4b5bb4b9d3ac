package logictest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"example.com/abl/sdk/mistake"
)

// A Verdict says how a reader fared with a file, short of misreading it.
type Verdict string

// The verdicts.
const (
	Agreed  Verdict = "agreed"  // with the file's own system
	Read    Verdict = "read"    // but that system gave nothing to compare with
	Refused Verdict = "refused" // with a reason and a place
	Invalid Verdict = "invalid" // and refused by that system too
)

// Corpus checks, as a subtest, each file under the folder that ABL_CORPUS names whose name fits
// the pattern. It logs how many got each verdict.
func Corpus(t *testing.T, pattern string, check func(t *testing.T, path string) Verdict) {
	folder := os.Getenv("ABL_CORPUS")
	if folder == "" {
		t.Skip("ABL_CORPUS names no folder of other people's programs")
	}
	counts := map[Verdict]int{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if fits, _ := filepath.Match(pattern, filepath.Base(path)); fits && !entry.IsDir() {
			verdict := Verdict("skipped")
			if !t.Run(path, func(t *testing.T) { verdict = check(t, filepath.Join(folder, path)) }) {
				verdict = "failed"
			}
			counts[verdict]++
		}
		return err
	})
	if err != nil || len(counts) == 0 {
		t.Fatalf("%s has no file named %s: %v", folder, pattern, err)
	}
	t.Log(counts)
}

var nameless = regexp.MustCompile(`syntax error|unexpected character|unknown directive`)

// Refusal wants a mistake, which names the construct unless the file is invalid.
func Refusal(t *testing.T, err error, isInvalid func() bool) Verdict {
	t.Helper()
	t.Logf("%.300v", err)
	switch {
	case !mistake.Is(err):
		t.Error("this is not marked as the user's mistake")
	case !nameless.MatchString(err.Error()):
		return Refused
	case !isInvalid():
		t.Error("the file is valid, and the message names no construct")
	}
	return Invalid
}
