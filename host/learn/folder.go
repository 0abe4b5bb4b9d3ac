package learn

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"example.com/abl/host/internal/readable"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A folder is where --out points. The empty one keeps nothing.
type folder string

func (f folder) refuseUsed() error {
	entries, err := os.ReadDir(string(f))
	switch {
	case f == "" || errors.Is(err, fs.ErrNotExist):
		return nil
	case len(entries) > 0:
		return mistake.Errorf("%s is not empty: give a new or empty folder as --out", f)
	}
	return mistake.Mark(err)
}

// transcripts makes the folder, so that a search does not run for nothing, and names a place in it.
func (f folder) transcripts(purpose string) (string, error) {
	if f == "" {
		return "", nil
	}
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return "", mistake.Errorf("cannot make the folder for --out: %w", err)
	}
	return filepath.Abs(filepath.Join(string(f), "solvers", purpose))
}

func (f folder) keep(result *Result) error {
	if f == "" {
		return nil
	}
	name := "learned.lp"
	if result.Dialect == sdk.Prolog {
		name = "learned.pl"
	}
	text, err := readable.JSON(result)
	if err != nil {
		return err
	}
	write := func(name string, text []byte) error {
		return atomicwriter.WriteFile(filepath.Join(string(f), name), text, 0o644)
	}
	return errors.Join(write(name, []byte(result.Program())), write("result.json", text))
}
