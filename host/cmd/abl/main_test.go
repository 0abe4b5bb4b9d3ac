package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/abl/sdk/process"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"abl": main, "abl-plugin-faulty": serveFaulty, "abl-plugin-nameless": serveNameless, "abl-plugin-canned": serveCanned, "abl-plugin-adder": serveAdder})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata/scripts", nil) }

type commands = map[string]func(*testscript.TestScript, bool, []string)

// runScripts runs the scripts of a folder, which may need commands of their own.
func runScripts(t *testing.T, folder string, own commands) {
	if _, err := exec.LookPath("clingo"); err != nil && os.Getenv("ABL_REQUIRE_CLINGO") == "1" {
		t.Fatal(err)
	}
	all := commands{
		"task": writeTask, "only": only, "redraw": redraw, "falsify": falsify, "weigh": weigh, "exits": exits, "field": field, "browse": browse, "await": awaitFile,
	}
	maps.Copy(all, own)
	testscript.Run(t, testscript.Params{
		Dir:                 folder,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"ABL_SWIPL", "SLURM_CONF"} {
				if value := os.Getenv(name); value != "" {
					env.Setenv(name, value)
				}
			}
			checker, err := filepath.Abs("testdata/check_export.py")
			env.Setenv("CHECK_EXPORT", checker)
			return err
		},
		Condition: func(name string) (bool, error) {
			if name == "onnx" {
				return os.Getenv("ABL_REQUIRE_ONNX") == "1", nil
			}
			if name == "lua" {
				return clingoHasLua(), nil
			}
			if name == "chromium" {
				return hasBrowser(), nil
			}
			if name == "examples" {
				return os.Getenv("ABL_REQUIRE_EXAMPLES") == "1", nil
			}
			if solver, is := strings.CutPrefix(name, "solver:"); is {
				return slices.Contains(strings.Fields(os.Getenv("ABL_TEST_SOLVERS")), solver), nil
			}
			if name != "swipl" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := process.SWIProlog.Find("")
			return err == nil, nil
		},
		Cmds: all,
	})
}

// exits STATUS PROGRAM ARG... runs a program that must end with the status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// field FILE PATH [== JSON | >= NUMBER] checks a part of a JSON file, or with ! that it is absent.
func field(ts *testscript.TestScript, absent bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for key := range strings.SplitSeq(args[1], ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		value = object[key]
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		}
	}
	text, err := json.Marshal(value)
	ts.Check(err)
	holds := (value == nil) == absent
	if len(args) == 4 {
		number, isNumber := value.(float64)
		least, _ := strconv.ParseFloat(args[3], 64)
		holds = args[2] == "==" && string(text) == args[3] || args[2] == ">=" && isNumber && number >= least
	}
	if !holds {
		ts.Fatalf("%s is %s", args[1], text)
	}
}
