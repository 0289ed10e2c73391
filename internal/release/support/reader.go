package support

import (
	"context"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/install"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// reader makes the rows of a repository's releases. It reads and checks each version of a file once.
type reader struct {
	options  plan.Options
	installs *install.Reader
	claims   *claimReader
}

// newReader returns a reader that looks in each release for the schemas that today's files have.
func newReader(ctx context.Context, repo git.Repo, today *tree.Tree, options plan.Options) (*reader, error) {
	options.Finder = discover.NewFinder(repo)
	options, err := options.ForPast(ctx, today)
	return &reader{
		options:  options,
		installs: &install.Reader{Depth: scan.EveryFault},
		claims:   newClaimReader(options.Config, options.Finder),
	}, err
}

// rowsOf returns the rows of the chosen releases, lowest first, and then that of the head, if it needs one.
func (r *reader) rowsOf(ctx context.Context, request Request, chosen []versioning.Release) ([]Row, error) {
	commits := tree.OpenCommits(request.Repo)
	defer commits.Close()

	// One release is checked while the next is being read.
	rows := make([]Row, len(chosen))
	var checking sync.WaitGroup
	defer checking.Wait()
	step := progress.Begin(ctx, "Checking releases")
	defer step.End()
	for i, release := range chosen {
		step.Set("Checking release %d of %d", i+1, len(chosen))
		files := request.Head
		if release.Commit != "" {
			files = commits.At(release.Commit, release.Name)
		}
		contents, err := r.read(ctx, files)
		if err != nil {
			return nil, err
		}
		checking.Wait()
		checking.Go(func() { rows[i] = r.check(release.Name, contents) })
	}
	checking.Wait()
	isUpcoming := func(release versioning.Release) bool { return release.Commit == "" }
	if request.Tags != nil || slices.ContainsFunc(chosen, isUpcoming) {
		return rows, nil
	}

	head, err := r.rowOf(ctx, request.Head, HeadName)
	if isNews(ctx, request.Repo, head, chosen, rows) {
		rows = append(rows, head)
	}
	return rows, err
}

// isNews reports whether the head's row differs both from that of the newest release, and from that of the last release
// that HEAD descends from. The two are not the same on a release branch. rows are those of the releases, lowest first.
func isNews(ctx context.Context, repo git.Repo, head Row, releases []versioning.Release, rows []Row) bool {
	if len(rows) > 0 && !head.differsFrom(rows[len(rows)-1]) {
		return false
	}
	for i, release := range slices.Backward(releases) {
		if repo.Reaches(ctx, "HEAD", release.Commit) {
			return head.differsFrom(rows[i])
		}
	}
	return true
}

// rowOf returns the row of the release that has the given files.
func (r *reader) rowOf(ctx context.Context, in *tree.Tree, name string) (Row, error) {
	contents, err := r.read(ctx, in)
	return r.check(name, contents), err
}

// contents is what a release ships, and what it says of itself.
type contents struct {
	shipped plan.Shipped
	claims  Claims
}

// read returns the contents of the release that has the given files.
func (r *reader) read(ctx context.Context, in *tree.Tree) (contents, error) {
	shipped, err := plan.ReadShipped(ctx, in, r.options)
	if err != nil {
		return contents{}, err
	}
	claims, err := r.claims.read(ctx, in, shipped.Kubernetes)
	return contents{shipped: shipped, claims: claims}, err
}

// check returns the row of a release with some contents. Its range is that of its providers only if it installs nothing.
func (r *reader) check(name string, of contents) Row {
	installs := r.installs.RangeOf(of.shipped.Files)
	row := Row{Name: name, Claims: of.claims, NotChecked: of.shipped.Skipped, IsOfProvider: installs.Checked == 0}
	if row.IsOfProvider {
		installs.Add(rangeOfProviders(of.shipped.Providers))
	}
	row.setRange(installs)
	return row
}
