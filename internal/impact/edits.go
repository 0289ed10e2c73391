package impact

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/tffix"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Edits are the files that "impact --fix" changes.
type Edits []fileEdit

// fileEdit is the new text of a file on disk.
type fileEdit struct {
	tffix.Edited
	*diskFile
}

// diskFile is a file that may be edited.
type diskFile struct {
	// realPath is absolute, and has no symbolic links in it.
	realPath string
	// byteOrderMark is the one that the file begins with, if it has one. Its text is read without it.
	byteOrderMark string
}

// Write replaces the files by their edited text. It first writes all the text to temporary files, so most failures
// change nothing. Only the renames that follow can stop part way, which is why the error says how many files were
// edited.
func (e Edits) Write() error {
	changes := lists.Map(e, func(edit fileEdit) atomicfile.Change {
		return atomicfile.Change{Path: edit.realPath, Data: append([]byte(edit.byteOrderMark), edit.After...)}
	})
	made, err := atomicfile.Apply(changes...)
	if err != nil {
		return fmt.Errorf("%w; %d of %s were edited", err, made, text.Count(len(changes), "file"))
	}
	return nil
}

// Diff returns the edits as a unified diff.
func (e Edits) Diff() string {
	var diff strings.Builder
	for _, edit := range e {
		name := text.Visible(strings.TrimPrefix(edit.Path, "/"))
		before, after := edit.byteOrderMark+string(edit.Before), edit.byteOrderMark+string(edit.After)
		diff.WriteString(udiff.Unified("a/"+name, "b/"+name, before, after))
	}
	return diff.String()
}

// editableFiles tells which of the files that were read may be edited.
type editableFiles struct {
	disk tree.Disk
	// roots are the real paths of the files and folders that the user named.
	roots []string
	// byPath has the answers so far, with nil for a file that may not be edited.
	byPath map[string]*diskFile
}

// newEditableFiles returns the index that tells "impact --fix" which files it may edit: only those on disk under the
// paths that the user named. A path that is not on disk, such as one in a commit, allows none.
func newEditableFiles(sources *source.Reader, paths []string) *editableFiles {
	e := &editableFiles{disk: tree.Disk(sources.Dir), byPath: map[string]*diskFile{}}
	for _, named := range paths {
		if root, isOnDisk := e.realPath(named); isOnDisk {
			e.roots = append(e.roots, root)
		}
	}
	return e
}

// realPath resolves a path that the user gave, and reports whether there is something on disk at it.
func (e *editableFiles) realPath(path string) (string, bool) {
	absolute, err := filepath.Abs(e.disk.Path(path))
	if err != nil {
		return "", false
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	return resolved, err == nil
}

// find returns where a file that was read is on disk, or nil if it may not be edited. That is so for one that came from
// elsewhere, such as a commit, for one that a link leads to outside the named paths, and for one of a downloaded module.
func (e *editableFiles) find(file source.File) *diskFile {
	found, isKnown := e.byPath[file.Path]
	if !isKnown {
		found = e.locateIfEditable(file)
		e.byPath[file.Path] = found
	}
	return found
}

// locateIfEditable returns where a file that was read is on disk, or nil if "impact --fix" may not edit it. The file
// has to come from the disk, lie under a path that the user named, and be no part of a downloaded module. Its bytes
// have to be the text that was read, but for a byte order mark.
func (e *editableFiles) locateIfEditable(file source.File) *diskFile {
	realPath, isOnDisk := e.realPath(file.Path)
	isUnder := func(root string) bool {
		relative, err := filepath.Rel(root, realPath)
		return err == nil && filepath.IsLocal(relative)
	}
	isFromCommit := file.Blob != ""
	if !isOnDisk || isFromCommit || !slices.ContainsFunc(e.roots, isUnder) || isDownloaded(realPath) {
		return nil
	}

	// The bytes differ from the text if the file is in another encoding than UTF-8, which Terraform does not read.
	raw, err := os.ReadFile(realPath)
	mark, isSameText := bytes.CutSuffix(raw, file.Data)
	hasOtherPrefix := len(mark) > 0 && string(mark) != "\uFEFF"
	if err != nil || !isSameText || hasOtherPrefix {
		return nil
	}
	return &diskFile{realPath: realPath, byteOrderMark: string(mark)}
}

// isDownloaded reports whether a file is in a folder that Terraform or Terragrunt fills with remote modules. Such a
// folder may have any name, but init keeps its record of the modules there.
func isDownloaded(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		switch filepath.Base(dir) {
		case ".terraform", ".terragrunt-cache":
			return true
		case "modules":
			if record, err := os.ReadFile(filepath.Join(dir, "modules.json")); err == nil && bytes.Contains(record, []byte(`"Modules"`)) {
				return true
			}
		}
	}
	return false
}

// ruleOutDisputed finds the files that several Terraform modules share through symbolic links, and that would get
// different edits for different modules. One file cannot hold both, so it is marked as not editable. The result says
// whether any was found, in which case the caller has to work out the edits again.
func (e *editableFiles) ruleOutDisputed(edited []tffix.Edited) bool {
	newText := map[string]string{}
	for _, file := range edited {
		newText[file.Path] = string(file.After)
	}

	pathsOfFile := map[string][]string{}
	for path, file := range e.byPath {
		if file != nil {
			pathsOfFile[file.realPath] = append(pathsOfFile[file.realPath], path)
		}
	}

	hasFound := false
	for _, paths := range pathsOfFile {
		// A path without edits has the text "", and so disagrees with any that has some.
		texts := lists.Distinct(paths, func(path string) string { return newText[path] })
		if len(texts) > 1 {
			hasFound = true
			for _, path := range paths {
				e.byPath[path] = nil
			}
		}
	}
	return hasFound
}

// editsOf pairs edited files with their places on disk. One that several paths lead to is edited once.
func (e *editableFiles) editsOf(edited []tffix.Edited) Edits {
	var edits Edits
	for _, same := range lists.Groups(edited, func(file tffix.Edited) string { return e.byPath[file.Path].realPath }) {
		edits = append(edits, fileEdit{Edited: same[0], diskFile: e.byPath[same[0].Path]})
	}
	return edits
}
