//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// stopWithChildren gives the program a process group, so that a compiler that a shell started ends with it.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
