package tree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// lfsPointer matches the start of a Git LFS pointer, and captures the SHA-256 hash of the real content:
//
//	version https://git-lfs.github.com/spec/v1
//	oid sha256:4d7a2146…
var lfsPointer = lazyregexp.New(
	`\Aversion https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\b`)

// IsLFSPointer reports whether content only stands in for a file that Git LFS keeps.
func IsLFSPointer(content []byte) bool { return lfsPointer.Match(content) }

// resolveLFSPointer returns the content that a Git LFS pointer stands for, from the clone's
// own LFS store. Other content stays as it is, and so does a pointer to what is missing, too large or damaged.
func (t *Tree) resolveLFSPointer(ctx context.Context, content []byte) []byte {
	match := lfsPointer.FindSubmatch(content)
	if match == nil || t.clone == nil {
		return content
	}
	hash := string(match[1])

	gitDir, err := t.clone.CommonDir(ctx)
	if err != nil {
		return content
	}
	objectFile := filepath.Join(gitDir, "lfs", "objects", hash[:2], hash[2:4], hash)
	info, err := os.Stat(objectFile)
	if err != nil || info.Size() > MaxBytes {
		return content
	}

	stored, err := os.ReadFile(objectFile)
	if err != nil || fmt.Sprintf("%x", sha256.Sum256(stored)) != hash {
		return content
	}
	return stored
}
