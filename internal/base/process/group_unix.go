//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// stopWithChildren makes cancelling cmd kill its children too, such as a compiler that a shell
// started. It gives the program a process group of its own, and kills the whole group.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
