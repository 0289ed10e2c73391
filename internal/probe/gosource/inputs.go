package gosource

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// plainBuild matches a command that is one "go build", perhaps with variables before it, and nothing that the shell
// would run or expand. It leaves out the flags that make Go read a file or run a program of the user's choice.
var (
	plainBuild     = lazyregexp.New(`^\s*(?:\w+=[\w.,-]* +)*go build [\w ./=,:'"+-]*\s*$`)
	widensTheBuild = lazyregexp.New(`-(?:overlay|toolexec|modfile|pgo)\b`)
)

// Inputs tells which of a repository's files a provider's build reads.
type Inputs struct {
	// embedded has the patterns of the go:embed directives, from the repository's root.
	embedded []string
}

// ReadInputs works out which files of a tree the command that builds its provider reads, so that a change to other
// files needs no new build. It returns nil if that cannot be known: for any command but a plain "go build", and where a
// go.mod or go.work takes a module from an absolute path.
func ReadInputs(ctx context.Context, command string, in *tree.Tree) (*Inputs, error) {
	if !plainBuild.MatchString(command) || widensTheBuild.MatchString(command) {
		return nil, nil
	}
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	files := lists.Filter(entries, func(file git.Entry) bool { return mayBeCompiled(file) && !file.Submodule })
	contents, err := in.Read(ctx, files)
	if err != nil {
		return nil, err
	}

	inputs := &Inputs{}
	for i, file := range files {
		if slices.Contains(moduleFiles, path.Base(file.Path)) && outsideFolder.Match(contents[i]) {
			return nil, nil
		}
		inputs.embedded = append(inputs.embedded, embedPatterns(file.Path, contents[i])...)
	}
	return inputs, nil
}

// outsideFolder matches a line of a go.mod or a go.work that takes a module from an absolute path.
var outsideFolder = lazyregexp.New(`(?m)(?:=>|^\s*use|^)\s*"?(?:/[^/]|[A-Z]:[/\\])`)

// Key hashes the files of a tree that the provider's build reads. Call it for the tree that i was read from, and for
// another tree: if the keys are equal, one build serves both. i's go:embed patterns may not be those of the other tree,
// but then its Go files differ, and so does its key.
func (i *Inputs) Key(ctx context.Context, of *tree.Tree) (string, error) {
	files, err := of.Identify(ctx, func(file git.Entry) bool { return mayBeCompiled(file) || isEmbedded(file.Path, i.embedded) })
	if err != nil {
		return "", err
	}

	hash := sha256.New()
	for _, file := range files {
		fmt.Fprintf(hash, "%q %s\n", file.Path, file.Blob)
	}
	return fmt.Sprintf("inputs %x", hash.Sum(nil)), nil
}

// The files that Go reads, by their endings and by their whole names.
var (
	sourceEndings = strings.Fields(".go .s .S .sx .c .cc .cpp .cxx .m .h .hh .hpp .hxx .inc .f .F .for .f90 .swig .swigcxx .syso .pgo")
	moduleFiles   = []string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt", ".gitattributes"}
)

// mayBeCompiled reports whether "go build" may read a file other than by embedding it. A link or a submodule may hold anything.
func mayBeCompiled(file git.Entry) bool {
	isSource := slices.Contains(sourceEndings, path.Ext(file.Path)) && !strings.HasSuffix(file.Path, "_test.go")
	return isSource || file.Symlink || file.Submodule || slices.Contains(moduleFiles, path.Base(file.Path))
}

var (
	// embedDirective matches a line such as "//go:embed schemas/*.json", and captures its patterns.
	embedDirective = lazyregexp.New(`(?m)^\s*//go:embed\s+(.*)`)
	// embedPattern matches one of those patterns, which may be quoted.
	embedPattern = lazyregexp.New("\"[^\"]*\"|`[^`]*`|\\S+")
)

// embedPatterns lists the patterns of a Go file's go:embed directives, from the repository's root.
func embedPatterns(file string, code []byte) []string {
	// This test is many times faster than the pattern, and nearly all files fail it.
	if !bytes.Contains(code, []byte("//go:embed")) {
		return nil
	}

	var patterns []string
	for _, directive := range embedDirective.FindAllSubmatch(code, -1) {
		for _, pattern := range embedPattern.FindAllString(string(directive[1]), -1) {
			pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
			patterns = append(patterns, path.Join(path.Dir(file), pattern))
		}
	}
	return patterns
}

// isEmbedded reports whether a file is built into the provider by one of some go:embed patterns, which may match the
// file itself or a folder that holds it.
func isEmbedded(file string, patterns []string) bool {
	names := slices.AppendSeq([]string{file}, foldersAbove(file))
	for _, pattern := range patterns {
		for _, name := range names {
			if matches, _ := path.Match(pattern, name); matches { // Go refuses to build with a faulty pattern.
				return true
			}
		}
	}
	return false
}
