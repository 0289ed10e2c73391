package git

import (
	"context"
	"strings"
)

// WorkingFiles lists the tracked files, even those that were deleted from disk, and the untracked ones that are not
// ignored. An entry's Blob (its object ID) is empty if the content should be read from disk. It is set only for
// submodules, and for files that a sparse checkout leaves out. Dir must be the repository's root.
func (r Repo) WorkingFiles(ctx context.Context) ([]Entry, error) {
	out, err := r.output(ctx, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}

	var entries []Entry
	seen := map[string]bool{} // A file in conflict is listed once for each side.
	for record := range strings.SplitSeq(string(out), "\x00") {
		entry := parseWorkingFile(record)
		if entry.Path == "" || seen[entry.Path] {
			continue
		}
		seen[entry.Path] = true
		entries = append(entries, entry)
	}
	return entries, nil
}

// parseWorkingFile reads one record of "git ls-files -t --stage --others". That is "? PATH"
// for an untracked file, and "STATUS MODE ID STAGE", a tab and the path for a tracked one.
func parseWorkingFile(record string) Entry {
	status, rest, _ := strings.Cut(record, " ")
	if status == "?" {
		return Entry{Path: rest, Untracked: true}
	}

	header, path, _ := strings.Cut(rest, "\t")
	mode, idAndStage, _ := strings.Cut(header, " ")
	id, _, _ := strings.Cut(idAndStage, " ")
	entry := NewEntry(mode, id, path)

	leftOutOfSparseCheckout := status == "S"
	if !leftOutOfSparseCheckout && !entry.Submodule {
		entry.Blob = "" // The file on disk may differ from the blob in the index.
	}
	return entry
}

// ChangedPaths lists the files that differ from HEAD or are untracked, by their paths from the repository's root.
func (r Repo) ChangedPaths(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")

	const statusWidth = len("XY ") // Two status letters and a space come before each path.
	var paths []string
	for record := range strings.SplitSeq(string(out), "\x00") {
		if len(record) > statusWidth {
			paths = append(paths, record[statusWidth:])
		}
	}
	return paths, err
}
