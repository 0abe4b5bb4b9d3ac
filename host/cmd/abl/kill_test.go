//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"
	"github.com/rogpeppe/go-internal/testscript"
	psutil "github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

var (
	killCount = flag.Int("kills", 1, "how many runs of each script in testdata/kills are disturbed")
	killSeed  = flag.Uint64("kill-seed", 1, "of the victims, signals and moments")
)

func TestKills(t *testing.T) {
	runScripts(t, "testdata/kills", commands{"disturb": disturb})
	if *killCount > 1 {
		runScripts(t, "testdata/kills/more", commands{"disturb": disturb})
	}
}

// A role is what a process is to a run.
type role string

const (
	theHost  role = "host"
	terminal role = "terminal" // no process: Ctrl-C goes to the host's whole group
	aPlugin  role = "plugin"
	aSolver  role = "solver"
	aWarden  role = "warden"
)

// A blow is a signal, some time after a run has shown a step.
type blow struct {
	victim role
	signal syscall.Signal
	step   string
	delay  time.Duration
}

func (b blow) String() string {
	return fmt.Sprintf("%s for the %s, %v into %s", unix.SignalName(b.signal), b.victim, b.delay.Round(time.Millisecond), b.step)
}

// disturb ROLE,... ARG... runs abl in peace, and then again and again under a blow at one of the
// roles. Nothing may be left behind, and resuming must give what the first run gave.
func disturb(ts *testscript.TestScript, _ bool, args []string) {
	name := fnv.New64a()
	_, _ = name.Write([]byte(ts.Name()))
	random, roles := rand.New(rand.NewPCG(*killSeed, name.Sum64())), strings.Split(args[0], ",")
	line := slices.Concat([]string{"abl"}, args[1:], []string{"--threads", "1", "--out", "run"})
	calm := launch(ts, line)
	calm.mustSucceed()
	want := takeOutcome(ts)
	for range *killCount {
		b, s := calm.drawBlow(random, role(roles[random.IntN(len(roles))])), launch(ts, line)
		landed := s.strike(b, random)
		status := s.wait()
		ts.Logf("%v: landed %t, exit status %d", b, landed, status)
		launch(ts, s.resumeLine(b, status)).mustSucceed()
		if diff := cmp.Diff(want, takeOutcome(ts)); diff != "" {
			ts.Fatalf("the resumed run differs:\n%s\nThe first sitting said:\n%s", diff, &s.said)
		}
	}
}

// A sitting is one abl and its descendants. They alone are in its session, even once it has died.
type sitting struct {
	ts    *testscript.TestScript
	cmd   *exec.Cmd
	said  strings.Builder
	ended chan struct{} // when its standard error has
	steps []string
	shown sync.Map // the time at which each step was first shown, and at "" the end
}

var stepLine = regexp.MustCompile(`^[\d:]+ \[INFO\] +(\w+)(: |$)`)

func launch(ts *testscript.TestScript, line []string) *sitting {
	s := &sitting{ts: ts, cmd: exec.Command(line[0], line[1:]...), ended: make(chan struct{})}
	s.cmd.Dir, s.cmd.SysProcAttr = ts.MkAbs("."), &syscall.SysProcAttr{Setsid: true}
	s.cmd.Env = append(os.Environ(), "TMPDIR="+ts.Getenv("TMPDIR"), "ABL_CACHE="+ts.MkAbs("cache"))
	stderr, err := s.cmd.StderrPipe()
	ts.Check(err)
	ts.Check(s.cmd.Start())
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			fmt.Fprintln(&s.said, lines.Text())
			if match := stepLine.FindStringSubmatch(lines.Text()); match != nil {
				s.note(match[1])
			}
		}
		s.note("")
	}()
	return s
}

func (s *sitting) note(step string) {
	if _, seen := s.shown.LoadOrStore(step, time.Now()); !seen {
		s.steps = append(s.steps, step)
	}
}

// drawBlow takes each step of a sitting that has ended as often as the others, however short it was.
func (s *sitting) drawBlow(random *rand.Rand, victim role) blow {
	i := random.IntN(len(s.steps) - 1)
	from, _ := s.shown.Load(s.steps[i])
	to, _ := s.shown.Load(s.steps[i+1])
	signals := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM, syscall.SIGHUP}
	if victim == terminal {
		signals = []syscall.Signal{syscall.SIGINT}
	}
	delay := random.Float64() * float64(to.(time.Time).Sub(from.(time.Time)))
	return blow{victim, signals[random.IntN(len(signals))], s.steps[i], time.Duration(delay)}
}

// strike waits for the moment and for a victim. It reports whether they came before the end.
func (s *sitting) strike(b blow, random *rand.Rand) bool {
	for lot := random.Int(); ; {
		select {
		case <-s.ended:
			return false
		case <-time.After(time.Millisecond):
		}
		if shown, is := s.shown.Load(b.step); !is || time.Since(shown.(time.Time)) < b.delay {
			continue
		}
		if victims := s.cast()[b.victim]; len(victims) > 0 && syscall.Kill(victims[lot%len(victims)], b.signal) == nil {
			return true
		}
	}
}

// cast lists the living processes by role.
func (s *sitting) cast() map[role][]int {
	host, cast := s.cmd.Process.Pid, map[role][]int{}
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		if session, _ := unix.Getsid(int(pid)); session != host {
			continue
		}
		process := &psutil.Process{Pid: pid}
		if states, err := process.Status(); err != nil || slices.Contains(states, psutil.Zombie) {
			continue
		}
		parent, _ := process.Ppid()
		group, _ := unix.Getpgid(int(pid))
		its := aSolver
		switch {
		case int(pid) == host:
			its, cast[terminal] = theHost, []int{-host}
		case int(pid) == group:
			its = aWarden
		case int(parent) == host:
			its = aPlugin
		}
		cast[its] = append(cast[its], int(pid))
	}
	return cast
}

// wait returns the exit status, once no process, socket or temporary file is left.
func (s *sitting) wait() int {
	<-s.ended
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		files, _ := filepath.Glob(filepath.Join(s.ts.Getenv("TMPDIR"), "*"))
		if len(files)+len(s.cast()) == 0 {
			_ = s.cmd.Wait() // only now, so that no stranger gets the session's number
			return s.cmd.ProcessState.ExitCode()
		}
		if time.Now().After(deadline) {
			s.ts.Fatalf("left behind: %v and %v, after\n%s", s.cast(), files, &s.said)
		}
	}
}

func (s *sitting) mustSucceed() {
	if status := s.wait(); status != 0 {
		s.ts.Fatalf("%v: exit status %d, after\n%s", s.cmd.Args, status, &s.said)
	}
}

// resumeLine is the command that a host must print if it had the chance, and has left a run unfinished.
func (s *sitting) resumeLine(b blow, status int) []string {
	killed := b.victim == theHost && b.signal == syscall.SIGKILL
	said := strings.TrimSpace(s.said.String())
	if status == mistaken || strings.Contains(said, "goroutine ") {
		s.ts.Fatalf("exit status %d, after\n%s", status, said)
	}
	_, begun := os.Stat(s.ts.MkAbs("run/run.json"))
	_, finished := os.Stat(s.ts.MkAbs("run/result.json"))
	if killed || begun != nil || finished == nil {
		return append(s.cmd.Args, "--resume")
	}
	line, err := shellquote.Split(said[strings.LastIndex(said, "\n")+1:])
	if err != nil || status != failed || !slices.Contains(line, "--resume") {
		s.ts.Fatalf("exit status %d and no word of resuming, after\n%s", status, said)
	}
	return line
}

// takeOutcome removes the run folder, and returns its files without their clock times and records of sittings.
func takeOutcome(ts *testscript.TestScript) map[string]any {
	folder, files := os.DirFS(ts.MkAbs("run")), map[string]any{}
	ts.Check(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "log.txt" || strings.HasPrefix(name, "solvers/") {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		if files[name] = text; filepath.Ext(name) == ".json" {
			var value any
			ts.Check(json.Unmarshal(text, &value))
			files[name] = timeless(value)
		}
		return err
	}))
	ts.Check(os.RemoveAll(ts.MkAbs("run")))
	return files
}

func timeless(value any) any {
	object, _ := value.(map[string]any)
	maps.DeleteFunc(object, func(key string, _ any) bool { return slices.Contains([]string{"seconds", "elapsed_ns", "number"}, key) })
	for _, part := range object {
		timeless(part)
	}
	return value
}
