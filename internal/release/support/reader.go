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

// newReader returns a reader that makes the rows of the table of Kubernetes versions. today is the repository's current
// tree, whose schemas it looks for in each release. The caller must close the reader's options.
func newReader(ctx context.Context, repo git.Repo, today *tree.Tree, options plan.Options) (*reader, error) {
	options.Finder = discover.NewFinder(repo)
	options, err := options.ForPast(ctx, today)
	return &reader{
		options:  options,
		installs: &install.Reader{Depth: scan.EveryFault},
		claims:   newClaimReader(options.Config, options.Finder),
	}, err
}

// rowsOf returns the table's rows for the chosen releases, lowest first. A release without a commit is the upcoming
// one, and is read from request.Head, the files that will be released next. If there is no such release and no range of
// tags was asked for, those files get a last row of their own, where it differs from the releases'.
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
	if headNeedsRow(ctx, request.Repo, head, chosen, rows) {
		rows = append(rows, head)
	}
	return rows, err
}

// headNeedsRow reports whether head, the row of the unreleased files, is worth showing in the table. It is if it
// differs both from the newest release's row, and from that of the last release that HEAD descends from. The two are
// not the same on a release branch. rows are those of the releases, in the same order, lowest first.
func headNeedsRow(ctx context.Context, repo git.Repo, head Row, releases []versioning.Release, rows []Row) bool {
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

// rowOf reads one tree and returns its row of the table, under the given name: which Kubernetes versions it installs
// on, and which it declares, tests with and builds with.
func (r *reader) rowOf(ctx context.Context, in *tree.Tree, name string) (Row, error) {
	contents, err := r.read(ctx, in)
	return r.check(name, contents), err
}

// contents is what a release ships, and what it says of itself.
type contents struct {
	shipped plan.Shipped
	claims  Claims
}

// read loads what a row of the table needs from one release's tree: the CRDs, manifests and Pulumi schemas that it
// ships, and the Kubernetes versions that it declares, tests with and builds with.
func (r *reader) read(ctx context.Context, in *tree.Tree) (contents, error) {
	shipped, err := plan.ReadShipped(ctx, in, r.options)
	if err != nil {
		return contents{}, err
	}
	claims, err := r.claims.read(ctx, in, shipped.Kubernetes)
	return contents{shipped: shipped, claims: claims}, err
}

// check works out which Kubernetes versions accept what a release ships, and returns its row of the table. If the
// release has no CRD or manifest to check, the row tells instead which versions serve the kinds of its Pulumi
// providers.
func (r *reader) check(name string, of contents) Row {
	installs := r.installs.RangeOf(of.shipped.Files)
	row := Row{Name: name, Claims: of.claims, NotChecked: of.shipped.Skipped, IsOfProvider: installs.Checked == 0}
	if row.IsOfProvider {
		installs.Add(rangeOfProviders(of.shipped.Providers))
	}
	row.setRange(installs)
	return row
}
