package document

import (
	"bytes"
	"testing"
)

func TestEqualBut(t *testing.T) {
	const base = `{"doc": "one", "list": [{"doc": "two", "size": 1}, "doc"], "data": {"doc": "three"}, "last": "x"}`
	mayDiffer := func(path [][]byte) bool {
		joined := string(bytes.Join(path, []byte("/")))
		return joined == "doc" || joined == "list//doc"
	}
	for other, want := range map[string]bool{
		base: true,
		`{"doc": "", "list": [{"doc": "a \"longer\" one}]\\", "size": 1}, "doc"], "data": {"doc": "three"}, "last": "x"}`: true,
		`{"doc": "1", "list": [{"doc": "2", "size": 2}, "doc"], "data": {"doc": "three"}, "last": "x"}`:                   false,
		`{"doc": "1", "list": [{"doc": "2", "size": 1}, "dog"], "data": {"doc": "three"}, "last": "x"}`:                   false,
		`{"doc": "1", "list": [{"doc": "2", "size": 1}, "doc"], "data": {"doc": "3"}, "last": "x"}`:                       false,
		`{"doc": "1", "list": [{"doc": "2", "size": 1}, "doc"], "data": {"doc": "three"}, "last": "y"}`:                   false,
		`{"doc": "1", "more": "1", "list": [{"doc": "two", "size": 1}, "doc"], "data": {"doc": "three"}, "last": "x"}`:    false,
		`{"doc": {}, "list": [{"doc": "two", "size": 1}, "doc"], "data": {"doc": "three"}, "last": "x"}`:                  false,
		`{"doc": "one"}`: false,
		``:               false,
	} {
		a, b := Value{Raw: []byte(base)}, Value{Raw: []byte(other)}
		forwards := EqualBut(a, b, mayDiffer)
		backwards := EqualBut(b, a, mayDiffer)
		if forwards != want || backwards != want {
			t.Errorf("%s: got %t and %t, want %t", other, forwards, backwards, want)
		}
	}
}
