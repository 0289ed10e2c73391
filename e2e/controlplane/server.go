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

func startServer(dir, program string, args []string) (*server, error) {
	s := &server{cmd: exec.Command(program, args...), exited: make(chan struct{})}
	s.cmd.Dir, s.cmd.Env = dir, []string{"HOME=" + dir}
	s.cmd.Stdout, s.cmd.Stderr = &s.log, &s.log
	if err := s.cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w; scripts/install-tools %s installs it", err, program)
	}
	go func() {
		_ = s.cmd.Wait()
		close(s.exited)
	}()
	return s, nil
}

// stop does not wait for a graceful shutdown, since the data is thrown away.
func (s *server) stop() {
	_ = s.cmd.Process.Kill()
	<-s.exited
}

// failure is nil while the server runs.
func (s *server) failure() error {
	select {
	case <-s.exited:
		log := s.log.Bytes()
		return fmt.Errorf("%s ended with %s:\n%s", s.cmd.Args[0], s.cmd.ProcessState, log[max(0, len(log)-2000):])
	default:
		return nil
	}
}
