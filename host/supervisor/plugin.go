package supervisor

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/search"
)

// A Plugin is a running backend.
type Plugin struct {
	Location
	Description *sdk.Description
	// Backend implements the interface of the described service: sdk.Perceiver, sdk.Detector,
	// sdk.Inducer or sdk.Abducer, and sdk.Prover if it declares sdk.Proves.
	Backend sdk.Backend

	timeouts Timeouts
	process  *process
	client   *plugin.Client
	stopping sync.Once
}

// launch runs a plugin as far as its description.
func (s *Supervisor) launch(ctx context.Context, name string, threads int) (*Plugin, error) {
	location, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	var args []string
	if location.Kind == Bundled {
		args = append(slices.Clone(s.Args), name)
	}
	identity, announcement, err := sdk.HostTLS()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(location.Path, args...)
	// These bound the threads that a backend does not start itself: those of Go's collector, and of BLAS.
	cmd.Env = []string{announcement, "GOMAXPROCS=" + strconv.Itoa(threads), "OMP_NUM_THREADS=" + strconv.Itoa(threads)}
	p := &Plugin{Location: location, timeouts: s.Timeouts.withDefaults()}
	if p.process, err = newProcess(cmd); err != nil {
		return nil, fmt.Errorf("plugin %s: %w", name, err)
	}
	p.client = plugin.NewClient(p.clientConfig(s.Log, identity))
	if err := p.connect(ctx); err != nil {
		p.process.kill(err)
		p.Stop()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, err
	}
	return p, nil
}

func (p *Plugin) clientConfig(log hclog.Logger, identity *tls.Config) *plugin.ClientConfig {
	if log == nil {
		log = hclog.NewNullLogger()
	}
	log = log.Named(filepath.Base(p.Name))
	return &plugin.ClientConfig{
		HandshakeConfig:  sdk.Handshake,
		Plugins:          plugin.PluginSet{},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		TLSConfig:        identity,
		GRPCDialOptions:  append(sdk.DialOptions(), warnOfLongCalls(log, p.timeouts.Call)),
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: p.process.sockets},
		StartTimeout:     2 * p.timeouts.Start, // ours comes first, and says more
		Logger:           relay{Logger: hclog.NewNullLogger(), plugin: log},
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, _ string) (runner.Runner, error) {
			p.process.cmd.Env = slices.Concat(template.Env, p.process.cmd.Env)
			return p.process, nil
		},
	}
}

// A relay drops go-plugin's own remarks, which our errors cover, and passes on the plugin's.
type relay struct {
	hclog.Logger
	plugin hclog.Logger
}

func (r relay) Named(name string) hclog.Logger {
	if name == processName {
		return untimed{r.plugin}
	}
	return r
}

// untimed drops the second timestamp, which go-plugin adds to the lines that a user may see.
type untimed struct{ hclog.Logger }

func (u untimed) Info(message string, args ...any) { u.Logger.Info(message, withoutTime(args)...) }
func (u untimed) Warn(message string, args ...any) { u.Logger.Warn(message, withoutTime(args)...) }

// Error keeps the stacks of a Go program's crash, which go-plugin passes on bare, for the debug log.
func (u untimed) Error(message string, args ...any) {
	if len(args) == 0 && !strings.HasPrefix(message, "[ERROR]") {
		u.Debug(message)
	} else {
		u.Logger.Error(message, withoutTime(args)...)
	}
}

func withoutTime(args []any) []any {
	if last := len(args) - 2; last >= 0 && args[last] == "timestamp" {
		return args[:last]
	}
	return args
}

func (p *Plugin) connect(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { p.process.kill(ctx.Err()) })()
	defer p.process.killAfter(p.timeouts.Start, "did not start").Stop()
	protocol, err := p.client.Client()
	if fault := handshakeFault(p.process.greeting()); fault != nil {
		return fmt.Errorf("plugin %s %w%s", p.Name, fault, p.process.output.quote())
	}
	if err != nil {
		return p.explain(fmt.Errorf("%w: %w", sdk.ErrDisconnected, err))
	}
	conn := protocol.(*plugin.GRPCClient).Conn
	if p.Backend, p.Description, err = sdk.Connect(ctx, conn, p.explain); err != nil {
		return err
	}
	if reasoner, ok := p.Backend.(sdk.Deducer); ok && p.Description.Can(sdk.DeducesOnly) {
		p.Backend, p.Description = search.New(reasoner), search.Describe(p.Description)
	}
	go p.watch(conn)
	return nil
}

// handshakeFault says what is wrong with the first line that a plugin printed, if it printed any.
func handshakeFault(line string) error {
	fields := strings.Split(strings.TrimSpace(line), "|")
	switch version := strconv.Itoa(int(sdk.Handshake.ProtocolVersion)); {
	case line == "":
		return nil
	case len(fields) < 5 || fields[0] != strconv.Itoa(plugin.CoreProtocolVersion):
		return fmt.Errorf("printed %.200q before its handshake, which must come first on standard output; print to standard error instead", line)
	case fields[1] != version:
		return fmt.Errorf("speaks version %s of the protocol, but this abl speaks version %s; use a plugin made for this abl", fields[1], version)
	case len(fields) < 6 || fields[5] == "":
		return errors.New("gave no certificate in its handshake; abl talks to plugins only over mutual TLS")
	default:
		return nil
	}
}

// explain adds to the error of a call what became of the process.
func (p *Plugin) explain(err error) error {
	if mistake.Is(err) {
		return err
	}
	if errors.Is(err, sdk.ErrDisconnected) {
		select {
		case <-p.process.ended:
			return fmt.Errorf("plugin %s %w%s", p.Name, p.process.fate(), p.process.output.quote())
		case <-time.After(exitWait):
			err = fmt.Errorf("%w%s", err, p.process.output.quote())
		}
	}
	return fmt.Errorf("plugin %s: %w", p.Name, err)
}

// exitWait is how long after its connection a dying process may take to end.
const exitWait = 3 * time.Second

// watch kills a plugin that stops answering health checks, which a busy one still answers.
// It counts misses rather than time, so that a host that was suspended blames nobody.
func (p *Plugin) watch(conn *grpc.ClientConn) {
	const allowedMisses = 10
	health, interval := grpc_health_v1.NewHealthClient(conn), p.timeouts.Silence/allowedMisses
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for misses := 0; misses < allowedMisses; {
		select {
		case <-p.process.ended:
			return
		case <-ticker.C:
		}
		ctx, cancel := context.WithTimeout(context.Background(), interval)
		_, err := health.Check(ctx, &grpc_health_v1.HealthCheckRequest{Service: plugin.GRPCServiceName})
		cancel()
		if misses++; status.Code(err) != codes.DeadlineExceeded {
			misses = 0
		}
	}
	p.process.kill(fmt.Errorf("froze: it answered no health check for %v", p.timeouts.Silence))
}

// Stop ends the plugin and its children, and removes its folder. It may be called again.
func (p *Plugin) Stop() {
	p.stopping.Do(func() {
		p.process.blame(errors.New("was stopped"))
		defer p.process.killAfter(p.timeouts.Stop, "did not stop").Stop()
		p.client.Kill()
		p.process.ward.Clear()
	})
}
