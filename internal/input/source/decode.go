package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/schemarelease/schemarelease/internal/base/hugepage"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// The limits on one document.
const (
	MaxBytes = tree.MaxBytes
	MaxDepth = 500
)

// ErrTooLarge marks a document past MaxBytes.
var ErrTooLarge = tree.ErrTooLarge

// gzipMagic is how gzip data begins.
var gzipMagic = []byte{0x1f, 0x8b}

// Decode turns a file's raw bytes into UTF-8 text. It unzips them first if they are gzip data, and then converts them
// as the function Text does.
func Decode(raw []byte) ([]byte, error) {
	if !bytes.HasPrefix(raw, gzipMagic) {
		return Text(raw)
	}

	unzipped, err := gunzip(raw)
	if errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("unzipped, %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("the gzip data is damaged or cut short: %w", err)
	}
	return Text(unzipped)
}

// trustedSize is the most that gunzip allocates on the word of a gzip trailer.
const trustedSize = 128 << 20

// gunzip decompresses gzip data, and refuses a result of more than MaxBytes. For speed, it allocates the size that the
// gzip trailer states, and unzips in one pass. If that size is very large or proves too small, it measures the real
// size first.
func gunzip(raw []byte) ([]byte, error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}

	// The trailer holds the size of the last member, modulo 4 GiB, which is right for ordinary files.
	claimedSize := binary.LittleEndian.Uint32(raw[len(raw)-4:])
	if claimedSize > trustedSize {
		return measureAndGunzip(raw)
	}

	// The buffer has one byte to spare, which is filled only if there is more than was claimed.
	data := newBuffer(int(claimedSize) + 1)
	size, err := fill(unzipper, data)
	if err != nil {
		return nil, err
	}
	if size == len(data) {
		return measureAndGunzip(raw)
	}
	return data[:size], nil
}

// measureAndGunzip unzips raw twice. The first pass only counts the bytes,
// so that a zip bomb is refused without being held in memory.
func measureAndGunzip(raw []byte) ([]byte, error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(unzipper, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if size > MaxBytes {
		return nil, ErrTooLarge
	}

	if err := unzipper.Reset(bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(unzipper, data)
	return data, err
}

// fill reads until buffer is full or r ends, and returns the number of bytes read. io.ReadFull would not do, since it
// returns the same error for a stream that is merely shorter than buffer as for gzip data that is cut off.
func fill(r io.Reader, buffer []byte) (int, error) {
	total := 0
	for total < len(buffer) {
		n, err := r.Read(buffer[total:])
		total += n
		if err == io.EOF {
			break
		}
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// readAll is like io.ReadAll, but refuses more than MaxBytes, and avoids copying a large schema. sizeHint is the
// expected size, or 0 or -1 if that is unknown. If it is right, one allocation is enough. Otherwise readAll reads
// chunks of growing size, and joins them.
func readAll(r io.Reader, sizeHint int64) ([]byte, error) {
	const minChunkSize, maxChunkSize = 4096, 32 << 20
	if sizeHint > MaxBytes {
		return nil, ErrTooLarge
	}

	var chunks [][]byte
	total := 0
	chunkSize := max(int(sizeHint)+1, minChunkSize) // The byte to spare shows that r has ended.
	for {
		chunk := newBuffer(chunkSize)
		n, err := fill(r, chunk)
		if err != nil {
			return nil, err
		}
		total += n
		if total > MaxBytes {
			return nil, ErrTooLarge
		}

		chunks = append(chunks, chunk[:n])
		if n < chunkSize {
			break
		}
		chunkSize = min(total, maxChunkSize)
	}

	if len(chunks) == 1 {
		return chunks[0], nil
	}
	return bytes.Join(chunks, nil), nil
}

// newBuffer allocates a buffer to read a file into. Huge pages for a large one save 21% of the time of the benchmark
// "Pulumi, a dozen inputs removed" (docs/benchmarks.md).
func newBuffer(size int) []byte {
	const large = 8 << 20
	if size < large {
		return make([]byte, size)
	}
	return hugepage.Allocate(size)
}
