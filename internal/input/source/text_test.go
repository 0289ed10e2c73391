package source

import (
	"strings"
	"testing"
)

func TestTextFollowsTheByteOrderMark(t *testing.T) {
	for raw, want := range map[string]string{
		"": "", "\uFEFF": "", "é": "é", "\uFEFFé": "é", "\xff\xfe\xe9\x00\x2d\x4e": "é中", "\xfe\xff\x00\xe9\x4e\x2d": "é中",
		"caf\xe9": "caf\xe9", "\uFEFFcaf\xe9": "caf\xe9", "\uFFFD": "\uFFFD", "\xff\xfe\xfd\xff": "\uFFFD",
	} {
		if got, err := Text([]byte(raw)); string(got) != want || err != nil {
			t.Errorf("%q gives %q, %v", raw, got, err)
		}
	}
	for raw, want := range map[string]string{
		"\xff\xfea\x00b": "cut short", "a\x00b\x00": "UTF-16 with no byte order mark", "\x00a\x00b": "UTF-16 with no byte order mark", "\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
		"\x00\x01": "NUL bytes", "\x7fELF\x02\x01\x01\x00": "tfprovider:PATH", "\xcf\xfa\xed\xfe\x0c\x00": "tfprovider:PATH",
	} {
		if _, err := Text([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", raw, err)
		}
	}
}

func TestPlainTextIsNotCopied(t *testing.T) {
	raw := []byte(`{"name": "acme"}`)
	if text, _ := Text(raw); &text[0] != &raw[0] {
		t.Error("it was copied")
	}
}
