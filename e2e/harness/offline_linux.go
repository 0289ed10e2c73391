//go:build e2e

package harness

import (
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

// Offline runs a top-level test again in a network that has only loopback, and reports whether this is that run.
// The first run passes or fails with it, and has to return.
func Offline(t *testing.T) bool {
	t.Helper()
	const inside = "SCHEMARELEASE_TEST_OFFLINE"
	if os.Getenv(inside) != "" {
		if err := raiseLoopback(); err != nil {
			t.Fatalf("raising loopback: %v", err)
		}
		return true
	}
	args := []string{"--net", os.Args[0], "-test.run", "^" + t.Name() + "$", "-test.v"}
	if os.Getuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	cmd := exec.Command("unshare", args...)
	cmd.Env = append(os.Environ(), inside+"=1")
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
	return false
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
