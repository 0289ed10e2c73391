// Package cachefile keeps values in files that only save time. A file that is missing or
// damaged in any way is a miss, and one that cannot be written is no error.
package cachefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
)

// seal begins a file. It covers the name too, so that one entry never passes for another.
func seal(path string, packed []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(filepath.Base(path)))
	hash.Write(packed)
	return hash.Sum(nil)
}

// Read gives the value that Write kept at path.
func Read[T any](path string) (value T, found bool) {
	stored, err := os.ReadFile(path)
	if err != nil || len(stored) < sha256.Size || !bytes.Equal(stored[:sha256.Size], seal(path, stored[sha256.Size:])) {
		return value, false
	}
	unpacked, err := zstd.NewReader(bytes.NewReader(stored[sha256.Size:]))
	if err != nil {
		return value, false
	}
	defer unpacked.Close()
	var decoded T
	if gob.NewDecoder(unpacked).Decode(&decoded) != nil {
		return value, false
	}
	return decoded, true
}

// Write keeps a value in place of whatever is at path. The empty path keeps nothing.
func Write[T any](path string, value T) {
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	var packed bytes.Buffer
	packer, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err == nil && gob.NewEncoder(packer).Encode(value) == nil && packer.Close() == nil {
		_ = atomicfile.Replace(path, bytes.NewReader(append(seal(path, packed.Bytes()), packed.Bytes()...)), 0)
	}
}
