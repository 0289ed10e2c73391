//go:build e2e

package harness

import (
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

// Offline makes a top-level test run without a network. It starts the test again in a new network namespace that has
// only loopback, and reports whether this is that second run. The first run passes or fails with the second,
// and has to return when Offline reports false.
func Offline(t *testing.T) bool {
	t.Helper()
	const markerVariable = "SCHEMARELEASE_TEST_OFFLINE"
	if os.Getenv(markerVariable) != "" {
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
	cmd.Env = append(os.Environ(), markerVariable+"=1")
	out, err := cmd.CombinedOutput()
	t.Logf("%s", out)
	if err != nil {
		t.Fatal(err)
	}
	return false
}

// raiseLoopback does what `ip link set lo up` does. In a new network namespace, even loopback is down.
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
