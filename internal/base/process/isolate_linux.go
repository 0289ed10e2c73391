package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// isolate gives a program a network with no interfaces, and process IDs of its own, so that its children end with it.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	if enter, err := namespaces(); err == nil {
		enter(cmd.SysProcAttr)
	}
}

// Isolation is nil where Confined takes the network from a program, and otherwise says why it cannot.
func Isolation() error {
	_, err := namespaces()
	return err
}

// namespaces finds the way in that this user has: root's own, or through a user namespace.
var namespaces = sync.OnceValues(func() (enter func(*syscall.SysProcAttr), err error) {
	for _, enter := range []func(*syscall.SysProcAttr){asRoot, asUser} {
		// The namespaces are made before the program is looked for, so a missing one shows that they can be.
		trial := &exec.Cmd{Path: "/proc/self/no-such-program", SysProcAttr: &syscall.SysProcAttr{}}
		enter(trial.SysProcAttr)
		if err = trial.Start(); errors.Is(err, fs.ErrNotExist) {
			return enter, nil
		}
	}
	return nil, fmt.Errorf("this user may not make a network namespace (%w)", errors.Unwrap(err))
})

func asRoot(attributes *syscall.SysProcAttr) {
	attributes.Cloneflags = syscall.CLONE_NEWNET | syscall.CLONE_NEWPID
}

func asUser(attributes *syscall.SysProcAttr) {
	asRoot(attributes)
	attributes.Cloneflags |= syscall.CLONE_NEWUSER
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}}
}
