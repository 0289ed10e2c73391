package git

import (
	"context"
	"strings"
)

// Parents lists a commit's parents, the first first. It reads the commit itself, which
// names them even where a shallow clone does not hold them.
func (r Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := r.output(ctx, "cat-file", "--end-of-options", "commit", commit)
	header, _, _ := strings.Cut(string(out), "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, parent)
		}
	}
	return parents, err
}
