package scan

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// neededGates are the feature gates that one field of a manifest needs, given its value.
type neededGates []k8sversions.GateUse

// gatesNeededAt returns the feature gates that have to be on for a manifest's field to work with the given value.
func gatesNeededAt(field *place, value document.Value) neededGates {
	return lists.Filter(field.gates, func(use k8sversions.GateUse) bool { return use.IsNeededFor(value) })
}

// notWorking returns the releases in which one of the gates is not on by default.
func (gates neededGates) notWorking() kuberelease.Releases {
	var releases kuberelease.Releases
	for _, gate := range gates {
		releases = releases.Or(gate.NotWorking())
	}
	return releases
}

// describe returns a finding's statement that a field does not work by default on some target Kubernetes releases, with
// a remark that names the feature gates to turn on. If the targets are older than the gates, it says that the field is
// unusable. If the gates are only for certain values, it speaks of the value, and not of the whole field.
func (gates neededGates) describe(targets kuberelease.Releases) finding.Change {
	var names finding.Names
	var wholeFieldOff kuberelease.Releases
	for _, gate := range gates {
		names = append(names, gate.NamesIn(targets)...)
		if !gate.IsForSomeValues() {
			wholeFieldOff = wholeFieldOff.Or(gate.NotWorking())
		}
	}
	isOnlyValueOff := wholeFieldOff.And(targets).IsEmpty()

	change := finding.Change{Statement: finding.Statement{About: finding.Word(targets.String())}}
	hasGate := len(names) > 0
	switch {
	case isOnlyValueOff && hasGate:
		change.Form = finding.ValueOffOn
	case isOnlyValueOff:
		change.Form = finding.ValueUnusableOn
	case hasGate:
		change.Form = finding.OffOn
	default:
		change.Form = finding.UnusableOn
	}
	if hasGate {
		change.Remarks = []finding.Statement{{Form: finding.BehindGates, New: names}}
	}
	return change
}

// reportGatedField adds a finding for a field that some targets, those in off, have but leave off by default. working
// are the releases in which it works by default.
func (w *fieldWalk) reportGatedField(field *place, value document.Value, gates neededGates, off, working kuberelease.Releases) {
	change := gates.describe(off)
	change.Remarks = append(change.Remarks, w.whenItWorks(working))
	w.reportField(finding.ManifestFieldOffByDefault, w.manifest, field.path, value, change)
}

// whenItWorks returns a remark that names the first of the releases in which a field works by default, or says that the
// table has none.
func (s *Scan) whenItWorks(working kuberelease.Releases) finding.Statement {
	if working.IsEmpty() {
		return finding.Statement{Form: finding.WorksNowhere, About: finding.Word(s.table.Newest().String())}
	}
	return finding.Statement{Form: finding.WorksFrom, New: finding.Word(working.First().String())}
}
