//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"
	psutil "github.com/shirou/gopsutil/v4/process"
)

// wardenScript waits on the lifeline, a pipe that only this process holds, so that it ends when
// we die. The shell then takes its process group and the folders with it. It needs no help from
// the group's members, which may be frozen, half started or in any language.
// The folders come in the environment: on the command line, pkill -f abl would match them.
const wardenScript = `trap '' HUP TERM; eval "set -- $FOLDERS"; while read -r line; do strays=$line; done; kill -s TERM 0
command -p rm -rf -- "$@" || command -p rm -rf -- "$@"; command -p rm -f -- ${strays:+"$strays"*}; kill -s KILL 0`

// A group is a process group. Its leader is the warden, which also keeps its id from being reused.
type group struct {
	warden   *exec.Cmd
	lifeline io.WriteCloser
}

func newGroup(folders []string) (*group, error) {
	warden := exec.Command("/bin/sh", "-c", wardenScript, "warden")
	warden.Env = []string{"FOLDERS=" + shellquote.Join(folders...)}
	warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := warden.StdinPipe()
	if err == nil {
		err = warden.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up after child processes: %w", err)
	}
	return &group{warden: warden, lifeline: lifeline}, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.warden.Process.Pid}
	return cmd.Start()
}

// adopt tells the warden of more files to remove. If it has gone, there is nobody else to tell.
func (g *group) adopt(prefix string) { _, _ = fmt.Fprintln(g.lifeline, prefix) }

// freeze stops every process but the warden.
func (g *group) freeze() {
	_ = syscall.Kill(-g.warden.Process.Pid, syscall.SIGSTOP)
	_ = g.warden.Process.Signal(syscall.SIGCONT)
}

func (g *group) kill() {
	_ = syscall.Kill(-g.warden.Process.Pid, syscall.SIGKILL)
	_ = g.lifeline.Close()
	_ = g.warden.Wait()
}

// usage is the resident size of the group's processes, in bytes, and the CPU time that they have had.
func (g *group) usage() (memory uint64, cpu time.Duration) {
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		if id, _ := syscall.Getpgid(int(pid)); id != g.warden.Process.Pid {
			continue
		}
		member := &psutil.Process{Pid: pid}
		if info, err := member.MemoryInfo(); err == nil {
			memory += info.RSS
		}
		if times, err := member.Times(); err == nil {
			cpu += time.Duration((times.User + times.System) * float64(time.Second))
		}
	}
	return memory, cpu
}
