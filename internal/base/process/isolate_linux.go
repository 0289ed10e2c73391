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

// isolate confines a program that is not trusted, such as a provider's binary. It makes cmd die with this process.
// Where the user may make Linux namespaces, it also gives cmd a network with no interfaces, and process IDs of its own,
// so that its children end with it.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	if addNamespaces, err := workingNamespaceSetup(); err == nil {
		addNamespaces(cmd.SysProcAttr)
	}
}

// Isolation returns nil if Confined can cut a program off from the network here, and otherwise the reason why not.
func Isolation() error {
	_, err := workingNamespaceSetup()
	return err
}

// namespaceSetup changes a command's attributes, so that it starts in namespaces of its own.
type namespaceSetup func(*syscall.SysProcAttr)

// workingNamespaceSetup is findNamespaceSetup, tried only once.
var workingNamespaceSetup = sync.OnceValues(findNamespaceSetup)

// findNamespaceSetup finds out how this user can make Linux namespaces: directly, as root can, or
// inside a user namespace. It tries each way on a program that does not exist. The namespaces are made
// before the program is looked for, so the error "no such file" shows that making them worked.
func findNamespaceSetup() (namespaceSetup, error) {
	var err error
	for _, setup := range []namespaceSetup{addNamespacesAsRoot, addNamespacesAsUser} {
		trial := &exec.Cmd{Path: "/proc/self/no-such-program", SysProcAttr: &syscall.SysProcAttr{}}
		setup(trial.SysProcAttr)
		err = trial.Start()
		if errors.Is(err, fs.ErrNotExist) {
			return setup, nil
		}
	}
	return nil, fmt.Errorf("this user may not make a network namespace (%w)", errors.Unwrap(err))
}

// addNamespacesAsRoot starts a command with an empty network and process IDs of its own. Only root may do this.
func addNamespacesAsRoot(attributes *syscall.SysProcAttr) {
	attributes.Cloneflags = syscall.CLONE_NEWNET | syscall.CLONE_NEWPID
}

// addNamespacesAsUser starts a command with an empty network and process IDs of its own, without
// root's rights. It adds a user namespace to allow that, in which the user and the group stay the same.
func addNamespacesAsUser(attributes *syscall.SysProcAttr) {
	addNamespacesAsRoot(attributes)
	attributes.Cloneflags |= syscall.CLONE_NEWUSER
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}}
}
