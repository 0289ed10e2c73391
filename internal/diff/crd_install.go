package diff

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareInstallation notes the reasons for which the new release of a CRD cannot be installed in a cluster, unless the
// old release had them too: it uses the removed v1beta1 API, the API server refuses it, or it is too large for kubectl
// apply.
func (w *walker) compareInstallation(before, after *schema.CustomResource) {
	if after.IsBeta && !before.IsBeta {
		w.note(wholeSubject, finding.CRDRefused).as(finding.BackToBeta).to(finding.Name("apiextensions.k8s.io/v1beta1"))
	}
	w.compareAppliedSizes(before, after)
	w.noteRefusals(newRefusals(before, after))
}

// newRefusals lists the API server's reasons to refuse the new release of a CRD that it did not have for the old one.
func newRefusals(before, after *schema.CustomResource) []schema.Refusal {
	refusals := after.Refusals()
	if len(refusals) == 0 {
		return nil // Validating a CRD is slow, so the old one is spared.
	}

	isKnown := setOf(lists.Map(before.Refusals(), refusalKeyOf))
	return lists.Reject(refusals, func(refusal schema.Refusal) bool { return isKnown[refusalKeyOf(refusal)] })
}

// refusalKey is what makes two refusals the same one, even in different releases or versions of a CRD.
type refusalKey struct {
	// path is the custom resource's field, and keyword the setting of it that is refused.
	path, keyword string
	// reason is the first clause of the server's answer, such as "Invalid value". The rest quotes values.
	reason string
}

// refusalKeyOf returns a key for recognising the same API server error in two releases of a CRD, so that an error which the
// old release already had is not reported as new. The key holds the field, the refused keyword and the kind of error,
// such as "Invalid value". It leaves out version indexes and quoted values, which other edits may change.
func refusalKeyOf(refusal schema.Refusal) refusalKey {
	reason, _, _ := strings.Cut(refusal.Answer, ":")
	return refusalKey{path: refusal.Path, keyword: finding.ParsePath(refusal.Setting).Leaf(), reason: reason}
}

// noteRefusals notes a finding for each of the API server's reasons not to install a CRD, with the server's answer as
// evidence.
func (w *walker) noteRefusals(refusals []schema.Refusal) {
	for _, refusal := range refusals {
		d := w.note(site{at: refusal.At}, finding.CRDRefused)
		d.Evidence = finding.Evidence{Input: refusal.Setting, Answer: refusal.Answer}
		if refusal.Path != "" {
			d.Path = finding.ParsePath(refusal.Path)
			d.as(finding.FieldRefusesCRD)
		}

		// When CEL rules cost too much, the server objects to their total, and to each rule that adds most to it.
		// That is one problem, so those findings share a cause.
		if strings.Contains(refusal.Answer, "estimated rule cost") {
			d.because(string(finding.CRDRefused), w.subject.Name)
		}
	}
}

// compareAppliedSizes notes a CRD that has grown too large for kubectl apply,
// which copies the whole manifest into an annotation. The API server limits the size of those.
func (w *walker) compareAppliedSizes(before, after *schema.CustomResource) {
	const limit = validation.TotalAnnotationSizeLimitB
	size := after.AppliedBytes()
	if size <= limit || before.AppliedBytes() > limit {
		return
	}

	d := w.note(wholeSubject, finding.CRDTooLarge).because(string(finding.CRDTooLarge))
	d.Evidence = finding.Evidence{
		Input:  fmt.Sprintf("kubectl apply, which stores %d bytes of annotations", size),
		Answer: fmt.Sprintf("metadata.annotations: Too long: may not be more than %d bytes", limit),
	}
}
