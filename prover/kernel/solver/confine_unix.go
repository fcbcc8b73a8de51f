//go:build unix

package solver

import (
	"fmt"
	"os/exec"
	"syscall"
)

// watchdogScript kills its process group once its input closes, which the
// kernel sees to however we end.
const watchdogScript = `trap '' HUP INT TERM; read -r line; kill -s KILL 0`

// startConfined starts cmd so that neither it nor its descendants outlive us.
// A busy solver does not notice that its input has closed, so it shares a new
// process group with a watchdog that does.
func startConfined(cmd *exec.Cmd) (killTree func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := cmd.Process.Pid
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	// The watchdog's Cmd keeps our end of the pipe open until Wait.
	if _, err = watchdog.StdinPipe(); err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting its watchdog: %w", err)
	}
	return func() {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		_ = watchdog.Wait()
	}, nil
}
