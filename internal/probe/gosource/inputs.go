package gosource

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// plainBuild matches a command that is one "go build", perhaps with variables before it, and nothing that the shell
// would run or expand. It leaves out the flags that make Go read a file or run a program of the user's choice.
var (
	plainBuild     = regexp.MustCompile(`^\s*(?:\w+=[\w.,-]* +)*go build [\w ./=,:'"+-]*\s*$`)
	widensTheBuild = regexp.MustCompile(`-(?:overlay|toolexec|modfile|pgo)\b`)
)

// BuildsAlike reports whether a command is sure to build the same provider from two trees. That is known of a plain
// "go build", if the trees differ only in files that it does not read. Any other command may read any file.
func BuildsAlike(ctx context.Context, command string, before, after *tree.Tree) (bool, error) {
	if !plainBuild.MatchString(command) || widensTheBuild.MatchString(command) {
		return false, nil
	}
	changed, err := tree.Changed(ctx, before, after)
	if err != nil || slices.ContainsFunc(changed, mayBeCompiled) {
		return false, err
	}

	// No Go file has changed, so either tree tells what is embedded.
	patterns, err := embedPatterns(ctx, after, changed)
	if err != nil {
		return false, err
	}
	return !slices.ContainsFunc(changed, func(file git.Entry) bool { return isEmbedded(file.Path, patterns) }), nil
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
	embedDirective = regexp.MustCompile(`(?m)^\s*//go:embed\s+(.*)`)
	// embedPattern matches one of those patterns, which may be quoted.
	embedPattern = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")
)

// embedPatterns lists, from the repository's root, the patterns of the go:embed directives that could cover some
// files. A directive reaches only what is in its own folder or below.
func embedPatterns(ctx context.Context, in *tree.Tree, files []git.Entry) ([]string, error) {
	isAbove := map[string]bool{}
	for _, file := range files {
		for folder := range foldersAbove(file.Path) {
			isAbove[folder] = true
		}
	}
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	embedders := lists.Filter(entries, func(entry git.Entry) bool {
		return path.Ext(entry.Path) == ".go" && mayBeCompiled(entry) && isAbove[path.Dir(entry.Path)]
	})
	contents, err := in.Read(ctx, embedders)
	if err != nil {
		return nil, err
	}

	var patterns []string
	for i, code := range contents {
		for _, directive := range embedDirective.FindAllSubmatch(code, -1) {
			for _, pattern := range embedPattern.FindAllString(string(directive[1]), -1) {
				pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
				patterns = append(patterns, path.Join(path.Dir(embedders[i].Path), pattern))
			}
		}
	}
	return patterns, nil
}

// isEmbedded reports whether one of the patterns matches a file, or a folder that holds it.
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
