package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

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

// Decode unzips raw if it is gzip, and returns its Text.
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

// gunzip unzips raw, up to MaxBytes. Where the size that the gzip trailer claims is modest and proves right,
// that takes one pass and one allocation.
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

// fill reads until buffer is full or r ends, and gives the number of bytes read.
// Unlike io.ReadFull, it tells a clean end, which is no error, from a cut-off stream.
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

// readAll reads r to its end, and refuses more than MaxBytes. It allocates once when sizeHint is right.
// Otherwise it reads chunks of growing size, and joins them.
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
