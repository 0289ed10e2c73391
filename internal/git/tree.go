package git

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Entry is a file or a submodule.
type Entry struct {
	// Path is relative to the repository's root, with slashes.
	Path string
	// Blob is the content's ID, or a submodule's commit. It is empty for a file that is read from disk.
	Blob                           string
	Symlink, Submodule, Executable bool
	Untracked                      bool
}

// NewEntry is the entry with a mode such as "100644".
func NewEntry(mode, id, path string) Entry {
	return Entry{Path: path, Blob: id, Symlink: mode == "120000", Submodule: mode == "160000", Executable: mode == "100755"}
}

// IsBlob reports whether git gives data the object ID id.
func IsBlob(id string, data []byte) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum(nil)) == id
}

// Files is Entries without the submodules.
func (r Repo) Files(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	entries, err := r.Entries(ctx, commit, paths...)
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Submodule }), err
}

// Entries lists what is at or under the given paths in a commit, or all of it
// when no path is given. Paths are relative to the repository's root.
func (r Repo) Entries(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	out, err := r.output(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit}, paths...)...)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for record := range strings.SplitSeq(string(out), "\x00") {
		header, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(header); len(fields) == 3 {
			entries = append(entries, NewEntry(fields[0], fields[2], path))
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
