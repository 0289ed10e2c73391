package phrase

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A rule's row speaks of what the rule usually finds. This file has the texts that take its place where a finding is
// known to be otherwise: where a proof has decided it, or where Kubernetes itself made the change.

// guidanceByFacts returns the title, effect, advice and remedy that a report gives for some findings of one rule. Those
// are the rule's own texts, unless they would be wrong for all of the findings. For example, a rule may say that
// objects may now be refused, where a proof has shown that none is.
func guidanceByFacts(findings ...*finding.Finding) finding.Guidance {
	usual := guidanceOn(findings...)
	areUpstream := lists.All(findings, (*finding.Finding).IsUpstream)
	isSafe := func(f *finding.Finding) bool { return f.Severity == finding.Safe }
	isProvedSafe := func(f *finding.Finding) bool { return isSafe(f) && f.Proof.Result == finding.ProvedSafe }

	switch {
	case areUpstream && lists.All(findings, isSafe):
		return finding.Guidance{
			Title:  upstreamTitle,
			Effect: "A type that the CRD embeds gained fields in Kubernetes, or now writes out what Kubernetes always did.",
		}
	case areUpstream:
		return finding.Guidance{
			Title:  upstreamTitle,
			Effect: "Kubernetes itself changed a type that the CRD embeds, so manifests that rely on the old one may have to change.",
			Advice: "Name the Kubernetes release in the changelog.",
			Remedy: usual.Remedy,
		}
	case lists.All(findings, isProvedSafe):
		return finding.Guidance{Title: usual.Title, Effect: "Every object that was accepted still is."}
	case lists.All(findings, (*finding.Finding).IsBreakingByProof):
		return guidanceOnRefusal(findings, usual)
	case lists.All(findings, isUnexplainedObjection):
		return finding.Guidance{
			Title:  "Manifests that the new release does not take as written",
			Effect: "The API server refuses the object, or drops the field.",
			Remedy: "Correct the manifest to suit the new schema of its `apiVersion`.",
		}
	}
	return usual
}

// isUnexplainedObjection reports whether a finding says that the API server refuses a user's manifest or drops one of
// its fields, although no change between the schemas accounts for that. For example, the manifest may be in a version
// that only the new release serves, so that there is no old schema to compare.
func isUnexplainedObjection(f *finding.Finding) bool {
	isObjection := f.Hit.Use == finding.Refused || f.Hit.Use == finding.Dropped
	return isObjection && f.Rule == finding.UnexplainedChange && f.Subject.Kind == schema.KindKind
}

const upstreamTitle = "Changes that follow Kubernetes"

// guidanceOnRefusal returns the guidance for changes to a CRD that were proved breaking. The usual guidance of their
// rule says only that objects may be refused, and this says that some are. Any texts that the rule has for that case
// (OnceProved) take the place of the general ones.
func guidanceOnRefusal(findings []*finding.Finding, usual finding.Guidance) finding.Guidance {
	general := finding.Guidance{
		Effect: "Some objects that were valid are now refused.",
		Advice: "Keep accepting them until the next major version.",
		Remedy: "Correct any manifest that it refuses.",
	}
	if lists.All(findings, func(f *finding.Finding) bool { return f.Evidence.Request == finding.UpdateRequest }) {
		general.Effect = "Some updates that were valid are now refused."
		general.Remedy = "Recreate the object to make a change that the rule refuses."
	}

	own := findings[0].Rule.Row().OnceProved
	return finding.Guidance{
		Title:  usual.Title,
		Effect: cmp.Or(own.Effect, general.Effect),
		Advice: cmp.Or(own.Advice, general.Advice),
		Remedy: cmp.Or(own.Remedy, general.Remedy),
	}
}
