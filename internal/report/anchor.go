package report

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// Anchors says where findings can be shown on GitHub, which wants a line of the new side and a path from the repository's root.
type Anchors struct {
	// Files is the new side. Nil means the files on disk.
	Files tree.Files
	// Dir is the working directory. FromRoot says that the findings' paths do not start there, but at the root.
	Dir      string
	FromRoot bool
	// New is the source that the user gave for the new side, if any, and Config the config file, if it is not the usual one.
	New, Config string
	Getenv      func(name string) string
}

// Apply returns a copy of the verdict in which each finding points at a file and line that exist in the repository, since
// GitHub drops an annotation on any other. A finding without such a file is put on the first of these that exists: the
// config, the running workflow, the README.
func (a Anchors) Apply(ctx context.Context, verdict policy.Verdict) policy.Verdict {
	if len(verdict.Findings) == 0 {
		return verdict
	}

	files := newFileFinder(ctx, a)
	fallback := cmp.Or(
		files.fromWorkingDir(a.Config),
		files.fromRoot(config.File),
		files.fromRoot(a.workflow()),
		files.fromRoot("README.md"),
	)

	verdict.Findings = slices.Clone(verdict.Findings)
	for i := range verdict.Findings {
		f := &verdict.Findings[i]
		f.File, f.Line = a.anchor(files, f.Position, fallback)
	}
	return verdict
}

// anchor returns the file, relative to the repository's root, and the line at which GitHub should show a finding. A
// position on the old side has no line in the new files, so it goes to the top of the new schema's file. One without a
// file in the repository, as in a command's output, goes to the top of fallback.
func (a Anchors) anchor(files *fileFinder, at finding.Position, fallback string) (file string, line int) {
	if a.FromRoot {
		file = files.fromRoot(at.File)
	} else {
		file = files.fromWorkingDir(at.File)
	}
	if at.InOld {
		return cmp.Or(files.fromWorkingDir(a.New), file, fallback), 1
	}

	if file != "" && at.Line <= files.lineCounts[file] {
		return file, max(at.Line, 1)
	}
	// When not running on GitHub, a file outside the repository keeps its own path, which an editor can open.
	isOutsideRepository := file == "" && at.File != "" && !a.FromRoot
	if isOutsideRepository && a.workflow() == "" && tree.Disk(a.Dir).Has(files.ctx, at.File) {
		return at.File, at.Line
	}
	return cmp.Or(file, fallback), 1
}

// workflow is the path of the running workflow's file, or "" outside one. GitHub gives it as OWNER/NAME/PATH@REF.
func (a Anchors) workflow() string {
	pathAndRef := strings.TrimPrefix(a.Getenv("GITHUB_WORKFLOW_REF"), a.Getenv("GITHUB_REPOSITORY")+"/")
	file, _, _ := strings.Cut(pathAndRef, "@")
	return file
}

// fileFinder turns the paths of files into paths from the repository's root. It reads each file once.
type fileFinder struct {
	ctx   context.Context
	files tree.Files
	// root is the repository's folder on disk, and workingDir the path from there to the working directory.
	root, workingDir string
	// lineCounts has the length of each path that was looked up, and 0 for one that is no file.
	lineCounts map[string]int
}

// newFileFinder returns a fileFinder, which checks that the files of findings exist and gives their paths from the
// repository's root, as GitHub's annotations need. It looks in a.Files, or on disk if that is nil.
func newFileFinder(ctx context.Context, a Anchors) *fileFinder {
	f := &fileFinder{ctx: ctx, files: a.Files, lineCounts: map[string]int{}}
	f.root, f.workingDir = tree.RootOf(ctx, a.Dir, a.Getenv("GITHUB_WORKSPACE"))
	if f.files == nil {
		f.files = tree.Disk(f.root)
	}
	return f
}

// fromWorkingDir converts a path as the user gave it into a path from the repository's root, or returns "" if
// there is no such file. It tries the path from the working directory first, and then from the root, where the
// path of a git:REF:PATH source starts.
func (f *fileFinder) fromWorkingDir(file string) string {
	if file != "" && !filepath.IsAbs(file) {
		if joined := path.Join(f.workingDir, filepath.ToSlash(file)); f.exists(joined) {
			return joined
		}
	}
	return f.fromRoot(file)
}

// fromRoot finds a file whose path is absolute or starts at the repository's root. It gives the path from the root, or "".
func (f *fileFinder) fromRoot(file string) string {
	if filepath.IsAbs(file) {
		relative, _ := filepath.Rel(f.root, file) // On another drive it is empty, and so no file.
		file = filepath.ToSlash(relative)
	}
	if file == "" || !f.exists(path.Clean(file)) {
		return ""
	}
	return path.Clean(file)
}

// exists reports whether a path from the root is a file with at least one line, and records how many it has.
func (f *fileFinder) exists(file string) bool {
	if _, isKnown := f.lineCounts[file]; !isKnown && fs.ValidPath(file) {
		f.lineCounts[file] = f.countLines(file)
	}
	return f.lineCounts[file] > 0
}

// countLines returns the number of lines in a file, or 0 if it cannot be read, so that no annotation is put beyond its
// end. For a file on GitHub it returns a huge number, tree.MaxBytes, since counting would cost a download.
func (f *fileFinder) countLines(file string) int {
	if remote, isTree := f.files.(*tree.Tree); isTree && remote.IsRemote() {
		if remote.Has(f.ctx, file) {
			return tree.MaxBytes
		}
		return 0
	}

	content, _ := f.files.ReadFile(f.ctx, file) // What cannot be read has no line to show.
	if len(content) == 0 {
		return 0
	}
	return bytes.Count(bytes.TrimSuffix(content, []byte("\n")), []byte("\n")) + 1
}
