package process

import (
	"errors"
	"os/exec"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job, whose processes Windows ends when our handle closes.
// Nothing is left to remove the folders of a process that was killed.
type group struct{ job windows.Handle }

func newGroup([]string) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return &group{job: job}, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	var assignErr error
	err := cmd.Process.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(g.job, windows.Handle(handle))
	})
	if err = errors.Join(err, assignErr); err != nil {
		_ = cmd.Process.Kill()
	}
	return err
}

func (*group) adopt(string) {}

func (*group) freeze() {}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }

// usage is the most that the job's processes have held, in bytes, and the CPU time that they have had.
func (g *group) usage() (memory uint64, cpu time.Duration) {
	var account struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		user, kernel time.Duration // in units of 100 ns
		_            [32]byte
	}
	_ = windows.QueryInformationJobObject(g.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&account)), uint32(unsafe.Sizeof(account)), nil)
	usage := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	_ = windows.QueryInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(usage)), uint32(unsafe.Sizeof(*usage)), nil)
	return uint64(usage.PeakJobMemoryUsed), 100 * (account.user + account.kernel)
}
