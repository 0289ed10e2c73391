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

// New is regexp.MustCompile for a package's variables. Under test it compiles at once, so that a faulty pattern stops
// every test of its package, and not only a run that happens to use it.
func New(pattern string) *Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return &Regexp{pattern: pattern, compiled: compiled}
}

// String returns the pattern, without compiling it.
func (r *Regexp) String() string { return r.pattern }

// Match is that of the compiled expression.
func (r *Regexp) Match(data []byte) bool {
	return r.compiled().Match(data)
}

// MatchString is that of the compiled expression.
func (r *Regexp) MatchString(text string) bool {
	return r.compiled().MatchString(text)
}

// FindString is that of the compiled expression.
func (r *Regexp) FindString(text string) string {
	return r.compiled().FindString(text)
}

// FindStringIndex is that of the compiled expression.
func (r *Regexp) FindStringIndex(text string) []int {
	return r.compiled().FindStringIndex(text)
}

// FindSubmatch is that of the compiled expression.
func (r *Regexp) FindSubmatch(data []byte) [][]byte {
	return r.compiled().FindSubmatch(data)
}

// FindStringSubmatch is that of the compiled expression.
func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.compiled().FindStringSubmatch(text)
}

// FindStringSubmatchIndex is that of the compiled expression.
func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	return r.compiled().FindStringSubmatchIndex(text)
}

// FindAll is that of the compiled expression.
func (r *Regexp) FindAll(data []byte, limit int) [][]byte {
	return r.compiled().FindAll(data, limit)
}

// FindAllString is that of the compiled expression.
func (r *Regexp) FindAllString(text string, limit int) []string {
	return r.compiled().FindAllString(text, limit)
}

// FindAllStringIndex is that of the compiled expression.
func (r *Regexp) FindAllStringIndex(text string, limit int) [][]int {
	return r.compiled().FindAllStringIndex(text, limit)
}

// FindAllSubmatch is that of the compiled expression.
func (r *Regexp) FindAllSubmatch(data []byte, limit int) [][][]byte {
	return r.compiled().FindAllSubmatch(data, limit)
}

// FindAllSubmatchIndex is that of the compiled expression.
func (r *Regexp) FindAllSubmatchIndex(data []byte, limit int) [][]int {
	return r.compiled().FindAllSubmatchIndex(data, limit)
}

// FindAllStringSubmatch is that of the compiled expression.
func (r *Regexp) FindAllStringSubmatch(text string, limit int) [][]string {
	return r.compiled().FindAllStringSubmatch(text, limit)
}

// FindAllStringSubmatchIndex is that of the compiled expression.
func (r *Regexp) FindAllStringSubmatchIndex(text string, limit int) [][]int {
	return r.compiled().FindAllStringSubmatchIndex(text, limit)
}

// ReplaceAll is that of the compiled expression.
func (r *Regexp) ReplaceAll(data, replacement []byte) []byte {
	return r.compiled().ReplaceAll(data, replacement)
}

// ReplaceAllString is that of the compiled expression.
func (r *Regexp) ReplaceAllString(text, replacement string) string {
	return r.compiled().ReplaceAllString(text, replacement)
}

// ReplaceAllLiteralString is that of the compiled expression.
func (r *Regexp) ReplaceAllLiteralString(text, replacement string) string {
	return r.compiled().ReplaceAllLiteralString(text, replacement)
}

// ReplaceAllStringFunc is that of the compiled expression.
func (r *Regexp) ReplaceAllStringFunc(text string, replace func(string) string) string {
	return r.compiled().ReplaceAllStringFunc(text, replace)
}

// Split is that of the compiled expression.
func (r *Regexp) Split(text string, limit int) []string {
	return r.compiled().Split(text, limit)
}

// SubexpIndex is that of the compiled expression.
func (r *Regexp) SubexpIndex(name string) int {
	return r.compiled().SubexpIndex(name)
}
