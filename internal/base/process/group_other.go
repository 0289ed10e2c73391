//go:build !unix

package process

import "os/exec"

// stopWithChildren would make cancelling a command end its children too. Outside
// Unix it has nothing to do, since the console sends Ctrl-C to every child.
func stopWithChildren(*exec.Cmd) {}
