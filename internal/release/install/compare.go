package install

import (
	"context"
	"errors"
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
	All func() ([]File, error)
	// Supported is kubernetes.versions, and empty without that setting.
	Supported kuberelease.Releases
}

// Comparison asks how the range changes from one release to the next.
type Comparison struct {
	Old, New Side
	// IsRelease says that the new side is about to ship, and so has to keep its word even where the old one did not.
	// A pull request answers only for its own changes.
	IsRelease bool
}

// Compare returns a defect for each manifest that does not install on a supported Kubernetes release. Without any, it
// returns a finding for each that raises the oldest release, if that takes a release from somebody.
func (r *Reader) Compare(c Comparison) ([]finding.Finding, error) {
	supported := c.New.Supported
	hasWordToCheck := !supported.IsEmpty() && (c.IsRelease || supported != c.Old.Supported)
	if !hasWordToCheck && !r.changesLoseRelease(c) {
		return nil, nil
	}

	after, err := r.wholeRangeOf(c.New)
	if err != nil {
		return nil, err
	}
	broken := supported.And(knownOrPlanned()).Without(after.Releases())
	keepsOldWord := broken.IsEmpty() && !supported.IsEmpty() && c.Old.Supported.Without(after.Releases()).IsEmpty()
	if keepsOldWord {
		return nil, nil
	}
	if !broken.IsEmpty() && c.IsRelease {
		return unsupportedFindings(after, broken), nil
	}

	before, err := r.wholeRangeOf(c.Old)
	if err != nil {
		// Nobody can mend the old side. It is taken to have installed everywhere, and has no minimum to be raised.
		before = Range{}
	}
	inherited := c.Old.Supported.Without(before.Releases())
	if broken = broken.Without(inherited); !broken.IsEmpty() {
		return unsupportedFindings(after, broken), nil
	}
	return c.raisedFindings(before, after), nil
}

// knownOrPlanned returns the releases of which anything can be said.
func knownOrPlanned() kuberelease.Releases { return kuberelease.From(k8sversions.Embedded().Oldest()) }

// watched returns the Kubernetes releases whose loss may give a finding.
func (c Comparison) watched() kuberelease.Releases {
	if c.New.Supported.IsEmpty() {
		return kuberelease.Between(oldestThatMatters, k8sversions.Embedded().Newest())
	}
	return c.New.Supported.Or(c.Old.Supported)
}

// changesLoseRelease reports whether a watched release installs the old versions of the changed files, and not the new.
// If none does, the unchanged files cannot matter.
func (r *Reader) changesLoseRelease(c Comparison) bool {
	after := r.judgedRangeOf(withoutCopies(c.New.Changed, c.Old.Changed))
	if len(after.Problems) > 0 {
		return true
	}
	refusing := c.watched().Without(after.Releases())
	if refusing.IsEmpty() {
		return false
	}
	before := r.judgedRangeOf(withoutCopies(c.Old.Changed, c.New.Changed))
	return !refusing.And(before.Releases()).IsEmpty()
}

// withoutCopies returns the files whose content none of the others has.
func withoutCopies(files, others []File) []File {
	byHash := lists.ByKey(others, File.hash)
	return lists.Filter(files, func(file File) bool { return byHash[file.hash()] == nil })
}

// wholeRangeOf returns the range of all that a side ships. It fails if any of that cannot be read.
func (r *Reader) wholeRangeOf(side Side) (Range, error) {
	files, err := side.All()
	if err != nil {
		return Range{}, err
	}
	whole := r.judgedRangeOf(files)
	return whole, errors.Join(whole.Problems...)
}

// judgedRangeOf returns the range of some files without the faults of a CRD that every release refuses. Those have
// nothing to do with the version of Kubernetes, and the comparison of the schemas reports them.
func (r *Reader) judgedRangeOf(files []File) Range {
	judged := r.RangeOf(files)
	judged.Limits = lists.Reject(judged.Limits, func(limit Limit) bool {
		return limit.Subject.Kind == schema.KindCRD && knownOrPlanned().Without(limit.Refusing).IsEmpty()
	})
	return judged
}

// unsupportedFindings returns a defect for each manifest that any of the broken releases refuses. The manifests that fail
// on the same releases share a cause.
func unsupportedFindings(after Range, broken kuberelease.Releases) []finding.Finding {
	return lists.Map(after.LimitsOn(broken), func(limit Limit) finding.Finding {
		refusing := finding.Word(limit.Refusing.And(broken).String())
		return limit.finding(finding.KubernetesUnsupported, finding.Statement{New: refusing})
	})
}

// raisedFindings returns a finding for each manifest that sets a higher minimum than the old release had, if the releases
// that are lost include a watched one.
func (c Comparison) raisedFindings(before, after Range) []finding.Finding {
	oldMinimum, _ := before.Ends()
	newMinimum, _ := after.Ends()
	if before.Checked == 0 || oldMinimum == 0 {
		return nil
	}
	lost := kuberelease.From(oldMinimum).Without(kuberelease.From(newMinimum)).And(c.watched())
	if lost.IsEmpty() {
		return nil
	}

	raise := finding.Statement{Old: finding.Word(oldMinimum.String()), New: finding.Word(newMinimum.String())}
	return lists.Map(after.LimitsOn(kuberelease.Only(newMinimum-1)), func(limit Limit) finding.Finding {
		return limit.finding(finding.KubernetesRaised, raise)
	})
}

// finding returns a finding about the limit's manifest, which gives the limit as the reason for a statement. Its cause
// depends only on the releases that the statement names as new.
func (l Limit) finding(rule finding.RuleID, statement finding.Statement) finding.Finding {
	f := l.Finding(rule, statement)
	f.Schema = l.Schema
	releases, _ := statement.New.(finding.Word)
	f.Cause = finding.CauseID(string(rule), string(releases))
	return f
}

// Comparer returns a comparer that does what inner does, and also judges which Kubernetes releases install two sets of CRDs.
// It is for schemas that are named on a command line. supported is kubernetes.versions, and may be empty.
func Comparer(inner compare.Comparer, supported kuberelease.Releases) compare.Comparer {
	sideOf := func(loaded *schema.Schema) Side {
		files := FilesOf("", loaded)
		return Side{Changed: files, All: func() ([]File, error) { return files, nil }, Supported: supported}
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
