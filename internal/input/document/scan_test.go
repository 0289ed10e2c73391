package document

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// disagrees reports whether the scanner and the library differ on whether a text is one JSON value.
func disagrees(text string) bool {
	const deepEnough = 10_000
	data := []byte(text)
	end := (&file{data: data}).scanValue(skipSpace(data, 0), deepEnough)
	return (end != invalid && skipSpace(data, end) == len(data)) != jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), lenientText)
}

const everyForm = "{\r\n\t\"a long key, é\":          [true, false, null, -1.5e+3, 0, {}, [ ]],\n" + `"b" : {"c": "twelve bytes\n\"\\\/\b\f\r\t\u00e9\ud83d\ude00 and more"}}`

func TestTheScannerAgreesWithTheLibraryOnEveryByte(t *testing.T) {
	for at := range len(everyForm) + 1 {
		before, after := everyForm[:at], everyForm[min(at+1, len(everyForm)):]
		texts := []string{before, before + after}
		for char := range 256 {
			texts = append(texts, before+string([]byte{byte(char)})+after, before+string([]byte{byte(char)})+everyForm[at:])
		}
		for _, text := range texts {
			if disagrees(text) {
				t.Fatalf("they differ on %q", text)
			}
		}
	}
}

func TestTheScannerAgreesWithTheLibraryOnAnyPieces(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"{", "}", "[", "]", ",", ":", `"`, `"key":`, `"a"`, `\`, `\u12`, "1", "-", ".", "null", " ", "        ", "\n", "\x00", "\xff"})
	seeded.Check(t, func(t *rapid.T) {
		for range 100 {
			if text := strings.Join(rapid.SliceOfN(pieces, 0, 7).Draw(t, "pieces"), ""); disagrees(text) {
				t.Fatalf("they differ on %q", text)
			}
		}
	})
}

func FuzzScan(f *testing.F) {
	f.Add(everyForm)
	f.Fuzz(func(t *testing.T, text string) {
		if disagrees(text) {
			t.Errorf("the scanner and the library differ on %q", text)
		}
	})
}
