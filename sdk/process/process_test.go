//go:build unix

package process_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

// family starts a child that ignores TERM, leaves a temporary file and a stray one, and says who is to be gone.
const family = `trap '' TERM; sleep 600 & touch "$TMPDIR/litter" "$TMPDIR/../stray-$$-1"; echo $$ $! >"$PIDS.new"; mv "$PIDS.new" "$PIDS"; `

// TestMain lets the test binary act as a plugin that runs a solver, and as a solver that hoards memory.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "plugin":
		_, _ = new(process.Runner).Run(context.Background(), shell("sleep 1; "+family+"wait")) // time to tell the warden
	case "clear":
		dieWhileClearing()
	case "hoard":
		hoard := strings.Repeat("x", 200<<20)
		time.Sleep(time.Minute)
		fmt.Println(len(hoard))
	default:
		os.Exit(m.Run())
	}
}

func shell(script string) *process.Command {
	strays := filepath.Join(os.TempDir(), "stray-%d-")
	return &process.Command{Name: "mock", Path: "/bin/sh", Args: []string{"-c", script}, Timeout: time.Minute, Strays: strays}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// wantNothingLeft checks, when the test ends, that the family and its files are gone.
// It returns a function that waits for the family to start.
func wantNothingLeft(t *testing.T) (await func()) {
	root, pids := t.TempDir(), filepath.Join(t.TempDir(), "pids")
	t.Setenv("TMPDIR", root)
	t.Setenv("PIDS", pids)
	await = func() { eventually(t, "the solver", func() bool { _, err := os.Stat(pids); return err == nil }) }
	t.Cleanup(func() {
		await()
		text, _ := os.ReadFile(pids)
		for word := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(word)
			eventually(t, "the end of process "+word, func() bool {
				stat, _ := os.ReadFile("/proc/" + word + "/stat")
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
			})
		}
		eventually(t, "the folder to go", func() bool { entries, _ := os.ReadDir(root); return len(entries) == 0 })
	})
	return await
}

func TestMisbehaviour(t *testing.T) {
	for _, c := range []struct {
		title, script string
		timeout       time.Duration
		ending        process.Ending
		fate          string
	}{
		{"forks", "exit 0", time.Minute, process.Exited, "no answer"},
		{"fails", "exit 3", time.Minute, process.Exited, "exit status 3"},
		{"crashes", "kill -s KILL $$", time.Minute, process.Signalled, "signal: killed"},
		{"hangs", "wait", time.Second, process.TimedOut, "time limit"},
		{"freezes", "kill -s STOP 0", time.Second, process.TimedOut, "time limit"},
		{"floods", "yes", time.Minute, process.Flooded, "printing 64 MB"},
		{"floods one line", "cat /dev/zero >&2", time.Minute, process.Flooded, "printing 64 MB"},
		{"has a child that hoards", `"$SELF" hoard`, time.Minute, process.OutOfMemory, "memory limit"},
	} {
		t.Run(c.title, func(t *testing.T) {
			wantNothingLeft(t)
			self, _ := os.Executable()
			command := shell(family + "echo so far; " + c.script)
			command.Timeout, command.Env = c.timeout, []string{"SELF=" + self}
			result, err := (&process.Runner{Memory: 100 << 20}).Run(t.Context(), command)
			if err != nil {
				t.Fatal(err)
			}
			if result.Ending != c.ending || !strings.Contains(result.Failure("mock").Error(), c.fate) {
				t.Errorf("got %q: %v; want %q and %q", result.Ending, result.Failure("mock"), c.ending, c.fate)
			}
			if size := len(result.Stdout) + len(result.Stderr); !strings.HasPrefix(result.Stdout, "so far\n") || size > 3<<20 {
				t.Errorf("kept %d bytes, starting %.20q", size, result.Stdout)
			}
		})
	}
}

func TestLongOutputKeepsWholeLinesOfBothEnds(t *testing.T) {
	result, err := new(process.Runner).Run(t.Context(), shell("echo first; yes 'a long line' | head -n 400000; echo last"))
	if err != nil {
		t.Fatal(err)
	}
	rest := strings.ReplaceAll(result.Stdout, "a long line\n", "")
	if matched, _ := filepath.Match(`first`+"\n"+`\[* bytes left out]`+"\nlast\n", rest); !matched || !result.Succeeded() {
		t.Errorf("got %.200q, which %s", rest, result.Fate())
	}
}

func TestFailureQuotesNoControlCharacters(t *testing.T) {
	result := process.Result{Ending: process.Exited, Status: 1, Stderr: "\x1b[2Jgone\n"}
	if got, want := result.Failure("mock").Error(), "mock crashed (exit status 1); its last output:\n   [2Jgone"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCancelling(t *testing.T) {
	await := wantNothingLeft(t)
	session, err := new(process.Runner).Start(t.Context(), *shell(family + "yes"))
	if err != nil {
		t.Fatal(err)
	}
	await()
	if _, err := session.Close(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestKilledPluginLeavesNothing(t *testing.T) {
	await := wantNothingLeft(t)
	self, _ := os.Executable()
	plugin := exec.Command(self, "plugin")
	if err := plugin.Start(); err != nil {
		t.Fatal(err)
	}
	await()
	_, _ = plugin.Process.Kill(), plugin.Wait()
}

// dieWhileClearing kills this process as soon as one of a ward's folders has gone.
func dieWhileClearing() {
	first, second := process.PrivateName(os.TempDir()), process.PrivateName(os.TempDir())
	ward, _ := process.NewWard(first, second)
	file := filepath.Join(second, "file")
	_ = os.WriteFile(file, nil, 0o600)
	for i := range 2000 { // so that the second takes a while to remove
		_ = os.Link(file, file+strconv.Itoa(i))
	}
	go ward.Clear()
	for range time.Tick(100 * time.Microsecond) {
		if _, err := os.Stat(first); err != nil {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
	}
}

func TestKillWhileClearingLeavesNothing(t *testing.T) {
	root := t.TempDir()
	t.Setenv("TMPDIR", root)
	self, _ := os.Executable()
	if err := exec.Command(self, "clear").Run(); !strings.Contains(fmt.Sprint(err), "killed") {
		t.Fatalf("got %v", err)
	}
	eventually(t, "the folders to go", func() bool { entries, _ := os.ReadDir(root); return len(entries) == 0 })
}

func TestSession(t *testing.T) {
	session, err := new(process.Runner).Start(t.Context(), *shell(`read -r word; echo "$word$word"; exit 4`))
	if err != nil {
		t.Fatal(err)
	}
	_, _ = fmt.Fprintln(session.Stdin, "ha")
	var lines []string
	for scanner := bufio.NewScanner(session.Stdout); scanner.Scan(); {
		lines = append(lines, scanner.Text())
	}
	if result, err := session.Close(); err != nil || result.Status != 4 || fmt.Sprint(lines) != "[haha]" {
		t.Errorf("got %q, %+v, %v", lines, result, err)
	}
}

func TestTranscriptsRunAgain(t *testing.T) {
	runner := &process.Runner{Transcripts: filepath.Join(t.TempDir(), "calls")}
	command := shell("cat task.txt; echo warned >&2; exit 2")
	command.Files = map[string]string{"task.txt": "a task\n"}
	for _, name := range []string{"mock-001", "mock-002"} {
		result, err := runner.Run(t.Context(), command)
		if err != nil || result.Stdout != "a task\n" || result.Stderr != "warned\n" {
			t.Fatalf("got %+v, %v", result, err)
		}
		kept, keptResult, err := process.ReadTranscript(filepath.Join(runner.Transcripts, name))
		if diff := cmp.Diff(command, kept, cmpopts.IgnoreUnexported(*command)) + cmp.Diff(result, keptResult); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		command = kept
	}
	if _, _, err := process.ReadTranscript(t.TempDir()); err == nil {
		t.Error("read a transcript from an empty folder")
	}
}

func TestFind(t *testing.T) {
	install := func() string {
		path := filepath.Join(t.TempDir(), "mock")
		if err := os.WriteFile(path, nil, 0o755); err != nil {
			t.Fatal(err)
		}
		return path
	}
	onPath, inVariable, inSetting := install(), install(), install()
	t.Chdir(filepath.Dir(install()))
	for _, library := range []bool{false, true} {
		tool := process.Tool{Name: "Mock", Option: "path", Variable: "MOCK", Files: []string{"mock"}, Library: library, Advice: "ask for it"}
		for _, c := range []struct{ path, variable, setting, want string }{
			{filepath.Dir(onPath), "", "", onPath},
			{filepath.Dir(onPath), inVariable, "", inVariable},
			{filepath.Dir(onPath), inVariable, filepath.Dir(inSetting), inSetting},
			{filepath.Dir(onPath), "/absent", "", ""},
			{".", "", "", ""},
		} {
			t.Setenv("PATH", c.path)
			t.Setenv("MOCK", c.variable)
			got, err := tool.Find(c.setting)
			if got != c.want || c.want == "" && (!mistake.Is(err) || !strings.Contains(err.Error(), "ask for it")) {
				t.Errorf("%+v, library %v: got %q, %v", c, library, got, err)
			}
		}
	}
}
