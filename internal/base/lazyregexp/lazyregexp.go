// Package lazyregexp has regular expressions that are compiled at their first use. The programs declare some three
// hundred, and a run needs few. Compiling them all would be a quarter of the time that relbot takes to start.
package lazyregexp

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp has those methods of a regexp.Regexp that the programs use. It is safe for concurrent use.
type Regexp struct {
	pattern  string
	compiled func() *regexp.Regexp
}

// New is like regexp.MustCompile, but compiles the pattern only at its first use, so that a package's variables do not
// slow a program's start. Under test it compiles at once, so that a faulty pattern stops every test of its package, and
// not only a run that happens to use it.
func New(pattern string) *Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return &Regexp{pattern: pattern, compiled: compiled}
}

// String returns the pattern, without compiling it.
func (r *Regexp) String() string { return r.pattern }

// Match compiles the pattern on first use, and calls [regexp.Regexp.Match].
func (r *Regexp) Match(data []byte) bool {
	return r.compiled().Match(data)
}

// MatchString compiles the pattern on first use, and calls [regexp.Regexp.MatchString].
func (r *Regexp) MatchString(text string) bool {
	return r.compiled().MatchString(text)
}

// FindString compiles the pattern on first use, and calls [regexp.Regexp.FindString].
func (r *Regexp) FindString(text string) string {
	return r.compiled().FindString(text)
}

// FindStringIndex compiles the pattern on first use, and calls [regexp.Regexp.FindStringIndex].
func (r *Regexp) FindStringIndex(text string) []int {
	return r.compiled().FindStringIndex(text)
}

// FindSubmatch compiles the pattern on first use, and calls [regexp.Regexp.FindSubmatch].
func (r *Regexp) FindSubmatch(data []byte) [][]byte {
	return r.compiled().FindSubmatch(data)
}

// FindStringSubmatch compiles the pattern on first use, and calls [regexp.Regexp.FindStringSubmatch].
func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.compiled().FindStringSubmatch(text)
}

// FindStringSubmatchIndex compiles the pattern on first use, and calls [regexp.Regexp.FindStringSubmatchIndex].
func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	return r.compiled().FindStringSubmatchIndex(text)
}

// FindAll compiles the pattern on first use, and calls [regexp.Regexp.FindAll].
func (r *Regexp) FindAll(data []byte, limit int) [][]byte {
	return r.compiled().FindAll(data, limit)
}

// FindAllString compiles the pattern on first use, and calls [regexp.Regexp.FindAllString].
func (r *Regexp) FindAllString(text string, limit int) []string {
	return r.compiled().FindAllString(text, limit)
}

// FindAllStringIndex compiles the pattern on first use, and calls [regexp.Regexp.FindAllStringIndex].
func (r *Regexp) FindAllStringIndex(text string, limit int) [][]int {
	return r.compiled().FindAllStringIndex(text, limit)
}

// FindAllSubmatch compiles the pattern on first use, and calls [regexp.Regexp.FindAllSubmatch].
func (r *Regexp) FindAllSubmatch(data []byte, limit int) [][][]byte {
	return r.compiled().FindAllSubmatch(data, limit)
}

// FindAllSubmatchIndex compiles the pattern on first use, and calls [regexp.Regexp.FindAllSubmatchIndex].
func (r *Regexp) FindAllSubmatchIndex(data []byte, limit int) [][]int {
	return r.compiled().FindAllSubmatchIndex(data, limit)
}

// FindAllStringSubmatch compiles the pattern on first use, and calls [regexp.Regexp.FindAllStringSubmatch].
func (r *Regexp) FindAllStringSubmatch(text string, limit int) [][]string {
	return r.compiled().FindAllStringSubmatch(text, limit)
}

// FindAllStringSubmatchIndex compiles the pattern on first use, and calls [regexp.Regexp.FindAllStringSubmatchIndex].
func (r *Regexp) FindAllStringSubmatchIndex(text string, limit int) [][]int {
	return r.compiled().FindAllStringSubmatchIndex(text, limit)
}

// ReplaceAll compiles the pattern on first use, and calls [regexp.Regexp.ReplaceAll].
func (r *Regexp) ReplaceAll(data, replacement []byte) []byte {
	return r.compiled().ReplaceAll(data, replacement)
}

// ReplaceAllString compiles the pattern on first use, and calls [regexp.Regexp.ReplaceAllString].
func (r *Regexp) ReplaceAllString(text, replacement string) string {
	return r.compiled().ReplaceAllString(text, replacement)
}

// ReplaceAllLiteralString compiles the pattern on first use, and calls [regexp.Regexp.ReplaceAllLiteralString].
func (r *Regexp) ReplaceAllLiteralString(text, replacement string) string {
	return r.compiled().ReplaceAllLiteralString(text, replacement)
}

// ReplaceAllStringFunc compiles the pattern on first use, and calls [regexp.Regexp.ReplaceAllStringFunc].
func (r *Regexp) ReplaceAllStringFunc(text string, replace func(string) string) string {
	return r.compiled().ReplaceAllStringFunc(text, replace)
}

// Split compiles the pattern on first use, and calls [regexp.Regexp.Split].
func (r *Regexp) Split(text string, limit int) []string {
	return r.compiled().Split(text, limit)
}

// SubexpIndex compiles the pattern on first use, and calls [regexp.Regexp.SubexpIndex].
func (r *Regexp) SubexpIndex(name string) int {
	return r.compiled().SubexpIndex(name)
}
