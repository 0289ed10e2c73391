package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Count is a number with its noun: "1 change", "2 changes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins items as prose: "a, b and c" for the conjunction "and".
func List[Text ~string](items []Text, conjunction string) Text {
	if len(items) < 2 {
		return Text(join(items, ""))
	}
	last := len(items) - 1
	return Text(join(items[:last], ", ")+" "+conjunction+" ") + items[last]
}

// join is strings.Join for any type of string.
func join[Text ~string](items []Text, separator string) string {
	var joined strings.Builder
	for i, item := range items {
		if i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(string(item))
	}
	return joined.String()
}

// SingleSpaced is s on one line, with one space in place of each run of white space and none at its ends.
func SingleSpaced(s string) string { return strings.Join(strings.Fields(s), " ") }

// Nearest is the valid name that is spelt most like name, or "" when there are none.
func Nearest(name string, valid []string) string {
	best, bestScore := "", -1.0
	for _, candidate := range valid {
		if score := levenshtein.Match(strings.ToLower(name), strings.ToLower(candidate), nil); score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

// Suggest returns the end of an error about a misspelt name, such as `; the nearest is "size"`. It returns "" if there
// are no valid names.
func Suggest(name string, valid []string) string {
	if nearest := Nearest(name, valid); nearest != "" {
		return fmt.Sprintf("; the nearest is %q", nearest)
	}
	return ""
}

// OneOf reads the value of a flag that takes one of a few words.
func OneOf[T ~string](flag, given string, choices ...string) (T, error) {
	if !slices.Contains(choices, given) {
		return "", fmt.Errorf("%s takes %s, not %q", flag, List(choices, "or"), given)
	}
	return T(given), nil
}

// Some lists the first few items and counts the rest: "a, b and 3 more".
func Some[Text ~string](items []Text, shown int) Text {
	if more := len(items) - shown; more > 0 {
		items = append(items[:shown:shown], Text(fmt.Sprintf("%d more", more)))
	}
	return List(items, "and")
}

// Brief shortens s for a message: if it has more than most characters, the rest is replaced with "…".
func Brief(s string, most int) string {
	if runes := []rune(s); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return s
}

// Capitalised is s with its first letter in upper case.
func Capitalised(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// TitleCase is s with the first letter of each word in upper case.
func TitleCase(s string) string {
	words := strings.Fields(s)
	for i, word := range words {
		words[i] = Capitalised(word)
	}
	return strings.Join(words, " ")
}

// Indented puts spaces before each line of s.
func Indented(s string, spaces int) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return out.String()
}

// Runs lists the longest stretches of s whose characters all pass a test. With unicode.IsLetter, "max_size2" gives
// "max" and "size".
func Runs(s string, isOfClass func(rune) bool) []string {
	return strings.FieldsFunc(s, func(char rune) bool { return !isOfClass(char) })
}

// ReplaceNumber replaces a number with dots in it, such as "1.4", wherever it is not part of a longer one, such as "1.41",
// "11.4" or "1.4.2".
func ReplaceNumber(s, number, replacement string) string {
	const inNumber = "0123456789."

	var out strings.Builder
	for {
		start := strings.IndexAny(s, "0123456789")
		if start < 0 {
			return out.String() + s
		}
		rest := strings.TrimLeft(s[start:], inNumber)
		// A dot at the end is a full stop, or opens an extension.
		found := strings.TrimRight(s[start:len(s)-len(rest)], ".")

		out.WriteString(s[:start])
		if found == number {
			out.WriteString(replacement)
		} else {
			out.WriteString(found)
		}
		s = s[start+len(found):]
	}
}
