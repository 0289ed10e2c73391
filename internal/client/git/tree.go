package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"slices"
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
