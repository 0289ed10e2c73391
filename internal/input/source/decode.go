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

// Decode unzips raw if it is gzip, and returns its Text.
func Decode(raw []byte) ([]byte, error) {
	if bytes.HasPrefix(raw, []byte{0x1f, 0x8b}) {
		var err error
		if raw, err = gunzip(raw); errors.Is(err, ErrTooLarge) {
			return nil, fmt.Errorf("unzipped, %w", err)
		} else if err != nil {
			return nil, fmt.Errorf("the gzip data is damaged or cut short: %w", err)
		}
	}
	return Text(raw)
}

// trustedSize is the most that gunzip allocates on the word of a gzip trailer.
const trustedSize = 128 << 20

func gunzip(raw []byte) ([]byte, error) {
	zr, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	// The trailer holds the size of the last member, modulo 4 GiB: right for ordinary files.
	if size := binary.LittleEndian.Uint32(raw[len(raw)-4:]); size <= trustedSize {
		data := newBuffer(int(size) + 1)
		n, err := fill(zr, data)
		if err != nil || n < len(data) {
			return data[:n], err
		}
	}
	// Otherwise measure first, so that a bomb is refused without being held in memory.
	if err := zr.Reset(bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(zr, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	if err := zr.Reset(bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(zr, data)
	return data, err
}

// fill reads until buf is full or r ends. Unlike io.ReadFull, it tells a clean end from a cut-off stream.
func fill(r io.Reader, buf []byte) (int, error) {
	total := 0
	for total < len(buf) {
		n, err := r.Read(buf[total:])
		total += n
		if err == io.EOF {
			break
		} else if err != nil {
			return total, err
		}
	}
	return total, nil
}

// readAll reads r up to MaxBytes. It allocates once when sizeHint is right.
func readAll(r io.Reader, sizeHint int64) ([]byte, error) {
	if sizeHint > MaxBytes {
		return nil, ErrTooLarge
	}
	var chunks [][]byte
	total := 0
	for next := max(int(sizeHint)+1, 4096); ; next = min(total, 32<<20) {
		chunk := newBuffer(next)
		n, err := fill(r, chunk)
		if err != nil {
			return nil, err
		}
		if total += n; total > MaxBytes {
			return nil, ErrTooLarge
		}
		if chunks = append(chunks, chunk[:n]); n < len(chunk) {
			break
		}
	}
	if len(chunks) == 1 {
		return chunks[0], nil
	}
	return bytes.Join(chunks, nil), nil
}
