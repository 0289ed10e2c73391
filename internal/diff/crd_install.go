package diff

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// installation reports what newly keeps a CRD out of a cluster. For a new CRD, before is empty.
func (w *walker) installation(before, after *schema.CustomResource, isNew bool) {
	if after.IsBeta && !before.IsBeta && !isNew {
		w.note(site{}, finding.CRDRefused).as(finding.BackToBeta).to(finding.Name("apiextensions.k8s.io/v1beta1"))
	}
	refusals, known := after.Refusals(), map[string]bool{}
	// A fault is the same one in whichever version it stands.
	identity := func(r schema.Refusal) string {
		return fmt.Sprint(r.Path, " ", finding.ParsePath(r.Setting).Leaf(), " ", firstClause(r.Answer))
	}
	if len(refusals) > 0 && !isNew {
		for _, refusal := range before.Refusals() {
			known[identity(refusal)] = true
		}
	}
	for _, refusal := range refusals {
		if known[identity(refusal)] {
			continue
		}
		n := w.note(site{at: refusal.At}, finding.CRDRefused)
		n.Evidence = finding.Evidence{Input: refusal.Setting, Answer: refusal.Answer}
		if refusal.Path != "" {
			n.Path = finding.ParsePath(refusal.Path)
			n.as(finding.FieldRefusesCRD)
		}
		if strings.Contains(refusal.Answer, "estimated rule cost") {
			n.because(string(finding.CRDRefused), w.subject.Name) // The server names the total, and each rule that adds most to it.
		}
	}
	const limit = validation.TotalAnnotationSizeLimitB
	if size := after.AppliedBytes(); size > limit && !isNew && before.AppliedBytes() <= limit {
		n := w.note(site{}, finding.CRDTooLarge).because(string(finding.CRDTooLarge))
		n.Evidence = finding.Evidence{
			Input:  fmt.Sprintf("kubectl apply, which stores %d bytes of annotations", size),
			Answer: fmt.Sprintf("metadata.annotations: Too long: may not be more than %d bytes", limit),
		}
	}
}

// firstClause is the kind of a refusal, without the values that it quotes: "Invalid value".
func firstClause(answer string) string {
	clause, _, _ := strings.Cut(answer, ":")
	return clause
}
