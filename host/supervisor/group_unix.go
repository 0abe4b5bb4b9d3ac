//go:build unix

package supervisor

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// wardenScript waits on the lifeline, a pipe that only the host holds, so that it ends when the
// host dies. The shell then takes its process group and the folders with it. It needs no help
// from the plugin, which may be frozen, half started or in any language.
const wardenScript = `trap '' HUP TERM; read -r _; kill -s TERM 0; command -p rm -rf -- "$@" || command -p rm -rf -- "$@"; kill -s KILL 0`

// A group is a process group. Its leader is the warden, which also keeps its id from being reused.
type group struct {
	warden   *exec.Cmd
	lifeline io.Closer
}

func newGroup(folders []string) (*group, error) {
	warden := exec.Command("/bin/sh", append([]string{"-c", wardenScript, "warden"}, folders...)...)
	warden.Env = []string{}
	warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := warden.StdinPipe()
	if err == nil {
		err = warden.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up after plugins: %w", err)
	}
	return &group{warden: warden, lifeline: lifeline}, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.warden.Process.Pid}
	return cmd.Start()
}

func (g *group) kill() {
	_ = syscall.Kill(-g.warden.Process.Pid, syscall.SIGKILL)
	_ = g.lifeline.Close()
	_ = g.warden.Wait()
}
