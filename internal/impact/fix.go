package impact

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tffix"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fix works out the edits that "impact --fix" makes to the user's Terraform files, and sets a.Edits to them. first is
// the assessment of the files as they are, and changes are all the upgrade's findings. It returns the assessment of the
// edited text, so that a hit counts as fixed only if it is really gone.
//
// Some edits turn out to be wrong only beside the others. Modules that share a file through symbolic links may need
// different edits in it, or a field may get renamed in only some of its uses. Each round rules such edits out and
// starts again, until none is left.
func (a *Assessment) fix(ctx context.Context, first assessed, changes []finding.Finding, options probe.Options) (assessed, error) {
	disk := newEditableFiles(a.Sources, a.Paths)
	limits := a.limitsOfEdits(disk, first.findings)

	for {
		edited := first.edit(first.files.terraform, limits)
		if len(edited) == 0 {
			return first, nil
		}
		// limits asks disk which files may be edited, so the next round leaves out those that are ruled out here.
		hasRuledOut := disk.ruleOutDisputed(edited)
		if hasRuledOut {
			continue
		}

		second, err := a.assessEdited(ctx, first, edited, changes, options)
		if err != nil {
			return assessed{}, err
		}
		halfDone := lists.Reject(second.halfRenamed(), func(place finding.Place) bool { return limits.KeepsName[place] })
		if len(halfDone) == 0 {
			a.Edits = disk.editsOf(edited)
			return second, nil
		}
		for _, place := range halfDone {
			limits.KeepsName[place] = true
		}
	}
}

// limitsOfEdits returns what "impact --fix" has to leave alone. It may edit only the files that disk finds, which are
// the user's own, and must not mend a hit that is waived. KeepsName starts empty. The caller adds to it the fields that
// cannot be renamed everywhere.
func (a *Assessment) limitsOfEdits(disk *editableFiles, hits []finding.Finding) tffix.Limits {
	return tffix.Limits{
		MayEdit:   func(file *tfconfig.File) bool { return disk.find(file.File) != nil },
		IsWaived:  a.waivedAmong(hits),
		KeepsName: map[finding.Place]bool{},
	}
}

// isWorthFixing reports whether the report should suggest --fix: this run is without it, and it would edit something.
// It edits only Terraform configuration, and nothing at all if a file could not be read.
func (a *Assessment) isWorthFixing(outcome assessed) bool {
	if a.Fix || outcome.files.terraform == nil || len(outcome.findings) == 0 || len(outcome.files.Problems) > 0 {
		return false
	}
	limits := a.limitsOfEdits(newEditableFiles(a.Sources, a.Paths), outcome.findings)
	return len(outcome.edit(outcome.files.terraform, limits)) > 0
}

// assessEdited checks the user's Terraform files again, with the edited text in place of what is on disk. first is the
// assessment before the edits, and changes are all the upgrade's findings. The result has the hits that remain, and
// those of first that are gone, marked as fixed. It fails if the edited text cannot be read.
func (a *Assessment) assessEdited(
	ctx context.Context, first assessed, edited []tffix.Edited, changes []finding.Finding, options probe.Options,
) (assessed, error) {
	editedByPath := map[string]tffix.Edited{}
	for _, file := range edited {
		editedByPath[file.Path] = file
	}
	given := slices.Clone(first.files.given)
	for i, file := range given {
		if edit, isEdited := editedByPath[file.Path]; isEdited {
			given[i].Data = edit.After
		}
	}

	second := assessed{matcher: newMatcher(first.Old, first.New, changes), files: newUserFiles(first.Old, first.New)}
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

// halfRenamed lists the deprecated fields that --fix cannot rename everywhere to the successor that the config states.
// The edited files still use the old name, or may: they pass the whole object on, or only some of a module's files were
// given. The old name goes on working, so code that sets one name and reads the other would not fail, but get another
// value. The caller therefore leaves these fields alone.
func (s assessed) halfRenamed() []finding.Place {
	isStillUsed := map[*finding.Finding]bool{}
	for _, h := range s.hits {
		isStillUsed[h.change] = true
	}
	isPartial := slices.ContainsFunc(s.files.terraform.Given, func(folder *tfconfig.Folder) bool { return folder.IsPartial })

	var places []finding.Place
	for _, change := range s.changes {
		isOptionalRename := change.Rule.Is(finding.Deprecation) && change.Change.IsReplacementStated && !change.Path.IsEmpty()
		if isOptionalRename && (isStillUsed[change] || s.undecided[change] == finding.HandedOnWhole || isPartial) {
			places = append(places, change.Place)
		}
	}
	return places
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

// edit returns the files of a Terraform configuration with the edits that mend the matcher's hits, as far as package
// tffix can make them. limits names the files, hits and fields to leave alone. It returns only the files that change,
// and writes nothing.
func (m *matcher) edit(config *tfconfig.Config, limits tffix.Limits) []tffix.Edited {
	return tffix.Edit(tffix.Request{
		Upgrade:      m.Upgrade,
		Changes:      m.changes,
		Config:       config,
		Reads:        m.evaluated,    // These are all the uses of fields in expressions.
		InOldShape:   m.inOldShape,   // These uses need a field in its old shape, such as a list.
		IsMigratedIn: m.isMigratedIn, // These folders have code for the new release already.
		Limits:       limits,
	})
}

// markFixed merges the hits from before and after the edits of --fix into one list for the report, and marks those that
// the edits have mended. edited has the edited files by path.
//
// Edits move lines, so each earlier hit is followed to where its code now stands. If the same change has a hit there,
// the two are one hit, which remains. Otherwise it is fixed. The result has the line numbers of the edited files. A dry
// run writes no file, so there the earlier hits keep their old line numbers.
func markFixed(before, after []finding.Finding, edited map[string]tffix.Edited, isDryRun bool) []finding.Finding {
	type changeInFile struct {
		rule  finding.RuleID
		place finding.Place
		file  string
	}
	keyOf := func(hit finding.Finding) changeInFile { return changeInFile{hit.Rule, hit.Place, hit.File} }
	byLine := func(a, b finding.Finding) int { return cmp.Compare(a.Line, b.Line) }

	hits := slices.SortedStableFunc(slices.Values(after), byLine)
	// unpaired has the remaining hits that no earlier hit has been matched with yet, in the order of their lines.
	unpaired := map[changeInFile][]*finding.Finding{}
	for i := range hits {
		unpaired[keyOf(hits[i])] = append(unpaired[keyOf(hits[i])], &hits[i])
	}

	var gone []finding.Finding
	for _, hit := range slices.SortedStableFunc(slices.Values(before), byLine) {
		first, last := edited[hit.File].LinesAfter(hit.Line)
		candidates := unpaired[keyOf(hit)]
		i, _ := slices.BinarySearchFunc(candidates, first, func(other *finding.Finding, line int) int { return cmp.Compare(other.Line, line) })
		isStillHit := i < len(candidates) && candidates[i].Line <= last
		if isStillHit {
			if isDryRun {
				candidates[i].Line = hit.Line // It leaves the list below, so the others stay sorted.
			}
			unpaired[keyOf(hit)] = withoutIndex(candidates, i)
			continue
		}

		// No edit mends the read of a field that was removed without a successor, so that never counts as fixed. Its
		// hit may still vanish: once --fix has edited x.a in try(x.a, x.removed), the read of x.removed may look as if
		// only the old release needed it.
		isBeyondEdits := hit.Hit.Use == finding.Reads && hit.Rule.Is(finding.Gone) && hit.NewName() == "" && !hit.Change.IsReplacementStated
		hit.Hit.IsFixed = !isBeyondEdits
		if !isDryRun {
			hit.Line = first
		}
		gone = append(gone, hit)
	}
	return append(hits, gone...)
}

// withoutIndex removes the item at index i, in place, and keeps the order of the others. Unlike slices.Delete it moves
// the items before i, which costs nothing for the first item, the one that markFixed mostly removes.
func withoutIndex[Item any](items []Item, i int) []Item {
	copy(items[1:], items[:i])
	return items[1:]
}

// FixCode returns what "impact --fix" makes of Terraform code that declares one subject, and the hits that it leaves
// there. An upgrade guide makes its examples with it. changes are the findings on that subject. The work depends on
// them and on the code, and not on the size of the schemas, so a caller may ask about each subject in turn.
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
