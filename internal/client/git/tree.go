package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// The modes by which git tells the kinds of tree entries apart.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
	modeFolder     = "40000"
	// modeRemove tells "git update-index" to remove the entry.
	modeRemove = "0"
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

// NewEntry makes an entry from what git lists for it: a mode such as "100644", an object ID and a path.
func NewEntry(mode, id, path string) Entry {
	return Entry{
		Path:       path,
		Blob:       id,
		Symlink:    mode == modeSymlink,
		Submodule:  mode == modeSubmodule,
		Executable: mode == modeExecutable,
	}
}

// indexMode returns the file mode to pass to "git update-index" for the entry, such as "100644". For an entry with no
// Blob it returns the mode that removes the path.
func (e Entry) indexMode() string {
	switch {
	case e.Blob == "":
		return modeRemove
	case e.Symlink:
		return modeSymlink
	case e.Submodule:
		return modeSubmodule
	case e.Executable:
		return modeExecutable
	}
	return modeFile
}

// IsBlob reports whether id is the object ID that git computes for a file
// with this content. The length of id tells whether the hash is SHA-1 or SHA-256.
func IsBlob(id string, data []byte) bool {
	hash := sha1.New()
	if len(id) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}

	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil)) == id
}

// Files lists a commit's files as Entries does, but leaves out submodules.
func (r Repo) Files(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	entries, err := r.Entries(ctx, commit, paths...)
	return lists.Reject(entries, func(entry Entry) bool { return entry.Submodule }), err
}

// Entries lists the files and submodules at or under the given paths in a commit,
// or all of them when no path is given. Paths are relative to the repository's root.
func (r Repo) Entries(ctx context.Context, commit string, paths ...string) ([]Entry, error) {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit}
	out, err := r.output(ctx, append(args, paths...)...)
	if err != nil {
		return nil, err
	}

	var entries []Entry
	for record := range strings.SplitSeq(string(out), "\x00") {
		// A record is "MODE TYPE ID", a tab, and the path.
		header, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		if len(fields) == 3 {
			entries = append(entries, NewEntry(fields[0], fields[2], path))
		}
	}
	return entries, nil
}
