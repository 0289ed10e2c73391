package source

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text gives raw as UTF-8 with no byte order mark. Bytes that are not valid UTF-8 stay, for a parser to point at.
func Text(raw []byte) ([]byte, error) {
	text, _, err := transform.Append(unicode.BOMOverride(unmarked{}), make([]byte, 0, 1), raw)
	if errors.Is(err, errUnmarked) {
		text, err = raw, nil
	}
	switch replacement := []byte("\uFFFD"); {
	case bytes.HasSuffix(text, replacement) && !bytes.HasSuffix(raw, replacement) && len(raw)%2 != 0:
		return nil, errors.New("the UTF-16 text is cut short")
	case bytes.IndexByte(text[:min(len(text), 64)], 0) >= 0:
		return nil, errors.New("it holds zero bytes, so it is binary, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8")
	}
	return text, err
}

// unmarked stands in for transform.Nop, which would copy a schema of 50 MB only to leave it as it is.
type unmarked struct{ transform.NopResetter }

var errUnmarked = errors.New("the text has no byte order mark")

func (unmarked) Transform(_, _ []byte, _ bool) (written, read int, err error) {
	return 0, 0, errUnmarked
}
