package impact

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tffix"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fix works out the edits of the user's files, and sets a.Edits to them. It then assesses the edited text as if it were
// on disk, so that a hit counts as fixed only if it is really gone. changes are all the upgrade's findings.
func (a *Assessment) fix(ctx context.Context, first assessed, changes []finding.Finding, options probe.Options) (assessed, error) {
	disk := newEditableFiles(a.Sources, a.Paths)
	edited := first.edit(first.files.terraform, tffix.Limits{
		MayEdit:  func(file *tfconfig.File) bool { return disk.find(file.File) != nil },
		IsWaived: a.waivedAmong(first.findings),
	})
	if len(edited) == 0 {
		return first, nil
	}

	edits, err := disk.editsOf(edited)
	if err != nil {
		return assessed{}, err
	}
	a.Edits = edits

	given := slices.Clone(first.files.given)
	editedByPath := map[string]tffix.Edited{}
	for i, file := range given {
		if edit, isEdited := edits.of(disk.find(file)); isEdited {
			given[i].Data = edit.After
			editedByPath[file.Path] = edit.Edited
		}
	}

	second := assessed{matcher: newMatcher(first.Old, first.New, changes), files: newUserFiles(first.Old)}
	second.files.readTerraform(ctx, a.Sources, a.Paths, given)
	if err := a.findHits(ctx, second.matcher, second.files, options); err != nil {
		return assessed{}, err
	}
	if len(second.files.Problems) > 0 {
		return assessed{}, fmt.Errorf("no file was edited, since the result could not be read: %w", second.files.Problems[0])
	}
	second.findings = markFixed(first.findings, second.matcher.findings(), editedByPath, a.IsDryRun)
	return second, nil
}

// waivedAmong returns the hits that the user has waived. They stay as they are, since the user knows better.
func (a *Assessment) waivedAmong(hits []finding.Finding) map[tffix.Hit]bool {
	isWaived := map[tffix.Hit]bool{}
	for _, hit := range policy.WithWaivers(a.Options.Config, hits, a.Policy) {
		if hit.IsWaived() {
			isWaived[tffix.Hit{Place: hit.Place, File: hit.File, Line: hit.Line}] = true
		}
	}
	return isWaived
}

// edit has the editor mend what it can of the hits in a configuration.
func (m *matcher) edit(config *tfconfig.Config, limits tffix.Limits) []tffix.Edited {
	return tffix.Edit(tffix.Request{
		Upgrade:      m.Upgrade,
		Changes:      m.changes,
		Config:       config,
		Reads:        m.evaluated,
		InOldShape:   m.inOldShape,
		IsMigratedIn: m.isMigratedIn,
		Limits:       limits,
	})
}

// markFixed joins the hits from before and after the edits. One that is gone afterwards is marked as fixed. All get their
// lines in the files as the user will find them: the edited ones, or the old ones after a dry run.
func markFixed(before, after []finding.Finding, edited map[string]tffix.Edited, isDryRun bool) []finding.Finding {
	type lineOfChange struct {
		rule  finding.RuleID
		place finding.Place
		file  string
		line  int
	}
	unpaired := map[lineOfChange][]int{}
	for i, hit := range after {
		key := lineOfChange{rule: hit.Rule, place: hit.Place, file: hit.File, line: hit.Line}
		unpaired[key] = append(unpaired[key], i)
	}

	hits := slices.Clone(after)
	for _, hit := range before {
		first, last := edited[hit.File].LinesAfter(hit.Line)
		key := lineOfChange{rule: hit.Rule, place: hit.Place, file: hit.File, line: first}
		for key.line < last && len(unpaired[key]) == 0 {
			key.line++
		}

		if partners := unpaired[key]; len(partners) > 0 {
			unpaired[key] = partners[1:]
			if isDryRun {
				hits[partners[0]].Line = hit.Line
			}
			continue
		}

		// No edit mends the read of a field that is just gone, though one beside it may make that look like a fallback.
		isBeyondEdits := hit.Hit.Use == finding.Reads && hit.Rule.Is(finding.Gone) && hit.NewName() == "" && !hit.Change.IsReplacementStated
		hit.Hit.IsFixed = !isBeyondEdits
		if !isDryRun {
			hit.Line = first
		}
		hits = append(hits, hit)
	}
	return hits
}

// FixCode returns what "impact --fix" makes of Terraform code that declares one subject, and the hits that it leaves
// there. changes are the findings on that subject. The work depends on them and on the code, and not on the size of
// the schemas, so a caller may ask about each subject in turn.
func FixCode(
	ctx context.Context, before, after *schema.Schema, subject schema.Key, changes []finding.Finding, code string,
) (fixed string, left []finding.Finding) {
	// The code has no required_providers block to say which of a dump's providers it is for.
	adopt := func(key schema.Key) schema.Key {
		key.Provider = subject.Provider
		return key
	}
	assess := func(code []byte) (*matcher, *tfconfig.Config) {
		files := []source.File{{Name: "main.tf", Path: "main.tf", Data: code}}
		config := tfconfig.Load(ctx, tfconfig.Request{Files: files, Sources: &source.Reader{}, Adopt: adopt})
		m := newMatcher(before, after, changes)
		m.match(&usage.Usage{Objects: config.Objects})
		m.judgeConfiguration(config, config.Objects)
		return m, config
	}

	m, config := assess([]byte(code))
	edited := m.edit(config, tffix.Limits{MayEdit: func(*tfconfig.File) bool { return true }})
	if len(edited) == 0 {
		return code, m.findings()
	}
	m, _ = assess(edited[0].After)
	return string(edited[0].After), m.findings()
}
