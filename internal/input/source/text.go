package source

import (
	"bytes"
	"errors"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text gives raw as UTF-8 with no byte order mark. It converts UTF-16 that has such a mark, and refuses what looks
// binary. Bytes that are not valid UTF-8 stay, for a parser to point at.
func Text(raw []byte) ([]byte, error) {
	text, err := decodeByByteOrderMark(raw)
	if err != nil {
		return nil, err
	}

	opening := text[:min(len(text), 64)]
	if bytes.IndexByte(opening, 0) >= 0 {
		return nil, notTextError(raw)
	}
	return text, nil
}

// programMagics are how programs begin: ELF, Windows' PE, and Mach-O for one architecture or several.
var programMagics = []string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}

// notTextError returns the error for a file that holds NUL bytes, with advice on what to do. If the file starts as an
// executable does, the user has most likely named a provider's binary in place of its schema.
func notTextError(raw []byte) error {
	isProgram := slices.ContainsFunc(programMagics, func(magic string) bool { return bytes.HasPrefix(raw, []byte(magic)) })
	if isProgram {
		return errors.New("it is a program, and not text; to read a Terraform provider's schema, write " + ProviderScheme + "PATH")
	}
	return errors.New("it holds NUL bytes, so it is binary, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8")
}

// decodeByByteOrderMark converts raw to UTF-8 from the encoding that its byte order mark names, and drops the mark.
func decodeByByteOrderMark(raw []byte) ([]byte, error) {
	// The library would copy a large schema only to leave it as it is. Not calling it saves 31% of the time
	// of the benchmark "Pulumi, a dozen inputs removed" (docs/benchmarks.md).
	if !hasByteOrderMark(raw) {
		return raw, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)

	// UTF-16 with an odd number of bytes is truncated. The library reports no error, and only appends U+FFFD.
	replacement := []byte("\uFFFD")
	gainedReplacement := bytes.HasSuffix(text, replacement) && !bytes.HasSuffix(raw, replacement)
	if gainedReplacement && len(raw)%2 != 0 {
		return nil, errors.New("the UTF-16 text is cut short")
	}
	return text, err
}

// hasByteOrderMark reports whether raw begins with the byte order mark of UTF-8, or of UTF-16 in either order.
func hasByteOrderMark(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("\uFEFF")) ||
		bytes.HasPrefix(raw, []byte{0xff, 0xfe}) ||
		bytes.HasPrefix(raw, []byte{0xfe, 0xff})
}
