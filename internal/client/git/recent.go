package git

import (
	"context"
	"strconv"
	"strings"
)

// DeletedWith looks at the latest commits up to head that touched a path, at most limit of them, and lists the files
// that they deleted anywhere in the repository. For a changelog's path, that finds the fragments that recent releases
// consumed.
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
