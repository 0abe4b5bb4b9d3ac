//go:build unix

package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

func TestStopLeavesNothing(t *testing.T) {
	isolate(t)
	p := start(t, newSupervisor())
	for _, folder := range []string{p.process.scratch, p.process.sockets} {
		if info, err := os.Stat(folder); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is not private: %v, %v", folder, info, err)
		}
	}
	if err := perform(t.Context(), p, "flood spawn"); err != nil {
		t.Fatal(err)
	}
	plugin, child := family(t)
	warden, _ := syscall.Getpgid(plugin)
	p.Stop()
	wantGone(t, plugin, child, warden)
	wantError(t, perform(t.Context(), p, ""), "plugin actor was stopped")
}

func TestKilledHostLeavesNothing(t *testing.T) {
	foreign := install(t, t.TempDir(), "foreign", `trap '' TERM; sleep 600 & echo $$ $! >"$PIDS"; wait`)
	for _, c := range []struct{ title, name, act string }{
		{"busy", "actor", "spawn hang"}, {"frozen", "actor", "spawn freeze"}, {"starting", foreign, ""},
	} {
		t.Run(c.title, func(t *testing.T) {
			root := isolate(t)
			t.Setenv("ACT", c.act)
			host := exec.Command(newSupervisor().Executable, "host", c.name)
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _, _ = host.Process.Kill(), host.Wait() })
			plugin, child := family(t)
			warden, _ := syscall.Getpgid(plugin)
			if entries, _ := os.ReadDir(root); len(entries) != 3 {
				t.Errorf("got the folders %v, want the host's, a scratch and a socket's", entries)
			}
			_ = host.Process.Kill()
			wantGone(t, plugin, child, warden)
			eventually(t, "the folders to go", func() bool { entries, _ := os.ReadDir(root); return len(entries) == 0 })
		})
	}
}

func TestKilledPluginIsReported(t *testing.T) {
	isolate(t)
	p, failed := start(t, newSupervisor()), make(chan error)
	go func() { failed <- perform(t.Context(), p, "log spawn hang") }()
	plugin, child := family(t)
	_ = syscall.Kill(plugin, syscall.SIGKILL)
	wantError(t, <-failed, "plugin actor was killed", "out of memory", "hello")
	wantGone(t, child)
}

func TestFailedCalls(t *testing.T) {
	for act, want := range map[string][]string{
		"exit":   {"plugin actor crashed (exit status 3)", "last words"},
		"panic":  {"plugin actor crashed (exit status 2)", "panic: in another goroutine"},
		"freeze": {"plugin actor froze"},
	} {
		t.Run(act, func(t *testing.T) {
			isolate(t)
			s := newSupervisor()
			s.Timeouts.Silence = time.Second
			p := start(t, s)
			for range 2 {
				wantError(t, perform(t.Context(), p, act), want...)
			}
		})
	}
}

func TestLackOfMemoryIsNamed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces a cap on address space")
	}
	isolate(t)
	wantError(t, perform(t.Context(), start(t, newSupervisor()), "allocate"), "plugin actor ran out of memory")
}

func TestThreadsBoundTheRuntimes(t *testing.T) {
	isolate(t)
	t.Setenv("OMP_NUM_THREADS", "8")
	_, err := newSupervisor().Start(t.Context(), Spec{Name: "actor", Config: sdk.Config{Threads: 3, Options: map[string]any{"act": "threads"}}})
	wantError(t, err, "Go has 3, OpenMP 3")
}

func TestLongCallIsNotCutShort(t *testing.T) {
	isolate(t)
	s := newSupervisor()
	s.Timeouts = Timeouts{Silence: time.Second, Start: 2 * time.Second, Configure: time.Second}
	if err := perform(t.Context(), start(t, s), "work"); err != nil {
		t.Error(err)
	}
}

func TestALongCallGetsAWarningAndACrashNoStack(t *testing.T) {
	isolate(t)
	var log strings.Builder
	s := newSupervisor()
	s.Log, s.Timeouts.Call = hclog.New(&hclog.LoggerOptions{Output: &log, Level: hclog.Warn}), time.Second/2
	p := start(t, s)
	err := perform(t.Context(), p, "work panic")
	p.Stop()
	if said := fmt.Sprint(err, &log); !strings.Contains(said, "may hang") || strings.Contains(said, "[running]") {
		t.Errorf("got %s", said)
	}
}

func TestStuckPluginsStop(t *testing.T) {
	for _, act := range []string{"hang", "freeze"} {
		isolate(t)
		p := start(t, newSupervisor())
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if err := perform(ctx, p, act); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
		cancel()
		p.Stop()
		wantGone(t, p.process.cmd.Process.Pid)
	}
}

func TestFailedStarts(t *testing.T) {
	serve := fmt.Sprintf("exec %q serve actor", newSupervisor().Executable)
	for script, want := range map[string][]string{
		"echo Welcome; " + serve: {`printed "Welcome\n" before its handshake`},
		"echo; " + serve:         {`printed "\n" before its handshake`},
		`echo "1|7|unix|$TMPDIR/s|grpc|"; exec sleep 600`:       {"speaks version 7", "speaks version 1"},
		`echo "1|1|unix|$TMPDIR/s|grpc"; exec sleep 600`:        {"no certificate"},
		"echo No module named grpc >&2; exit 4":                 {"ended before its handshake (exit status 4)", "No module named grpc"},
		`echo loading >&2; exec sleep 600 # never shakes hands`: {"did not start within 1s", "loading"},
	} {
		path := install(t, t.TempDir(), "bad", script)
		isolate(t)
		s := &Supervisor{Timeouts: Timeouts{Start: time.Second}}
		_, err := s.Start(t.Context(), Spec{Name: path})
		wantError(t, err, want...)
	}
}

func TestMissingExecutable(t *testing.T) {
	root := isolate(t)
	s := newSupervisor()
	s.Executable = filepath.Join(root, "gone")
	_, err := s.Start(t.Context(), actorSpec)
	wantError(t, err, "plugin actor cannot be run", "no such file")
}

func TestStartCanBeCancelled(t *testing.T) {
	path := install(t, t.TempDir(), "slow", "exec sleep 600")
	isolate(t)
	for _, wait := range []time.Duration{0, 50 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		if _, err := newSupervisor().Start(ctx, Spec{Name: path}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
		cancel()
	}
}

func TestFailedConfiguration(t *testing.T) {
	acting := func(act string) Spec {
		return Spec{Name: "actor", Service: sdk.Abduction, Config: sdk.Config{Options: map[string]any{"act": act}}}
	}
	unwanted := acting("exit")
	unwanted.Accept = func(*sdk.Description) error { return errors.New("not this one") }
	for _, c := range []struct {
		spec    Spec
		want    string
		mistake bool
	}{
		{Spec{Name: "actor", Service: sdk.Novelty}, "plugin actor does abduction, not novelty", true},
		{unwanted, "not this one", false},
		{acting("refuse"), "a.lp:3: no", true},
		{acting("hang"), "plugin actor was not configured within 1s", false},
	} {
		isolate(t)
		s := newSupervisor()
		s.Timeouts.Configure = time.Second
		_, err := s.Start(t.Context(), c.spec)
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || mistake.Is(err) != c.mistake {
			t.Errorf("got %v (mistake: %v), want %q", err, mistake.Is(err), c.want)
		}
	}
}

func TestLogHasOnlyThePluginsLines(t *testing.T) {
	isolate(t)
	var log strings.Builder
	s := newSupervisor()
	s.Log = hclog.New(&hclog.LoggerOptions{Output: &log, DisableTime: true, Level: hclog.Trace})
	p := start(t, s)
	if err := perform(t.Context(), p, "log"); err != nil {
		t.Fatal(err)
	}
	p.Stop()
	if got := log.String(); got != "[INFO]  actor: hello: count=3\n" {
		t.Errorf("got %q", got)
	}
}

func TestLongTemporaryPath(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	p := start(t, newSupervisor())
	p.Stop()
	if _, err := os.Stat(p.process.sockets); err == nil || filepath.Dir(p.process.scratch) != long {
		t.Errorf("the socket's folder stayed, or %s is not in TMPDIR", p.process.scratch)
	}
}

func TestFindAndList(t *testing.T) {
	s, first, second := newSupervisor(), t.TempDir(), t.TempDir()
	mine := install(t, first, "mine", fmt.Sprintf("exec %q serve actor", s.Executable))
	install(t, first, "actor", "exit 1")
	install(t, second, "mine", "exit 1")
	broken := install(t, second, "broken", "exit 1")
	t.Chdir(t.TempDir())
	install(t, ".", "stray", "exit 1")
	t.Setenv("ABL_PLUGIN_PATH", ":"+first)
	t.Setenv("PATH", ".:"+second)

	var got []Location
	for _, listing := range s.List(t.Context()) {
		got = append(got, listing.Location)
		if (listing.Err != nil) != (listing.Name == "broken") || listing.Err == nil && listing.Description.Name != "actor" {
			t.Errorf("got %+v", listing)
		}
	}
	if want := []Location{{"actor", Bundled, s.Executable}, {"mine", Installed, mine}, {"broken", Installed, broken}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if found, err := s.Find("./abl-plugin-stray"); err != nil || found.Kind != ByPath || !filepath.IsAbs(found.Path) {
		t.Errorf("got %v, %v", found, err)
	}
	for name, want := range map[string]string{"mien": `did you mean "mine"?`, "stray": "unknown plugin", "./none": "cannot be run"} {
		if _, err := s.Find(name); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a mistake with %q", name, err, want)
		}
	}
}

func TestQuoteEndsAtTheCauseOfACrash(t *testing.T) {
	var output tail
	fmt.Fprint(&output, strings.Repeat("old\n", keptBytes), "fatal error: out of memory\n", strings.Repeat("frame\n", 500), "end")
	want := "; its last output:" + strings.Repeat("\n  old", quotedLines-2) + "\n  fatal error: out of memory\n  (--verbose shows the rest)"
	if got := output.quote(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestQuoteRestatesLogLines(t *testing.T) {
	var output tail
	fmt.Fprintln(&output, `{"@level":"warn","@message":"short of memory","@timestamp":"noon","free":3}`+"\n"+`{"other":1}`)
	if got, want := output.quote(), "; its last output:\n  warn: short of memory free=3\n  {\"other\":1}"; got != want {
		t.Errorf("got %q", got)
	}
}
