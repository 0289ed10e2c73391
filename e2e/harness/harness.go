//go:build e2e

// Package harness builds the project's programs and finds the real ones that end-to-end tests drive.
package harness

import (
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns the project's top directory, which it finds from the path of this source file.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Build builds one of the project's programs, such as "schemadiff", into bin/ and returns its path.
func Build(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "bin", name)
	cmd := exec.Command("go", "build", "-o", path, "./cmd/"+name)
	cmd.Dir = Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, out)
	}
	return path
}

// Tool returns the path of a program that scripts/install-tools provides, and fails the test if it is not on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on PATH; make e2e installs it", name)
	}
	return path
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
