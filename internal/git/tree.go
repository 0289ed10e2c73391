package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Entry is a file in a commit.
type Entry struct {
	// Path is relative to the repository's root, with slashes.
	Path    string
	Blob    string
	Symlink bool
}

// Files lists the files at or under the given paths in a commit, or all of them
// when no path is given. Paths are relative to the repository's root.
func (r Repo) Files(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	out, err := r.output(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit}, paths...)...)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for record := range strings.SplitSeq(string(out), "\x00") {
		header, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(header); len(fields) == 3 && fields[1] == "blob" {
			entries = append(entries, Entry{Path: path, Blob: fields[2], Symlink: fields[0] == "120000"})
		}
	}
	return entries, nil
}

// Prefix is the path of Dir from the repository's root, empty or ending in a slash.
func (r Repo) Prefix(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--show-prefix")
	return strings.TrimSuffix(string(out), "\n"), err
}

// ReadBlobs reads the entries' contents, in order, through one git process.
// It refuses a file of more than maxBytes before reading it.
func (r Repo) ReadBlobs(ctx context.Context, entries []Entry, maxBytes int64) ([][]byte, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var request, stderr bytes.Buffer
	for _, entry := range entries {
		request.WriteString(entry.Blob + "\n")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := r.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stderr = &request, &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, &runError{verb: "cat-file", cause: err}
	}
	blobs, readErr := readBatch(bufio.NewReader(stdout), entries, maxBytes)
	if readErr != nil {
		cancel()
	}
	if err := cmd.Wait(); err != nil && (readErr == nil || stderr.Len() > 0) {
		return nil, &runError{verb: "cat-file", stderr: stderr.String(), cause: err}
	}
	return blobs, readErr
}

func readBatch(in *bufio.Reader, entries []Entry, maxBytes int64) ([][]byte, error) {
	blobs := make([][]byte, len(entries))
	for i, entry := range entries {
		header, err := in.ReadString('\n')
		fields := strings.Fields(header)
		if err != nil || len(fields) != 3 {
			return nil, fmt.Errorf("%s: its content (%s) is missing from the repository", entry.Path, entry.Blob)
		}
		size, err := strconv.ParseInt(fields[2], 10, 64)
		if err != nil || size > maxBytes {
			return nil, fmt.Errorf("%s: its %s bytes exceed the limit of %d", entry.Path, fields[2], maxBytes)
		}
		data := make([]byte, size+1) // the content, then a newline
		if _, err := io.ReadFull(in, data); err != nil {
			return nil, fmt.Errorf("%s: reading from git: %w", entry.Path, err)
		}
		blobs[i] = data[:size]
	}
	return blobs, nil
}
