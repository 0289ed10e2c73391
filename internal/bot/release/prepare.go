package release

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Prepare works out a tag's release from the clone. allowUntagged lets HEAD stand in for a tag that does not exist yet.
func Prepare(ctx context.Context, request workspace.Request, tag versioning.Tag, allowUntagged bool) (_ Prepared, warnings []string, err error) {
	repo := git.Repo{Dir: request.Dir}
	request.To, request.Version, request.WithoutReport = "refs/tags/"+tag.Name, tag.Name, true
	w, err := workspace.Open(ctx, request)
	if err != nil {
		return Prepared{}, nil, err
	}
	if project := w.ChosenProject(); project != nil && !tag.MatchesPrefix(project.TagPrefix) {
		return Prepared{}, nil, fmt.Errorf("%s is no tag of the project %s, whose tags begin with %s", tag.Name, project.Name, project.TagPrefix)
	}
	if _, err := repo.Resolve(ctx, w.To); errors.Is(err, git.ErrUnknownRef) {
		if w.To = "HEAD"; !allowUntagged {
			return Prepared{}, nil, fmt.Errorf("the clone has no tag %s; make or fetch it, or give --draft or --dry-run to use HEAD", tag.Name)
		}
	}
	p, err := w.Plan(ctx)
	if err != nil {
		return Prepared{}, nil, err
	}
	prepared := Prepared{Tag: tag, Commit: p.Head}
	if prepared.Tags, err = repo.Tags(ctx); err != nil {
		return Prepared{}, nil, err
	}
	if !p.Comparison.IsEmpty() {
		prepared.Report = new(p.Report("Compared with " + p.Previous.Name + "."))
	} else if p.Previous.Exists() {
		w.Warnings = append(w.Warnings, "No schema was found, so the release has no schema report.")
	}
	prepared.Notes, err = w.Body(ctx, p)
	return prepared, w.Warnings, err
}
