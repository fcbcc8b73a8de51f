package solver

import (
	"cmp"
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ResumeThread needs the handle of the thread, which os/exec closes.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// startConfined starts cmd in a job object, whose processes Windows ends when
// our handle to it closes, however we end. It is suspended until it has joined,
// or a process that it started first would be left outside.
func startConfined(cmd *exec.Cmd) (killTree func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating its job object: %w", err)
	}
	killTree = func() { _ = windows.CloseHandle(job) }
	noHandle := cmd.Process.WithHandle(func(process uintptr) { err = resumeInJob(job, process) })
	if err := cmp.Or(noHandle, err); err != nil {
		killTree()
		return nil, fmt.Errorf("joining its job object: %w", err)
	}
	return killTree, nil
}

func resumeInJob(job windows.Handle, process uintptr) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	if err := windows.AssignProcessToJobObject(job, windows.Handle(process)); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(process); windows.NTStatus(status) != windows.STATUS_SUCCESS {
		return windows.NTStatus(status)
	}
	return nil
}
