// Package gosource reads a Terraform provider's Go source. It has the built provider tell what it declares, finds
// the line that declares an attribute, and knows which files a build does not read.
package gosource

import (
	"bytes"
	"go/ast"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
)

// isIgnoredFolder reports whether a folder of that name holds none of the provider's own code. A vendor folder holds
// other people's code. Go itself ignores testdata, and folders whose names start with a dot or an underscore.
func isIgnoredFolder(name string) bool {
	return name == "vendor" || name == "testdata" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// isOwnCode reports whether a path from the repository's root is that of a Go file which may be built into the provider.
func isOwnCode(file string) bool {
	isGo := strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go")
	return isGo && !slices.ContainsFunc(strings.Split(file, "/"), isIgnoredFolder)
}

// quotedWords yields each text between double quotes that has only letters, digits and underscores, such as the name
// of a resource or of an environment variable. It is many times faster than parsing. It passes over what follows "// " on a line.
func quotedWords(code []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(code) {
			line, _, _ = bytes.Cut(line, []byte("// "))
			for word, rest := nextQuotedWord(line); word != nil; word, rest = nextQuotedWord(rest) {
				if !yield(word) {
					return
				}
			}
		}
	}
}

// nextQuotedWord returns the first text between double quotes that has only letters, digits and underscores, and the
// code after it. For `f("a b", "acme_queue")`, the word is acme_queue. It is nil if there is none.
func nextQuotedWord(code []byte) (word, rest []byte) {
	for {
		_, rest, hasQuote := bytes.Cut(code, []byte{'"'})
		if !hasQuote {
			return nil, nil
		}
		end := 0
		for end < len(rest) && isWordByte(rest[end]) {
			end++
		}
		if end > 0 && end < len(rest) && rest[end] == '"' {
			return rest[:end], rest[end+1:]
		}
		code = rest
	}
}

// isWordByte reports whether a byte is an ASCII letter, a digit or an underscore.
func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// importedAs returns the path of the package that a file refers to by a name, or "". It takes
// a package's name to be the end of its path, which holds for the libraries and nearly all other packages.
func importedAs(file *ast.File, name string) string {
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		isRenamed := spec.Name != nil
		if isRenamed && spec.Name.Name == name || !isRenamed && path.Base(imported) == name {
			return imported
		}
	}
	return ""
}

// foldersAbove yields the folder that holds a file, and then each one around that, up to ".".
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for file != "." {
			file = path.Dir(file)
			if !yield(file) {
				return
			}
		}
	}
}
