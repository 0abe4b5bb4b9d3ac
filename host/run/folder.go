package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"example.com/abl/host/internal/readable"
	"example.com/abl/sdk/mistake"
)

// Format is the version of the run folder, which each of its JSON files states.
const Format = 1

// The entries of a run folder.
const (
	manifestFile   = "run.json"    // written once the checks have passed: the run has begun
	resultFile     = "result.json" // written last: the run has finished
	knowledgeFile  = "knowledge.lp"
	historyFile    = "history.json"
	checkpointFile = "checkpoint.json"
	memoryFile     = "memory.json"
	journalFile    = "journal.json" // there only while several files are being replaced
	modelFolder    = "model"
	logFile        = "log.txt"
	lockFile       = ".abl-lock"
	unfinishedFile = ".tmp-" // how atomicwriter starts the name of a file that it is writing
)

// A folder is the path of a run folder.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

func (f folder) write(name string, text []byte) error {
	if err := atomicwriter.WriteFile(f.path(name), text, 0o644); err != nil {
		return fmt.Errorf("writing %s: %w", f.path(name), err)
	}
	return nil
}

func (f folder) writeJSON(name string, value any) error {
	text, err := readable.JSON(value)
	if err != nil {
		return fmt.Errorf("writing %s: %w", f.path(name), err)
	}
	return f.write(name, text)
}

func (f folder) readJSON(name string, into any) error {
	text, err := os.ReadFile(f.path(name))
	if err != nil {
		return mistake.Mark(err)
	}
	var header struct{ Format int }
	if json.Unmarshal(text, &header) == nil && header.Format > Format {
		return mistake.Errorf("%s: this version of abl reads runs of format %d, not %d; use a newer abl", f.path(name), Format, header.Format)
	}
	if err := json.Unmarshal(text, into); err != nil {
		return f.damaged(name, err)
	}
	if header.Format < 1 {
		return f.damaged(name, errors.New("it states no format"))
	}
	return nil
}

var errDamaged = errors.New("damaged")

func (f folder) damaged(name string, why error) error {
	return mistake.Errorf("%s is %w: %w", f.path(name), errDamaged, why)
}

// removeIf removes the entries whose names are picked.
func (f folder) removeIf(picked func(name string) bool) error {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if picked(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(f.path(entry.Name())))
		}
	}
	return err
}
