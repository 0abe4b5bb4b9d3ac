package horn

import (
	"fmt"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/process"
)

// LocateLibrary finds a solver that is a library of SWI-Prolog's, which Drive then calls.
func LocateLibrary(library *process.Tool, librarySetting, swiplSetting string) (*process.Command, error) {
	path, err := library.Find(librarySetting)
	if err != nil {
		return nil, err
	}
	swipl, err := process.SWIProlog.Find(swiplSetting)
	if err != nil {
		return nil, fmt.Errorf("%s needs it, but %w", library.Name, err)
	}
	// By default SWI-Prolog reads the user's settings, and carries on after a syntax error.
	return &process.Command{Path: swipl, Args: []string{"-q", "-f", "none", "--on-error=halt", "-g", "abl_main", "-t", "halt", path}}, nil
}

// Drive has the command load a driver that defines abl_main, the background, and the declarations.
// The driver prints what ParseReport reads.
func Drive(command *process.Command, task *Task, driver, declarations string) {
	command.Files = map[string]string{"driver.pl": driver, "background.pl": ":- encoding(utf8).\n" + task.Background, "task.pl": ":- encoding(utf8).\n" + declarations}
	command.Args = append(command.Args, "driver.pl", "background.pl", "task.pl")
}

// A Report is a driver's output: lines of "abl KEY VALUE" among any others.
type Report struct {
	Version string
	Clauses []logic.Rule
	Verdict string // the last thing that it prints; "" if it did not get there
}

// ParseReport reads a driver's output, up to its last whole line.
func ParseReport(stdout string) (report Report, err error) {
	for line := range strings.Lines(stdout) {
		line, ours := strings.CutPrefix(line, "abl ")
		if !ours || !strings.HasSuffix(line, "\n") {
			continue
		}
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "version":
			report.Version = value
		case "verdict":
			report.Verdict = value
		case "clause":
			clause, err := prolog.ParseRule(value)
			if err != nil {
				return report, err
			}
			report.Clauses = append(report.Clauses, clause)
		}
	}
	return report, nil
}

// Answer starts an answer that has no verdict yet.
func (r Report) Answer() *Answer { return &Answer{Outcome: sdk.Crashed, Version: r.Version} }

// SoftTimeout is the limit to give the solver, in seconds, so that it can answer before it is killed.
func (t *Task) SoftTimeout() float64 { return process.SoftLimit(t.Timeout).Seconds() }
