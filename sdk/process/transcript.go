package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	transcriptFormat = 1

	recordFile  = "call.json"
	stdoutFile  = "stdout.txt"
	stderrFile  = "stderr.txt"
	inputFolder = "input"
)

// A record is a transcript's call.json.
type record struct {
	Format  int      `json:"format"`
	Command *Command `json:"command"`
	Result  *Result  `json:"result"` // nil until the call ends
}

// beginTranscript keeps the input first, so that a call that never ends can be repeated too.
func (r *Runner) beginTranscript(command *Command) (string, error) {
	if r.Transcripts == "" {
		return "", nil
	}
	folder, err := nextFolder(r.Transcripts, command.Name)
	if err != nil {
		return "", err
	}
	input := filepath.Join(folder, inputFolder)
	if err := os.Mkdir(input, 0o777); err != nil {
		return "", err
	}
	return folder, errors.Join(writeFiles(input, command.Files), writeRecord(folder, command, nil))
}

func nextFolder(root, name string) (string, error) {
	if err := os.MkdirAll(root, 0o777); err != nil {
		return "", err
	}
	for number := 1; ; number++ {
		folder := filepath.Join(root, fmt.Sprintf("%s-%03d", name, number))
		if err := os.Mkdir(folder, 0o777); !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
	}
}

func endTranscript(command *Command, result *Result) error {
	if result.Transcript == "" {
		return nil
	}
	streams := map[string]string{stdoutFile: result.Stdout, stderrFile: result.Stderr}
	return errors.Join(writeFiles(result.Transcript, streams), writeRecord(result.Transcript, command, result))
}

func writeRecord(folder string, command *Command, result *Result) error {
	text, err := json.MarshalIndent(record{Format: transcriptFormat, Command: command, Result: result}, "", "  ")
	if err != nil {
		return err
	}
	return writeFiles(folder, map[string]string{recordFile: string(text) + "\n"})
}

// ReadTranscript reads a finished call back, to run it again or to parse its output.
func ReadTranscript(folder string) (*Command, *Result, error) {
	files, err := readFiles(folder)
	if err != nil {
		return nil, nil, err
	}
	var kept record
	if err := json.Unmarshal([]byte(files[recordFile]), &kept); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filepath.Join(folder, recordFile), err)
	}
	if kept.Format != transcriptFormat || kept.Command == nil || kept.Result == nil {
		return nil, nil, fmt.Errorf("%s is not the transcript of a finished call, in format %d", folder, transcriptFormat)
	}
	kept.Result.Stdout, kept.Result.Stderr, kept.Result.Transcript = files[stdoutFile], files[stderrFile], folder
	kept.Command.Files, err = readFiles(filepath.Join(folder, inputFolder))
	return kept.Command, kept.Result, err
}

func readFiles(folder string) (map[string]string, error) {
	entries, err := os.ReadDir(folder)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			text, readErr := os.ReadFile(filepath.Join(folder, entry.Name()))
			files[entry.Name()], err = string(text), errors.Join(err, readErr)
		}
	}
	return files, err
}
