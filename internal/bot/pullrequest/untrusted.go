package pullrequest

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/report"
)

// readReport opens a saved report. A privileged run keeps only its findings, to be judged by the base's config.
func (r *run) readReport(ctx context.Context, pull *plan.Comparison) (asItIs *policy.Verdict, err error) {
	set, err := r.Sources.Read(ctx, r.Report)
	if err != nil {
		return nil, err
	}
	if set.Folder {
		return nil, fmt.Errorf("%s: this is a folder; name the report's file", set.Name)
	}
	saved, err := report.ReadJSON(set.Files[0])
	if pull.Result = (diff.Result{Findings: saved.Findings, NotChecked: saved.NotChecked, Unseen: saved.Unseen}); err != nil || !r.privileged {
		// Its own title may name commits, which would change the comment with every push.
		if saved.Title = titleFor(nil); saved.Impact != nil {
			saved.Title = impactTitle
		}
		return &saved, err
	}
	for i := range pull.Findings {
		pull.Findings[i].Waived, pull.Findings[i].WaiverReason = false, ""
	}
	if saved.Impact != nil {
		return new(policy.JudgeHits(r.cfg, impactTitle, pull.Result, *saved.Impact, saved.Incomplete, policy.Options{Now: r.Now, FailOn: r.FailOn})), nil
	}
	if saved.Incomplete {
		pull.Skipped = []string{"The run that made this report could not compare every schema."}
	}
	return nil, nil
}

// refuseUnsafeSources keeps a privileged run from starting a program, or following a link,
// that a pull request may have put where the workflow looks.
func (r *run) refuseUnsafeSources() error {
	for _, spec := range []string{r.Old, r.New, r.Report} {
		if strings.HasPrefix(spec, source.ProviderScheme) {
			return fmt.Errorf("%s: a provider is not started in a run that may hold secrets; compare it under pull_request, and pass the report on", spec)
		}
		if spec == "" {
			continue
		}
		if link := linkOnPath(r.Sources.Dir, spec); link != "" {
			return fmt.Errorf("%s: %s is a symbolic link, which is not followed in a run that may hold secrets", spec, link)
		}
	}
	return nil
}

// linkOnPath names a symbolic link at, under, or on the way from dir to a path. Reading reports other faults.
func linkOnPath(dir, path string) (link string) {
	path = tree.Disk(dir).Path(path)
	dir, _ = filepath.Abs(dir)
	path, _ = filepath.Abs(path)
	for above := filepath.Dir(path); strings.HasPrefix(above, dir+string(filepath.Separator)); above = filepath.Dir(above) {
		if info, err := os.Lstat(above); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return above
		}
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type()&fs.ModeSymlink != 0 {
			link = name
			return fs.SkipAll
		}
		return nil
	})
	return link
}
