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

// Apply is the verdict with each finding on a line that exists. What was removed goes to the top of the new file. What has
// no file in the repository, such as a command's output, goes to the top of the config, or else of the running workflow or the README.
func (a Anchors) Apply(ctx context.Context, verdict policy.Verdict) policy.Verdict {
	if len(verdict.Findings) == 0 {
		return verdict
	}
	f := newFinder(ctx, a)
	home := cmp.Or(f.find(a.Config, false), f.find(config.File, true), f.find(a.workflow(), true), f.find("README.md", true))
	verdict.Findings = slices.Clone(verdict.Findings)
	for i := range verdict.Findings {
		found := &verdict.Findings[i]
		file := f.find(found.File, a.FromRoot)
		if found.InOld {
			file = cmp.Or(f.find(a.New, false), file)
		}
		switch {
		case file != "" && !found.InOld && found.Line <= f.lines[file]:
			found.File, found.Line = file, max(found.Line, 1)
		case file == "" && a.workflow() == "" && !a.FromRoot && isOnDisk(ctx, a.Dir, found):
			// Outside a workflow, the path of a file that is outside the repository serves an editor best.
		default:
			found.File, found.Line = cmp.Or(file, home), 1
		}
	}
	return verdict
}

func isOnDisk(ctx context.Context, dir string, f *finding.Finding) bool {
	return f.File != "" && !f.InOld && tree.Disk(dir).Has(ctx, f.File)
}

// workflow is the file of the running workflow, from OWNER/NAME/PATH@REF.
func (a Anchors) workflow() string {
	file, _, _ := strings.Cut(strings.TrimPrefix(a.Getenv("GITHUB_WORKFLOW_REF"), a.Getenv("GITHUB_REPOSITORY")+"/"), "@")
	return file
}

// finder looks files up in a repository, each once.
type finder struct {
	ctx          context.Context
	files        tree.Files
	root, within string
	// lines has the length of each path that was looked up, and 0 for one that is no file.
	lines map[string]int
}

func newFinder(ctx context.Context, a Anchors) *finder {
	f := &finder{ctx: ctx, files: a.Files, lines: map[string]int{}}
	f.root, f.within = tree.RootOf(ctx, a.Dir, a.Getenv("GITHUB_WORKSPACE"))
	if f.files == nil {
		f.files = tree.Disk(f.root)
	}
	return f
}

// find is a file's path from the root, or "". One that is not under the working directory is tried at the root, where a git source's path starts.
func (f *finder) find(file string, fromRoot bool) string {
	candidates := []string{path.Join(f.within, filepath.ToSlash(file)), path.Clean(file)}
	switch {
	case file == "":
		return ""
	case filepath.IsAbs(file):
		relative, _ := filepath.Rel(f.root, file) // On another drive it is empty, and so no valid path.
		candidates = []string{filepath.ToSlash(relative)}
	case fromRoot:
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		if _, known := f.lines[candidate]; !known && fs.ValidPath(candidate) {
			f.lines[candidate] = f.countLines(candidate)
		}
		if f.lines[candidate] > 0 {
			return candidate
		}
	}
	return ""
}

func (f *finder) countLines(file string) int {
	// Counting would cost a request for each file.
	if remote, ok := f.files.(*tree.Tree); ok && remote.IsRemote() {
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
