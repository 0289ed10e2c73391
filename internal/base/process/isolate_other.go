//go:build !linux

package process

import (
	"errors"
	"os/exec"
)

func isolate(*exec.Cmd) {}

// Isolation says why Confined cannot take the network from a program here.
func Isolation() error { return errors.New("only Linux has network namespaces") }
