package tree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\b`)

// IsLFSPointer reports whether content only stands in for a file that Git LFS keeps.
func IsLFSPointer(content []byte) bool { return lfsPointer.Match(content) }

// fromLFS is the content that a pointer stands for. Anything else, and a pointer to what the clone lacks, stays as it is.
func (t *Tree) fromLFS(ctx context.Context, content []byte) []byte {
	match := lfsPointer.FindSubmatch(content)
	if match == nil || t.clone == nil {
		return content
	}
	dir, err := t.clone.CommonDir(ctx)
	id := string(match[1])
	object := filepath.Join(dir, "lfs", "objects", id[:2], id[2:4], id)
	if info, statErr := os.Stat(object); err != nil || statErr != nil || info.Size() > MaxBytes {
		return content
	}
	if stored, err := os.ReadFile(object); err == nil && fmt.Sprintf("%x", sha256.Sum256(stored)) == id {
		return stored
	}
	return content
}
