package git

import (
	"context"
	"strings"
)

// WorkingFiles lists the tracked files and the untracked ones that are not ignored, whether
// or not they are on disk. Blob is set only for submodules, and for what a sparse checkout leaves out.
// Dir must be the repository's root.
func (r Repo) WorkingFiles(ctx context.Context) ([]Entry, error) {
	out, err := r.output(ctx, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	seen := map[string]bool{}
	for record := range strings.SplitSeq(string(out), "\x00") {
		status, path, _ := strings.Cut(record, " ")
		entry := Entry{Path: path, Untracked: true}
		if status != "?" {
			header, tracked, _ := strings.Cut(path, "\t")
			mode, rest, _ := strings.Cut(header, " ")
			id, _, _ := strings.Cut(rest, " ")
			if entry = NewEntry(mode, id, tracked); status != "S" && !entry.Submodule {
				entry.Blob = ""
			}
		}
		// A file in conflict is listed once for each side.
		if entry.Path != "" && !seen[entry.Path] {
			entries, seen[entry.Path] = append(entries, entry), true
		}
	}
	return entries, nil
}

// ChangedPaths lists the files that differ from HEAD or are untracked, from the repository's root.
func (r Repo) ChangedPaths(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
	var paths []string
	for record := range strings.SplitSeq(string(out), "\x00") {
		if len(record) > len("XY ") {
			paths = append(paths, record[len("XY "):])
		}
	}
	return paths, err
}
