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

// checksum returns the hash with which a cache file begins, by which Read detects damage. It covers the file's name as
// well as its compressed content, so that a file copied to another name is rejected too.
func checksum(path string, compressed []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(filepath.Base(path)))
	hash.Write(compressed)
	return hash.Sum(nil)
}

// Read returns the value that Write cached at path. A file that is missing or damaged counts as not found.
func Read[T any](path string) (T, bool) {
	var none T
	stored, err := os.ReadFile(path)
	if err != nil || len(stored) < sha256.Size {
		return none, false
	}
	storedChecksum, compressed := stored[:sha256.Size], stored[sha256.Size:]
	if !bytes.Equal(storedChecksum, checksum(path, compressed)) {
		return none, false
	}

	decompressor, err := zstd.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return none, false
	}
	defer decompressor.Close()

	var value T
	if err := gob.NewDecoder(decompressor).Decode(&value); err != nil {
		return none, false
	}
	return value, true
}

// Write caches a value in place of whatever is at path. An empty path turns
// caching off. Failures are ignored, since a cache only saves time.
func Write[T any](path string, value T) {
	if path == "" {
		return
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return
	}

	compressed, err := compress(value)
	if err != nil {
		return
	}
	content := append(checksum(path, compressed), compressed...)
	_ = atomicfile.Replace(path, bytes.NewReader(content), 0)
}

// compress encodes a value with gob, and compresses that with zstd at its fastest level.
func compress(value any) ([]byte, error) {
	var compressed bytes.Buffer
	compressor, err := zstd.NewWriter(&compressed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return nil, err
	}
	if err := gob.NewEncoder(compressor).Encode(value); err != nil {
		return nil, err
	}
	if err := compressor.Close(); err != nil {
		return nil, err
	}
	return compressed.Bytes(), nil
}
