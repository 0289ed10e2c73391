package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Objects reads files and listings through one git process, which keeps unpacked what neighbouring
// commits share. It has to be closed, and is not safe for concurrent use.
type Objects struct {
	repo Repo
	// batch is nil until something is read, and after a failure.
	batch *batch
	// folders holds the last listing of each folder, by its path and a slash.
	folders map[string]folder
}

type folder struct {
	id      string
	entries []Entry
}

// Objects starts no process until something is read.
func (r Repo) Objects() *Objects { return &Objects{repo: r, folders: map[string]folder{}} }

// ReadBlobs reads the entries' contents, in order. It refuses a file of more than maxBytes before reading it.
func (r Repo) ReadBlobs(ctx context.Context, entries []Entry, maxBytes int64) ([][]byte, error) {
	objects := r.Objects()
	defer objects.Close()
	return objects.ReadBlobs(ctx, entries, maxBytes)
}

// ReadBlobs is Repo.ReadBlobs.
func (o *Objects) ReadBlobs(ctx context.Context, entries []Entry, maxBytes int64) ([][]byte, error) {
	objects, err := o.read(ctx, entries, maxBytes)
	var blobs [][]byte
	for _, blob := range objects {
		blobs = append(blobs, blob.data)
	}
	return blobs, err
}

// Entries lists all of a commit. It reads only the folders that differ from those of the last one.
func (o *Objects) Entries(ctx context.Context, commit string) ([]Entry, error) {
	entries, err := o.list(ctx, "", commit+"^{tree}")
	return slices.Clone(entries), err
}

func (o *Objects) list(ctx context.Context, prefix, id string) ([]Entry, error) {
	if known := o.folders[prefix]; known.id == id {
		return known.entries, nil
	}
	read, err := o.read(ctx, []Entry{{Path: "./" + prefix, Blob: id}}, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	// Each record is "MODE NAME", a zero byte, and an ID in binary.
	for rest, idBytes := read[0].data, len(read[0].id)/2; len(rest) > 0; rest = rest[idBytes:] {
		var record []byte
		if record, rest, _ = bytes.Cut(rest, []byte{0}); len(rest) < idBytes {
			return nil, fmt.Errorf("./%s: its listing (%s) is damaged", prefix, id)
		}
		mode, name, _ := strings.Cut(string(record), " ")
		entry := NewEntry(mode, hex.EncodeToString(rest[:idBytes]), prefix+name)
		if strings.TrimPrefix(mode, "0") != "40000" {
			entries = append(entries, entry)
			continue
		}
		inner, err := o.list(ctx, entry.Path+"/", entry.Blob)
		if err != nil {
			return nil, err
		}
		entries = append(entries, inner...)
	}
	o.folders[prefix] = folder{id, entries}
	return entries, nil
}

// Close ends the process.
func (o *Objects) Close() {
	if o.batch != nil {
		o.batch.stop()
		o.batch = nil
	}
}

type object struct {
	id   string
	data []byte
}

func (o *Objects) read(ctx context.Context, entries []Entry, maxBytes int64) (objects []object, err error) {
	if len(entries) == 0 {
		return nil, nil
	}
	if o.batch == nil {
		if o.batch, err = startBatch(o.repo.command(ctx, "cat-file", "--batch")); err != nil {
			return nil, &runError{verb: "cat-file", cause: err}
		}
	}
	running := o.batch
	if objects, err = running.ask(entries, maxBytes); err == nil {
		return objects, nil
	}
	// The answers that were not read would be taken for those to the next question.
	if o.Close(); running.stderr.Len() > 0 {
		return nil, &runError{verb: "cat-file", stderr: running.stderr.String(), cause: err}
	}
	return nil, err
}

// batch is a running "git cat-file --batch".
type batch struct {
	cmd       *exec.Cmd
	questions io.WriteCloser
	pipe      io.ReadCloser
	answers   *bufio.Reader
	stderr    bytes.Buffer
}

func startBatch(cmd *exec.Cmd) (b *batch, err error) {
	b = &batch{cmd: cmd}
	cmd.Stderr = &b.stderr
	if b.questions, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if b.pipe, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err = cmd.Start(); err != nil {
		return nil, err
	}
	b.answers = bufio.NewReader(b.pipe)
	return b, nil
}

// stop closes both pipes, so that git ends whether it is reading or writing.
func (b *batch) stop() { _, _, _ = b.questions.Close(), b.pipe.Close(), b.cmd.Wait() }

func (b *batch) ask(entries []Entry, maxBytes int64) ([]object, error) {
	var request bytes.Buffer
	for _, entry := range entries {
		request.WriteString(entry.Blob + "\n")
	}
	// git answers as it reads, so a long request would fill both pipes. A failure shows as a missing answer.
	go func() { _, _ = request.WriteTo(b.questions) }()
	objects := make([]object, len(entries))
	for i, entry := range entries {
		header, err := b.answers.ReadString('\n')
		fields := strings.Fields(header)
		if err != nil || len(fields) != 3 {
			return nil, fmt.Errorf("%s: its content (%s) is missing from the repository", entry.Path, entry.Blob)
		}
		size, err := strconv.ParseInt(fields[2], 10, 64)
		if err != nil || size > maxBytes {
			return nil, fmt.Errorf("%s: its %s bytes exceed the limit of %d", entry.Path, fields[2], maxBytes)
		}
		data := make([]byte, size+1) // the content, then a newline
		if _, err := io.ReadFull(b.answers, data); err != nil {
			return nil, fmt.Errorf("%s: reading from git: %w", entry.Path, err)
		}
		objects[i] = object{fields[0], data[:size]}
	}
	return objects, nil
}
