package discover

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// standing is how likely a place is to hold the repository's own schema, the likeliest first.
type standing int

const (
	own standing = iota
	// aside is among examples, documents or tools, where some projects do keep their only copy.
	aside
	unreadable
	// unsearched is a submodule or a linked folder.
	unsearched
	untracked
	fixture
	vendored
)

// reasons words why a place of each standing is passed over.
var reasons = map[standing]string{
	aside: "examples, documents, tools and archives", unreadable: "could not be read as they are", unsearched: "submodules and linked folders, which are compared only where the config leads into them",
	untracked: "not tracked by git",
	fixture:   "test fixtures", vendored: "vendored from other projects",
}

func folderNamed(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|/)(?:` + names + `)/`)
}

var (
	vendoredFolder = folderNamed(`_?vendor(?:ed|[_-][^/]*)?|(?:third|3rd)[_-]?party|node_modules|external(?:[_-]crds?)?|deps`)
	fixtureFolder  = folderNamed(`(?:[^/]*[_-]|system|integration|unit|env|e2e)?(?:tests?|e2e)(?:ing|data|s?[_-][^/]*)?|(?:[^/]*[_-])?fixtures?|__\w+__|mocks?|integration`)
	asideFolder    = folderNamed(`_?examples?|samples?|demos?|docs?|documentation|design|proposals?|website|site|hack|dev(?:[_-][^/]*)?|scripts|tools|archived?|deprecated|legacy|charts/[^/]+/charts`)
	// generatedFolder is where controller-gen writes, and so where every other copy comes from.
	generatedFolder = regexp.MustCompile(`(?:^|/)crds?/(?:[^/]+/)?bases$`)
	channelFolder   = regexp.MustCompile(`(?:^|/)crds?/[a-z-]+$`)
)

// standingOf goes by the folders above a file. Every release has much the same ones.
func (f *Finder) standingOf(file string) standing {
	folder, _ := path.Split(file)
	found, known := f.byFolder[folder]
	switch {
	case known:
	case vendoredFolder.MatchString(folder):
		found = vendored
	case fixtureFolder.MatchString(folder):
		found = fixture
	case asideFolder.MatchString(folder):
		found = aside
	}
	f.byFolder[folder] = found
	return found
}

// PassedOver is the places that were not chosen for one reason.
type PassedOver struct {
	Reason string
	Paths  []string
}

// choose takes one source for each schema, beside those that are settled already.
func (f *Finder) choose(ctx context.Context, in *tree.Tree, sources, settled []Source) (chosen []Source, passed []PassedOver) {
	f.rank(ctx, in, sources)
	for _, s := range sources {
		taken := slices.Concat(settled, chosen)
		reason := reasons[s.standing]
		switch original := s.CopiedFrom(taken); {
		case s.standing > aside:
		case original != "":
			reason = "copies of " + original
		case s.standing == own, len(taken) == 0, taken[0].standing == aside && path.Dir(taken[0].Path) == path.Dir(s.Path):
			chosen = append(chosen, s)
			continue
		}
		at := slices.IndexFunc(passed, func(p PassedOver) bool { return p.Reason == reason })
		if at < 0 {
			at, passed = len(passed), append(passed, PassedOver{Reason: reason})
		}
		passed[at].Paths = append(passed[at].Paths, s.Path)
	}
	return chosen, passed
}

// rank puts first what is likeliest to be the source of truth.
func (f *Finder) rank(ctx context.Context, in *tree.Tree, sources []Source) {
	const recentCommits = 500
	// A copy that is made for each release changes less often than its original. Without history, the path decides.
	counts := sync.OnceValue(func() map[string]int {
		counts, _ := f.repo.EditCounts(ctx, cmp.Or(in.Commit, "HEAD"), recentCommits)
		return counts
	})
	hasOwn := slices.ContainsFunc(sources, func(s Source) bool { return s.standing == own })
	edits := func(s Source) (most int) {
		// What cannot be chosen is not worth reading the history for.
		if s.standing > aside || s.standing == aside && hasOwn {
			return 0
		}
		for _, file := range s.files {
			most = max(most, counts()[file])
		}
		return most
	}
	traits := func(s Source) []int {
		mark := map[bool]int{true: 1}
		return []int{int(s.standing), mark[s.Command != ""], mark[!generatedFolder.MatchString(s.Path)], mark[s.bundle], -len(s.Members), mark[s.inChart]}
	}
	slices.SortFunc(sources, func(a, b Source) int {
		if order := slices.Compare(traits(a), traits(b)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(edits(b), edits(a)), cmp.Compare(len(a.Path), len(b.Path)), cmp.Compare(a.Path, b.Path))
	})
}

// CopiedFrom names the source that has what this one has, or is empty. A bundle may add other projects' CRDs to a copy.
func (s Source) CopiedFrom(taken []Source) (original string) {
	shared := map[string]bool{}
	for _, other := range taken {
		// Two folders such as crd/standard and crd/experimental are both shipped.
		if channelFolder.MatchString(s.Path) && channelFolder.MatchString(other.Path) && path.Dir(s.Path) == path.Dir(other.Path) {
			continue
		}
		for _, member := range s.Members {
			if other.Has(member) {
				shared[member], original = true, cmp.Or(original, other.Path)
			}
		}
	}
	if !s.bundle && s.Command == "" && 2*len(shared) < len(s.Members) {
		return ""
	}
	return original
}
