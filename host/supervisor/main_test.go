//go:build unix

package supervisor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// TestMain lets the test binary play a plugin, or a host that will be killed.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == "serve":
		sdk.Serve(func(log hclog.Logger) sdk.Backend { return &actor{log: log} })
	case len(os.Args) == 2 && os.Args[1] == "stock":
		plugin.Serve(&plugin.ServeConfig{HandshakeConfig: sdk.Handshake, GRPCServer: plugin.DefaultGRPCServer,
			Plugins: plugin.PluginSet{"none": noServices{}}})
	case len(os.Args) == 3 && os.Args[1] == "host":
		playHost(os.Args[2])
	default:
		m.Run()
	}
}

type noServices struct {
	plugin.Plugin
	plugin.GRPCPlugin
}

func (noServices) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func newSupervisor() *Supervisor {
	self, _ := os.Executable()
	return &Supervisor{Executable: self, Args: []string{"serve"}, Bundled: []string{"actor"}}
}

var actorSpec = Spec{Name: "actor", Service: sdk.Abduction}

// playHost has a plugin act, and then waits to be killed.
func playHost(name string) {
	s := newSupervisor()
	if _, _, err := s.TempDir(); err != nil {
		panic(err)
	}
	p, err := s.Start(context.Background(), Spec{Name: name, Service: sdk.Abduction})
	if err != nil {
		panic(err)
	}
	panic(perform(context.Background(), p, os.Getenv("ACT")))
}

// An actor does what the dialect of a request tells it to.
type actor struct {
	log     hclog.Logger
	scratch string
}

func perform(ctx context.Context, p *Plugin, act string) error {
	_, err := p.Backend.(sdk.Abducer).Deduce(ctx, &sdk.DeduceRequest{Knowledge: &sdk.Knowledge{Dialect: sdk.Dialect(act)}})
	return err
}

func (a *actor) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{Name: "actor", Service: sdk.Abduction}, nil
}

func (a *actor) Configure(_ context.Context, config *sdk.Config) error {
	a.scratch = config.Scratch
	act, _ := config.Options["act"].(string)
	return a.act(act)
}

func (a *actor) Deduce(_ context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	return &sdk.DeduceResponse{}, a.act(string(req.Knowledge.Dialect))
}

// Abduce does no work, so that a benchmark times only the boundary.
func (a *actor) Abduce(_ context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	results := make([]sdk.Abduced, len(req.Examples))
	for i, example := range req.Examples {
		results[i] = sdk.Abduced{Outcome: sdk.Optimal, Posteriors: example.Beliefs}
	}
	return &sdk.AbduceResponse{Results: results}, nil
}

func (a *actor) act(script string) error {
	for step := range strings.FieldsSeq(script) {
		switch step {
		case "refuse":
			return mistake.Errorf("a.lp:3: no")
		case "log":
			a.log.Info("hello", "count", 3)
		case "spawn":
			child := exec.Command("/bin/sh", "-c", `trap '' TERM; echo data >"$0/file"; echo $PPID $$ >"$PIDS"; exec sleep 600`, a.scratch)
			child.Stderr = os.Stderr
			if err := child.Start(); err != nil {
				return err
			}
		case "flood":
			_, _ = syscall.Write(1, make([]byte, 1<<20))
		case "work":
			time.Sleep(2500 * time.Millisecond)
		case "hang":
			time.Sleep(time.Hour)
		case "exit":
			fmt.Println("last words")
			os.Exit(3)
		case "panic":
			go panic("in another goroutine")
			time.Sleep(time.Hour)
		case "allocate":
			_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20})
			runtime.KeepAlive(make([]byte, 1<<30))
		case "threads":
			return fmt.Errorf("Go has %d, OpenMP %s", runtime.GOMAXPROCS(0), os.Getenv("OMP_NUM_THREADS"))
		case "freeze":
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
			time.Sleep(time.Hour)
		}
	}
	return nil
}

// isolate gives the test its own temporary folder, and wants it empty at the end.
func isolate(t testing.TB) string {
	root, err := os.MkdirTemp("/tmp", "t") //nolint:usetesting // t.TempDir is too long to hold sockets
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PIDS", filepath.Join(t.TempDir(), "pids"))
	t.Setenv("TMPDIR", root)
	t.Cleanup(func() {
		if err := os.Remove(root); err != nil {
			t.Errorf("files were left behind: %v", err)
		}
	})
	return root
}

func start(t testing.TB, s *Supervisor) *Plugin {
	p, err := s.Start(t.Context(), actorSpec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Stop)
	return p
}

// install writes a plugin as a shell script.
func install(t *testing.T, folder, name, script string) string {
	path := filepath.Join(folder, prefix+name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// family waits for the ids of a plugin and its child.
func family(t *testing.T) (parent, child int) {
	eventually(t, "the plugin's child", func() bool {
		text, _ := os.ReadFile(os.Getenv("PIDS"))
		_, err := fmt.Sscanf(string(text), "%d %d\n", &parent, &child)
		return err == nil
	})
	return parent, child
}

// wantGone takes a zombie as gone: in a container, nothing may be there to reap orphans.
func wantGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, fmt.Sprint("the end of process ", pid), func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}
