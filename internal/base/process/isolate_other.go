//go:build !linux

package process

import (
	"errors"
	"os/exec"
)

// isolate would cut a program off from the network, which only Linux can do.
func isolate(*exec.Cmd) {}

// Isolation says why Confined cannot take the network from a program here.
func Isolation() error { return errors.New("only Linux has network namespaces") }
