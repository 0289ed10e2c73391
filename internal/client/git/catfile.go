package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// catFile is a running "git cat-file --batch", which answers each object name on its input with that object.
type catFile struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	// answers buffers stdout.
	answers *bufio.Reader
	stderr  bytes.Buffer
}

// object is a blob or a tree, as git stores it.
type object struct {
	id   string
	data []byte
}

// startCatFile starts "git cat-file --batch" in a repository, with pipes to its input and output.
func startCatFile(ctx context.Context, repo Repo) (*catFile, error) {
	cmd := repo.command(ctx, "cat-file", "--batch")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}

	started := &catFile{cmd: cmd, stdin: stdin, stdout: stdout, answers: bufio.NewReader(stdout)}
	cmd.Stderr = &started.stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return started, nil
}

// stop closes both pipes, so that git ends whether it is reading or writing, and waits for it.
func (c *catFile) stop() {
	_ = c.stdin.Close()
	_ = c.stdout.Close()
	_ = c.cmd.Wait()
}

// read asks the running "git cat-file --batch" for the object whose ID is each entry's Blob, and returns the objects in
// order. It fails on an object of more than maxBytes.
func (c *catFile) read(entries []Entry, maxBytes int64) ([]object, error) {
	var request bytes.Buffer
	for _, entry := range entries {
		request.WriteString(entry.Blob + "\n")
	}
	// Git answers as it reads, so writing a long request before reading would fill both
	// pipes and block for ever. A failure to write shows as a missing answer.
	go func() { _, _ = request.WriteTo(c.stdin) }()

	objects := make([]object, len(entries))
	for i, entry := range entries {
		answer, err := c.readAnswer(entry, maxBytes)
		if err != nil {
			return nil, err
		}
		objects[i] = answer
	}
	return objects, nil
}

// readAnswer reads git's next answer, which is the one for entry: a line "ID TYPE SIZE",
// the content, and a line break. It refuses content of more than maxBytes before reading it.
func (c *catFile) readAnswer(entry Entry, maxBytes int64) (object, error) {
	header, err := c.answers.ReadString('\n')
	fields := strings.Fields(header)
	if err != nil || len(fields) != 3 {
		return object{}, fmt.Errorf("%s: its content (%s) is missing from the repository", entry.Path, entry.Blob)
	}

	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil || size > maxBytes {
		return object{}, fmt.Errorf("%s: its %s bytes exceed the limit of %d", entry.Path, fields[2], maxBytes)
	}

	contentAndNewline := make([]byte, size+1)
	if _, err := io.ReadFull(c.answers, contentAndNewline); err != nil {
		return object{}, fmt.Errorf("%s: reading from git: %w", entry.Path, err)
	}
	return object{id: fields[0], data: contentAndNewline[:size]}, nil
}
