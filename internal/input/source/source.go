// Package source reads the bytes of schemas from files, folders, pipes, git refs
// and URLs, and undoes their compression and text encoding.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Set is what one SOURCE holds: a file, or the JSON and YAML files under a folder.
type Set struct {
	// Name is the source as the user gave it.
	Name   string
	Folder bool
	// Generated says that a program on this machine made the files, rather than someone saving them.
	Generated bool
	Files     []File
	// Provider is set where a built Terraform provider gave the one file.
	Provider
}

// File is one file of a source, as UTF-8 with no byte order mark.
type File struct {
	// Name stands for the file in errors, such as "git:v1.0.0:schema.json".
	Name string
	// Path stands for the file in findings, such as "schema.json".
	Path string
	Data []byte
	// Blob is git's ID of the file, where it came from a commit.
	Blob string
	// IsNamed says that the user named the file itself, and Folders lists the named folders that hold it.
	// Only ReadEach sets them.
	IsNamed bool
	Folders []string
}

// NewFile makes a File from raw bytes, which it unzips and converts to UTF-8. It refuses a Git LFS pointer.
func NewFile(name, path string, raw []byte) (File, error) {
	if tree.IsLFSPointer(raw) {
		const advice = `run "git lfs fetch --all" and "git lfs checkout"`
		return File{}, fmt.Errorf("%s: this is a Git LFS pointer, and not the file itself; %s", name, advice)
	}

	data, err := Decode(raw)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return File{Name: name, Path: path, Data: data}, nil
}

// Reader reads SOURCE arguments. It is safe for concurrent use.
type Reader struct {
	// Dir is the working directory. Empty means that of the process.
	Dir    string
	Stdin  io.Reader
	Getenv func(name string) string
	// Transport carries downloads from URLs. Nil means http.DefaultTransport.
	Transport http.RoundTripper
	// Log, when not nil, is told of each request to GitHub that is sent again.
	Log io.Writer

	stdinTaken atomic.Bool
}

// Read reads a file, a folder, "-", a pipe, git:REF:PATH, github:OWNER/REPO@REF:PATH,
// tfprovider:BINARY or an https:// URL. Errors begin with the source's name.
func (r *Reader) Read(ctx context.Context, spec string) (Set, error) {
	switch {
	case spec == "":
		return Set{}, errors.New("a source is named by an empty argument")
	case spec == "-":
		return r.readStdin()
	case strings.HasPrefix(spec, "git:"):
		return r.readGit(ctx, spec)
	case strings.HasPrefix(spec, "github:"):
		return r.readGitHubSpec(ctx, spec)
	case strings.HasPrefix(spec, ProviderScheme):
		return r.readProvider(ctx, spec)
	case strings.HasPrefix(spec, "https:"), strings.HasPrefix(spec, "http:"):
		return r.readURL(ctx, spec)
	}
	return r.readPath(spec)
}

// getenv looks up an environment variable. A Reader with no Getenv sees none.
func (r *Reader) getenv(name string) string {
	if r.Getenv == nil {
		return ""
	}
	return r.Getenv(name)
}

// singleFile makes the Set of a source that is one file, from that file's raw bytes.
func singleFile(name, path string, raw []byte) (Set, error) {
	file, err := NewFile(name, path, raw)
	return Set{Name: name, Files: []File{file}}, err
}
