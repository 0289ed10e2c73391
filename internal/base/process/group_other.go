//go:build !unix

package process

import "os/exec"

// stopWithChildren has nothing to add here: the console sends Ctrl-C to every child.
func stopWithChildren(*exec.Cmd) {}
