package discover

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// PassedOver is the places that were not chosen for one reason.
type PassedOver struct {
	Reason string
	Paths  []string
}

// choose picks one file or folder for each schema among the candidates, since repositories often keep several copies of
// their CRDs. It also returns the rejected ones, grouped by reason, for "schemadiff init" to show. Copies of the sources
// in alreadyChosen are rejected too. It sorts candidates in place, the best first.
func (f *Finder) choose(
	ctx context.Context, in *tree.Tree, candidates, alreadyChosen []Source,
) (chosen []Source, passed []PassedOver) {
	f.sortBestFirst(ctx, in, candidates)
	for _, candidate := range candidates {
		reason := candidate.reasonToPassOver(slices.Concat(alreadyChosen, chosen))
		if reason == "" {
			chosen = append(chosen, candidate)
		} else {
			passed = addPassedOver(passed, reason, candidate.Path)
		}
	}
	return chosen, passed
}

// reasonToPassOver returns why a file or folder that holds a schema should be left out of the config, such as
// "test fixtures" or "copies of config/crd", or "" if it should be in it. chosen has the better sources that were
// picked already. A source's tier classifies its location: tierOwn is an ordinary folder, and tierAside is one
// such as examples/ or docs/.
func (s Source) reasonToPassOver(chosen []Source) string {
	if !s.tier.canBeChosen() {
		return passOverReasons[s.tier]
	}
	if original := s.CopiedFrom(chosen); original != "" {
		return "copies of " + original
	}
	if s.tier == tierOwn || len(chosen) == 0 {
		return ""
	}

	// Some projects keep their only schemas among examples or documents. So such a source is kept
	// if the best source is in the same folder.
	best := chosen[0]
	if best.tier == tierAside && path.Dir(best.Path) == path.Dir(s.Path) {
		return ""
	}
	return passOverReasons[s.tier]
}

// addPassedOver records that a path was left out of the proposed config for a reason. Paths are grouped by reason, so
// that the user is told each reason once.
func addPassedOver(groups []PassedOver, reason, sourcePath string) []PassedOver {
	for i := range groups {
		if groups[i].Reason == reason {
			groups[i].Paths = append(groups[i].Paths, sourcePath)
			return groups
		}
	}
	return append(groups, PassedOver{Reason: reason, Paths: []string{sourcePath}})
}

// sortBestFirst sorts sources by how likely each is to be the original of its schema, and not a copy. Their location and
// layout decide first. Among equals, the one that recent commits edited most often wins, since a copy that is made for
// each release changes less often than its original. Last, the shorter path wins.
func (f *Finder) sortBestFirst(ctx context.Context, in *tree.Tree, sources []Source) {
	const recentCommits = 500
	editsByFile := sync.OnceValue(func() map[string]int {
		counts, _ := f.repo.EditCounts(ctx, cmp.Or(in.Commit, "HEAD"), recentCommits)
		return counts
	})

	hasOwn := slices.ContainsFunc(sources, func(s Source) bool { return s.tier == tierOwn })
	edits := func(s Source) int {
		// Reading git's history is slow, so it is skipped for a source that will be rejected anyway:
		// a fixture, say, or an example where an ordinary folder has a schema too.
		if !s.tier.canBeChosen() || s.tier == tierAside && hasOwn {
			return 0
		}
		most := 0
		for _, file := range s.files {
			most = max(most, editsByFile()[file])
		}
		return most
	}

	slices.SortFunc(sources, func(a, b Source) int {
		if order := compareByForm(a, b); order != 0 {
			return order
		}
		return cmp.Or(
			cmp.Compare(edits(b), edits(a)),
			cmp.Compare(len(a.Path), len(b.Path)),
			cmp.Compare(a.Path, b.Path),
		)
	})
}

// generatedFolder matches where controller-gen writes, such as config/crd/bases. Every other copy comes from there.
var generatedFolder = lazyregexp.New(`(?:^|/)crds?/(?:[^/]+/)?bases$`)

// compareByForm orders two sources so that the one that looks more like a schema's original comes first. From the
// strongest sign down, an original is in an ordinary folder and not among examples or tests (its tier), needs no helm
// command to render it, is where controller-gen writes, has one CRD to a file and is not a bundle of them, has more CRDs,
// and is outside any Helm chart.
func compareByForm(a, b Source) int {
	return cmp.Or(
		cmp.Compare(a.tier, b.tier),
		lists.TrueFirst(a.Command == "", b.Command == ""),
		lists.TrueFirst(generatedFolder.MatchString(a.Path), generatedFolder.MatchString(b.Path)),
		lists.TrueFirst(!a.isBundle, !b.isBundle),
		cmp.Compare(len(b.Members), len(a.Members)),
		lists.TrueFirst(!a.isInChart, !b.isInChart),
	)
}

// CopiedFrom returns the path of the source among taken that this one is a copy of, or "" if it is not a copy. Copies are
// left out so that no CRD is compared twice. A source is a copy if the taken ones have at least half of its CRDs. For a
// file that bundles several CRDs, or a Helm chart (which has a Command), one shared CRD is enough, since those often add
// other projects' CRDs to a copy.
func (s Source) CopiedFrom(taken []Source) string {
	original := ""
	shared := map[string]bool{}
	for _, other := range taken {
		if areReleaseChannels(s.Path, other.Path) {
			continue
		}
		for _, member := range s.Members {
			if !other.Has(member) {
				continue
			}
			shared[member] = true
			if original == "" {
				original = other.Path
			}
		}
	}

	sharesHalf := 2*len(shared) >= len(s.Members)
	if sharesHalf || s.isBundle || s.Command != "" {
		return original
	}
	return ""
}

// channelFolder matches a folder directly inside one called crd or crds, such as config/crd/standard.
var channelFolder = lazyregexp.New(`(?:^|/)crds?/[a-z-]+$`)

// areReleaseChannels reports whether two folders are siblings such as crd/standard and crd/experimental.
// Those hold the same CRDs, but both are shipped, so neither is a copy of the other.
func areReleaseChannels(a, b string) bool {
	return channelFolder.MatchString(a) && channelFolder.MatchString(b) && path.Dir(a) == path.Dir(b)
}
