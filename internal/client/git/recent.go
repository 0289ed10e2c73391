package git

import (
	"context"
	"strconv"
	"strings"
)

// DeletedWith lists the files, anywhere in the repository, that were deleted by the latest commits which also touched a
// path. It looks at no more than limit of those commits, up to head.
func (r Repo) DeletedWith(ctx context.Context, head, path string, limit int) ([]string, error) {
	// This does without logArgs, whose order would make git read the whole history before it stops at the limit.
	out, err := r.output(ctx, "log", "-z", "--format=", "--name-status", "--full-diff", "--no-renames", "--no-relative",
		"--no-follow", "--no-show-signature", "--max-count="+strconv.Itoa(limit), "--end-of-options", head, "--", path)

	// Each file has two records: a letter for what became of it, and its path.
	var deleted []string
	records := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(records); i += 2 {
		if strings.TrimSpace(records[i]) == "D" {
			deleted = append(deleted, records[i+1])
		}
	}
	return deleted, err
}
