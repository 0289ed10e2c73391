package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// RecentPaths lists, sorted, the files under a folder that its latest commits have added, edited or deleted. It looks at
// no more than limit of those commits, up to head.
func (r Repo) RecentPaths(ctx context.Context, head, folder string, limit int) ([]string, error) {
	// This does without logArgs, whose order would make git read the whole history before it stops at the limit.
	out, err := r.output(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", "--no-relative", "--no-follow",
		"--no-show-signature", "--max-count="+strconv.Itoa(limit), "--end-of-options", head, "--", folder)

	paths := strings.FieldsFunc(string(out), func(char rune) bool { return char == 0 || char == '\n' })
	slices.Sort(paths)
	return slices.Compact(paths), err
}
