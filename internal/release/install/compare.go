package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// oldestThatMatters is the oldest Kubernetes release whose loss is worth a finding, where a project does not say which it
// supports. It is the first that runs CEL rules, so that a project's first rule is no news. The ones before it have been
// out of maintenance since July 2023.
const oldestThatMatters kuberelease.Release = 25

// Side is what the old or the new release ships.
type Side struct {
	// Changed has at least the files that the other side lacks or has otherwise. The old side may leave some out.
	Changed []File
	// All returns every file. That can mean reading many, so it is called only if the changed ones leave a doubt.
	All func() []File
	// Supported is kubernetes.versions, and empty without that setting.
	Supported kuberelease.Releases
}

// Comparison asks how the range changes from one release to the next.
type Comparison struct {
	Old, New Side
	// IsRelease says that the new side is about to ship, and so has to install on each supported Kubernetes release even
	// where the old side did not. A pull request answers only for its own changes.
	IsRelease bool
}

// Compare returns the findings on which Kubernetes versions the new side installs on. It gives a defect for each
// manifest that a supported version refuses. If there is none, it gives a risky finding for each manifest that loses a
// version on which the old side installed, or that newly needs an API which is off by default. It fails if a manifest
// of the new side cannot be read.
func (r *Reader) Compare(c Comparison) ([]finding.Finding, error) {
	// Reading every file is slow. It has to be done if the project is about to ship with a list of supported versions,
	// or if that list has changed. Otherwise the changed files first have to show that some cluster may be lost.
	if !c.mustCheckUnchanged() && !r.changesMayNarrow(c) {
		return nil, nil
	}
	after := r.rangeIgnoringInvalidCRDs(c.New.All())
	if len(after.Problems) > 0 {
		return nil, errors.Join(after.Problems...)
	}
	if !c.mayBeNarrower(after) {
		return nil, nil // The new side installs on every cluster that matters, so the old need not be read.
	}

	// Nobody can mend what the old side has, so a manifest there that cannot be read just sets no limit.
	before := r.rangeIgnoringInvalidCRDs(c.Old.All())
	if refusing := c.supportedButRefusing(before, after); !refusing.IsEmpty() {
		return unsupportedFindings(after, refusing), nil
	}
	if before.Checked == 0 {
		return nil, nil // Nobody has installed anything yet.
	}
	return append(c.lostReleaseFindings(before, after), newAPIFindings(before, after)...), nil
}

// mustCheckUnchanged reports whether even the files that did not change have to be checked against the supported
// Kubernetes releases, which are the config's kubernetes.versions. They have to be when the new side is about to ship,
// and when that setting itself has changed. Without the setting, there is nothing to check them against.
func (c Comparison) mustCheckUnchanged() bool {
	return !c.New.Supported.IsEmpty() && (c.IsRelease || c.New.Supported != c.Old.Supported)
}

// supportedOrRecent returns the Kubernetes releases on which it is worth a finding if the project stops installing.
// They are those that either side's config supports, as far as the built-in table can judge them. If the new side names
// none, they run from oldestThatMatters to the newest in the table.
func (c Comparison) supportedOrRecent() kuberelease.Releases {
	if c.New.Supported.IsEmpty() {
		return kuberelease.Between(oldestThatMatters, k8sversions.Embedded().Newest())
	}
	return c.New.Supported.Or(c.Old.Supported).And(k8sversions.Embedded().KnownOrPlanned())
}

// mayBeNarrower reports whether the new side may install on fewer clusters than the old, judging by the new files
// alone. after says which Kubernetes releases accept those. It may if they are refused by a Kubernetes release that the
// config supports, or by a recent one if the config names none. It also may if they need an API that is off by default.
// Otherwise the old files need not be read.
func (c Comparison) mayBeNarrower(after Range) bool {
	refusing := c.supportedOrRecent().Without(after.Releases())
	return !refusing.IsEmpty() || len(after.OffByDefault) > 0
}

// changesMayNarrow is a quick test on the changed files alone. It reports whether some cluster may refuse them although
// it accepted their old versions. If not, the caller need not read the unchanged files. A changed file that cannot be
// read counts as a yes, so that the full check reports it.
func (r *Reader) changesMayNarrow(c Comparison) bool {
	if len(c.New.Changed) == 0 {
		return false // Most providers ship no manifest, and need not wait for the lifecycle table to be decoded.
	}

	newContents := filesNotAmong(c.New.Changed, c.Old.Changed) // A file that has only moved is no change.
	after := r.rangeIgnoringInvalidCRDs(newContents)
	if len(after.Problems) > 0 {
		return true
	}
	if !c.mayBeNarrower(after) {
		return false
	}
	oldContents := filesNotAmong(c.Old.Changed, c.New.Changed)
	before := r.rangeIgnoringInvalidCRDs(oldContents)
	// Only the full check can tell whether the old side needed an API that is off by default too.
	needsAPITurnedOn := len(after.OffByDefault) > 0
	return !c.lost(before, after).IsEmpty() || needsAPITurnedOn
}

// lost returns the Kubernetes releases that accept the old files and refuse the new ones, among those whose loss is
// worth a finding.
func (c Comparison) lost(before, after Range) kuberelease.Releases {
	return c.supportedOrRecent().And(before.Releases()).Without(after.Releases())
}

// supportedButRefusing returns the Kubernetes releases that the new side's config supports, but that refuse its files.
// A release of the project is blamed for them all. Anything else, such as a pull request, is not blamed for those that
// were already supported and refusing on the old side.
func (c Comparison) supportedButRefusing(before, after Range) kuberelease.Releases {
	refusing := c.New.Supported.And(k8sversions.Embedded().KnownOrPlanned()).Without(after.Releases())
	if c.IsRelease {
		return refusing
	}
	inherited := c.Old.Supported.Without(before.Releases())
	return refusing.Without(inherited)
}

// filesNotAmong returns the files whose content none of the others has. Given the two sides' files, it leaves out those
// that are unchanged or have only moved.
func filesNotAmong(files, others []File) []File {
	byHash := lists.ByKey(others, File.hash)
	return lists.Filter(files, func(file File) bool { return byHash[file.hash()] == nil })
}

// rangeIgnoringInvalidCRDs works out which Kubernetes releases accept some files, for comparing two sides. It ignores
// the faults of a CRD that every release refuses. Those have nothing to do with the version of Kubernetes, and the
// comparison of the schemas reports them.
func (r *Reader) rangeIgnoringInvalidCRDs(files []File) Range {
	accepting := r.RangeOf(files)
	accepting.Limits = lists.Reject(accepting.Limits, func(limit Limit) bool {
		isRefusedByAll := k8sversions.Embedded().KnownOrPlanned().Without(limit.Refusing).IsEmpty()
		return limit.Subject.Kind == schema.KindCRD && isRefusedByAll
	})
	return accepting
}

// unsupportedFindings returns a defect for each of the new side's manifests that a supported Kubernetes release
// refuses. after is the result of checking that side, with a limit for each refusal. A defect states the supported
// releases that refuse its manifest, and those that state the same releases share a cause.
func unsupportedFindings(after Range, supported kuberelease.Releases) []finding.Finding {
	return lists.Map(after.LimitsOn(supported), func(limit Limit) finding.Finding {
		refusing := finding.Word(limit.Refusing.And(supported).String())
		statement := finding.Statement{New: refusing} // Without a Form, it gets the rule's own sentence.
		return limit.findingWithSharedCause(finding.KubernetesUnsupported, statement)
	})
}

// lostReleaseFindings returns a finding for each manifest that keeps the project from installing on a Kubernetes
// release that accepted the old side. Usually the minimum has risen, as from 1.25 to 1.31, and then only the manifests
// that need 1.31 are named. Otherwise each finding lists the lost releases that refuse its manifest.
func (c Comparison) lostReleaseFindings(before, after Range) []finding.Finding {
	lost := c.lost(before, after)
	if lost.IsEmpty() {
		return nil
	}

	oldMinimum, _ := before.Ends()
	newMinimum, _ := after.Ends()
	isMinimumRaised := oldMinimum <= lost.First() && lost.Last() < newMinimum
	if isMinimumRaised {
		// A raised minimum is the rule's usual case, which its row in the rule table words, so this needs no Form.
		raise := finding.Statement{Old: finding.Word(oldMinimum.String()), New: finding.Word(newMinimum.String())}
		settingMinimum := after.LimitsOn(kuberelease.Only(newMinimum - 1))
		return lists.Map(settingMinimum, func(limit Limit) finding.Finding {
			return limit.findingWithSharedCause(finding.KubernetesNarrowed, raise)
		})
	}
	return lists.Map(after.LimitsOn(lost), func(limit Limit) finding.Finding {
		loss := finding.Statement{Form: finding.KubernetesLost, New: finding.Word(limit.Refusing.And(lost).String())}
		return limit.findingWithSharedCause(finding.KubernetesNarrowed, loss)
	})
}

// newAPIFindings returns a finding for each manifest whose API is off by default, unless the old side needed that API too.
// It is no defect, since a project may well be made for the clusters that turn it on.
func newAPIFindings(before, after Range) []finding.Finding {
	neededBefore := before.APIsToTurnOn()

	var findings []finding.Finding
	for _, limit := range after.OffByDefault {
		if api := limit.Subject.APIVersion(); !slices.Contains(neededBefore, api) {
			need := finding.Statement{Form: finding.NeedsAPITurnedOn, New: finding.Name(api)}
			findings = append(findings, limit.findingWithSharedCause(finding.KubernetesNarrowed, need))
		}
	}
	return findings
}

// findingWithSharedCause returns the finding for a limit, which is one manifest's reason for being refused by some
// Kubernetes releases. statement tells the effect, such as that the minimum rose to 1.31. To what l.Finding gives, it
// adds the schema and a cause. The cause's ID leaves out the manifest, so that all those with the same effect count as
// one cause.
func (l Limit) findingWithSharedCause(rule finding.RuleID, statement finding.Statement) finding.Finding {
	f := l.Finding(rule, statement)
	f.Schema = l.Schema
	f.Cause = finding.CauseID(string(rule), string(statement.Form), fmt.Sprint(statement.New))
	return f
}

// Comparer returns a comparer that does what inner does, and also judges which Kubernetes releases install two sets of CRDs.
// It is for schemas that are named on a command line. supported is kubernetes.versions, and may be empty.
func Comparer(inner compare.Comparer, supported kuberelease.Releases) compare.Comparer {
	sideOf := func(loaded *schema.Schema) Side {
		files := FilesOf("", loaded)
		return Side{Changed: files, All: func() []File { return files }, Supported: supported}
	}

	reader := &Reader{}
	return func(ctx context.Context, oldName, newName string, before, after *schema.Schema) (finding.Result, error) {
		var findings []finding.Finding
		var rangeErr error
		var judging sync.WaitGroup
		judging.Go(func() { findings, rangeErr = reader.Compare(Comparison{Old: sideOf(before), New: sideOf(after)}) })
		result, err := inner(ctx, oldName, newName, before, after)
		judging.Wait()
		if err != nil {
			return result, err
		}

		if len(findings) > 0 {
			result.Findings = append(result.Findings, findings...)
			finding.Sort(result.Findings)
		}
		return result, rangeErr
	}
}
