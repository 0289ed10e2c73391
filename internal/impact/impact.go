// Package impact finds the places in a user's own files that an upgrade's changes concern. Each such place is a hit.
//
// It reads the files into objects and reads (package usage), compares the two schemas, and holds each change against
// what the files do at its place. Where a real engine can judge the files, its answers replace those matches:
// the API server's code for CRDs, and the providers themselves under --probe.
package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Assessment says which of an upgrade's changes hit the files at some paths.
type Assessment struct {
	Sources *source.Reader
	Paths   []string
	// Probe says that the two Terraform providers are to be run and asked too, with Options as their settings.
	Probe   bool
	Options probe.Options
	// Fix says that the edits which mend hits in Terraform configuration are to be worked out, and the rest reported.
	// IsDryRun says that the caller will not write them, so that the report keeps the lines of the files as they are.
	Fix, IsDryRun bool
	// Policy says which waivers hold today. Fix leaves what those cover.
	Policy policy.Options

	// Edits are the files that Fix would change. Compare sets them, and writes nothing.
	Edits Edits
	// Rest counts the changes that hit nothing, and Unread joins the faults in the files. Compare sets both.
	Rest   policy.Impact
	Unread error
}

// Compare compares two schemas, and returns a finding for each place in the user's files that a change hits. It also sets
// a.Rest to the counts of the changes that hit nothing, and a.Unread to the errors of any files that could not be read.
// Those do not make it fail as long as other files can be read. It is a compare.Comparer.
func (a *Assessment) Compare(
	ctx context.Context, oldName, newName string, before, after *schema.Schema,
) (finding.Result, error) {
	if a.Fix && before.Format != schema.Terraform {
		return finding.Result{}, fmt.Errorf("--fix edits only Terraform configuration, and %s is no Terraform provider's schema", oldName)
	}
	files, err := readFiles(ctx, a.Sources, a.Paths, before, after)
	if err != nil {
		return finding.Result{}, err
	}

	// Probing is slow, so it is limited to the subjects that the files use.
	used := files.usedSubjects()
	options := a.Options
	options.Only = func(key schema.Key) bool { return used[key] }
	comparison, err := options.Comparer(a.Probe)(ctx, oldName, newName, before, after)
	if err != nil {
		return finding.Result{}, err
	}

	m := newMatcher(before, after, comparison.Findings)
	if err := a.findHits(ctx, m, files, options); err != nil {
		return finding.Result{}, err
	}
	outcome := assessed{matcher: m, files: files, findings: m.findings()}

	// What a file that cannot be read refers to is not known, so no edit would be safe.
	if a.Fix && len(files.Problems) == 0 {
		outcome, err = a.fix(ctx, outcome, comparison.Findings, options)
		if err != nil {
			return finding.Result{}, err
		}
	}
	return a.report(outcome, comparison, oldName), ctx.Err()
}

// assessed is some files, and the hits on them.
type assessed struct {
	*matcher
	files    *userFiles
	findings []finding.Finding
}

// findHits has a matcher find the hits in some files, with the help of each engine that can judge them.
func (a *Assessment) findHits(ctx context.Context, m *matcher, files *userFiles, options probe.Options) error {
	step := progress.Begin(ctx, "Checking your files")
	defer step.End()

	m.match(&files.Usage)
	switch m.Old.Format {
	case schema.Terraform:
		m.judgeConfiguration(files.terraform, files.Objects)
	case schema.Pulumi:
		m.addBlindSpotsOfUnknownTokens(&files.Usage)
	default:
		m.judgeManifests(files)
	}

	if a.Probe {
		if err := m.askProviders(ctx, options, files.Objects); err != nil {
			return fmt.Errorf("asking the provider: %w", err)
		}
	}
	// A configuration's values are worked out as they are needed, so only now are all its faults known.
	if files.terraform != nil {
		files.Problems = append(files.Problems, files.terraform.Problems...)
	}
	m.leaveUndecidedInBlindSpots(&files.Usage)
	return nil
}

// report returns the result of a comparison with the hits in place of its findings, and sets a.Rest and a.Unread.
func (a *Assessment) report(outcome assessed, comparison finding.Result, schemaName string) finding.Result {
	undecided, unrelated := outcome.causesWithoutHits(outcome.findings)
	a.Rest = policy.Impact{
		Unrelated:      unrelated,
		Undecided:      len(undecided),
		UndecidedFixed: countFixed(undecided, outcome.findings),
		Unvalidated:    outcome.files.unvalidated,
		IsDryRun:       a.IsDryRun,
		IsWorthFixing:  a.isWorthFixing(outcome),
	}
	a.Unread = errors.Join(outcome.files.Problems...)

	undecidedGaps, undecidedDetails := gapsAndDetails(undecided)
	result := comparison
	result.Findings = outcome.findings
	result.Gaps = slices.Concat(outcome.gapsInFiles(outcome.files, schemaName), undecidedGaps, comparison.Gaps)
	result.Details = slices.Concat(undecidedDetails, comparison.Details)
	return result
}

// gapsInFiles lists what was not checked because of the files themselves: what could not be read, and what was not
// followed. It also says so if the files use nothing of the schema, since "no hits" would then reassure for no reason.
func (m *matcher) gapsInFiles(files *userFiles, schemaName string) []finding.Gap {
	var gaps []finding.Gap
	for _, problem := range files.Problems {
		gaps = append(gaps, finding.Unreadable{Problem: problem})
	}
	if !slices.ContainsFunc(files.Objects, m.isOnEitherSide) {
		gaps = append(gaps, finding.NothingUsed{Schema: schemaName})
	}
	return append(gaps, files.NotFollowed...)
}
