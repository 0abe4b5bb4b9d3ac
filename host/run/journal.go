package run

import (
	"os"
)

// A journal is the new text of several files. It is written before any of them and removed after
// the last, so a change that was cut short can be completed.
type journal struct {
	Format int               `json:"format"`
	Files  map[string]string `json:"files"`
}

func (f folder) writeTogether(files map[string]string) error {
	if err := f.writeJSON(journalFile, journal{Format, files}); err != nil {
		return err
	}
	return f.completeJournal()
}

func (f folder) completeJournal() error {
	if !f.has(journalFile) {
		return nil
	}
	var pending journal
	if err := f.readJSON(journalFile, &pending); err != nil {
		return err
	}
	// The names are fixed, since a stranger's journal could name any file.
	for _, name := range []string{checkpointFile, knowledgeFile, historyFile, resultFile} {
		if text, listed := pending.Files[name]; listed {
			if err := f.write(name, []byte(text)); err != nil {
				return err
			}
		}
	}
	return os.Remove(f.path(journalFile))
}
