package starter

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// recentReleases is how many releases the policy is learnt from, however many tags there are.
const recentReleases = 30

// keepsDefaults tells the user that no setting was learnt.
const keepsDefaults = "The config keeps the default release policy."

// isHabit reports whether past releases did something, such as adding to a schema in a patch, often enough that a first
// config should allow it. They have to have done it at least twice, and in at least one in five of those that could
// have.
func isHabit(tally history.Tally) bool { return tally.Did >= 2 && 5*tally.Did >= tally.Of }

// learnPolicy returns the settings for the habits that a repository's recent releases show, such as adding to a schema
// in a patch. learnt is a few sentences on what they were learnt from, or on why the history could not be read. Both
// results are empty if there is nothing to learn from, as with a single release, or with schemas that only commands
// make.
func learnPolicy(
	ctx context.Context, repo git.Repo, working *tree.Tree, proposals []discover.Proposal, releases []versioning.Release,
) (policy config.Policy, learnt string) {
	schemas := committedSchemas(proposals)
	if len(schemas) == 0 {
		return config.Policy{}, ""
	}
	// A shallow clone may lack some tags, so a release might be compared with the wrong predecessor.
	if isShallow, _ := repo.IsShallow(ctx); isShallow {
		return config.Policy{}, keepsDefaults + ` To learn one from past releases, init needs "git fetch --unshallow --tags" first.`
	}
	if len(releases) < 2 {
		return config.Policy{}, ""
	}
	review, err := reviewRecent(ctx, repo, schemas, releases)
	compared := lists.Filter(review.Releases, func(release history.Release) bool { return release.Compared })
	if err != nil || len(compared) == 0 {
		return config.Policy{}, "No recent release could be compared. " + keepsDefaults
	}

	span := fmt.Sprintf("from %s to %s", compared[0].Name, compared[len(compared)-1].Name)
	habits := review.Habits

	if tally := habits.PatchAdditions; isHabit(tally) {
		policy.PatchAdditions = config.Habit{Allowed: true, Reason: fmt.Sprintf(
			"%d of the %d patch releases %s added to a schema.\n"+
				"So a patch may hold safe changes. Risky and breaking ones still stop it.", tally.Did, tally.Of, span)}
	}
	if tally := habits.StatusBreaks; isHabit(tally) {
		policy.Status = config.Habit{Allowed: true, Reason: fmt.Sprintf(
			"%d of the %d minor and patch releases %s that changed a status broke it.\n"+
				"So such a break is only risky: it stays in the report, and stops only a patch.", tally.Did, tally.Of, span)}
	}
	if tally := habits.AlphaBreaks; isHabit(tally) {
		evidence := fmt.Sprintf("%d of the %d minor and patch releases %s that changed an alpha version broke it.\n", tally.Did, tally.Of, span)
		policy.Alpha = alphaHabit(ctx, working, schemas, evidence)
	}

	sentences := describeReview(compared, span, habits)
	if !policy.PatchAdditions.Allowed && !policy.Status.Allowed && !policy.Alpha.Allowed {
		sentences = append(sentences, keepsDefaults)
	}
	return policy, strings.Join(sentences, " ")
}

// describeReview returns the sentences in which "schemadiff init" tells what it saw in past releases. The first says
// which were compared, and span words their range, as in "from v1.0.0 to v1.9.0". One follows for each thing that a
// config can allow and that any of them did, such as adding to a schema in a patch.
func describeReview(compared []history.Release, span string, habits history.Habits) []string {
	opening := fmt.Sprintf("Compared %d releases %s, each with the one before.", len(compared), span)
	if len(compared) == 1 {
		opening = fmt.Sprintf("Compared %s with the release before it.", compared[0].Name)
	}

	sentences := []string{opening}
	if tally := habits.PatchAdditions; tally.Did > 0 {
		sentences = append(sentences, fmt.Sprintf("%d of %s added to a schema.", tally.Did, text.Count(tally.Of, "patch release")))
	}
	if tally := habits.StatusBreaks; tally.Did > 0 {
		sentences = append(sentences, text.Count(tally.Did, "release")+" broke a CRD's status.")
	}
	if tally := habits.AlphaBreaks; tally.Did > 0 {
		sentences = append(sentences, text.Count(tally.Did, "release")+" broke an alpha API version.")
	}
	return sentences
}

// committedSchemas returns the proposed schemas that can be read at a past tag without running anything, for learning
// the release policy. Where a command renders a Helm chart, plain copies of its CRDs stand in for it, if the repository
// has any.
func committedSchemas(proposals []discover.Proposal) config.Schemas {
	var schemas config.Schemas
	for _, proposal := range proposals {
		if proposal.Command == "" && !proposal.Ignore {
			schemas = append(schemas, proposal.Schema)
		}
		for _, path := range proposal.PlainPaths {
			schemas = append(schemas, config.Schema{Name: path, Path: path})
		}
	}
	return schemas
}

// reviewRecent compares each of the newest releases, at most recentReleases of them, with the one before it, and runs
// no command. releases are sorted lowest first, and there have to be at least two.
func reviewRecent(ctx context.Context, repo git.Repo, schemas config.Schemas, releases []versioning.Release) (history.History, error) {
	options := plan.Options{Config: config.Config{Schemas: schemas}, SkipCommands: true}
	start := releases[max(0, len(releases)-1-recentReleases)]
	// The date only decides which waivers have expired, and there are none.
	return history.OfTags(ctx, repo, history.Range{From: start.Tag}, options, time.Time{})
}

// alphaHabit returns the config's "alpha" setting, which makes a break in an alpha API version only risky, for a
// repository that often makes such breaks. evidence says how often, and opens the setting's comment. The setting stays
// off if an API group has nothing but alpha versions, since those are then no preview, but what all its users write.
func alphaHabit(ctx context.Context, working *tree.Tree, schemas config.Schemas, evidence string) config.Habit {
	const leftOut = `The setting "alpha" is left out all the same, `
	groups, err := alphaOnlyGroups(ctx, working, schemas)
	switch {
	case err != nil:
		return config.Habit{Reason: evidence + leftOut + "since today's CRDs could not be read."}
	case len(groups) > 0:
		return config.Habit{Reason: evidence + leftOut + "since it would pass every break in the spec of\n" +
			text.Some(groups, 3) + ", where only alpha versions are served."}
	}
	return config.Habit{
		Allowed: true,
		Reason:  evidence + "So such a break is only risky: it stays in the report, and stops only a patch.",
	}
}

// alphaOnlyGroups lists the API groups in which a tree's CRDs serve no beta or stable version. Their users have no
// choice but an alpha one, so a first config should not go easy on breaks there.
func alphaOnlyGroups(ctx context.Context, working *tree.Tree, schemas config.Schemas) ([]string, error) {
	var crds []*schema.CustomResource
	for _, entry := range schemas {
		inEntry, err := loadCRDs(ctx, working, entry)
		if err != nil {
			return nil, err
		}
		crds = append(crds, inEntry...)
	}

	isPastAlpha := func(version *schema.Version) bool { return version.Served && !schema.IsAlpha(version.Name) }
	servesPastAlpha := func(crd *schema.CustomResource) bool { return slices.ContainsFunc(crd.Versions, isPastAlpha) }

	byGroup := lists.ByKey(crds, func(crd *schema.CustomResource) string { return crd.Group })
	groups := slices.Sorted(maps.Keys(byGroup))
	return lists.Reject(groups, func(group string) bool { return slices.ContainsFunc(byGroup[group], servesPastAlpha) }), nil
}

// loadCRDs returns the CRDs of one schema in a tree. A schema of another format has none.
func loadCRDs(ctx context.Context, working *tree.Tree, entry config.Schema) ([]*schema.CustomResource, error) {
	loaded, err := plan.Load(ctx, working, entry)
	if loaded == nil || loaded.Format != schema.CRD {
		return nil, err
	}

	var crds []*schema.CustomResource
	for _, key := range loaded.Keys() {
		subject, err := loaded.Entries[key].Subject()
		if err != nil {
			return nil, err
		}
		crds = append(crds, subject.CRD)
	}
	return crds, nil
}
