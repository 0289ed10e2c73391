//go:build e2e

package controlplane

import (
	"bytes"
	"fmt"
	"os/exec"
)

// server is one running program. Its log may be read once it has exited.
type server struct {
	cmd    *exec.Cmd
	log    bytes.Buffer
	exited chan struct{}
}

// startServer starts a program from PATH in the background, and collects all that it prints.
// The program runs in dir, which is also its home, and gets none of the caller's environment.
func startServer(dir, program string, args []string) (*server, error) {
	s := &server{cmd: exec.Command(program, args...), exited: make(chan struct{})}
	s.cmd.Dir = dir
	s.cmd.Env = []string{"HOME=" + dir}
	s.cmd.Stdout = &s.log
	s.cmd.Stderr = &s.log
	if err := s.cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w; scripts/install-tools %s installs it", err, program)
	}

	go func() {
		_ = s.cmd.Wait()
		close(s.exited)
	}()
	return s, nil
}

// stop kills the program and waits until it has exited. There is no graceful shutdown, since its data is thrown away.
func (s *server) stop() {
	_ = s.cmd.Process.Kill()
	<-s.exited
}

// checkRunning returns nil while the program runs. Once it has exited, it returns an error with the end of its log.
func (s *server) checkRunning() error {
	select {
	case <-s.exited:
		log := s.log.Bytes()
		logTail := log[max(0, len(log)-2000):]
		return fmt.Errorf("%s ended with %s:\n%s", s.cmd.Args[0], s.cmd.ProcessState, logTail)
	default:
		return nil
	}
}
