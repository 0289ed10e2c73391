package diff

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// installation reports what newly keeps a CRD out of a cluster. For a new CRD, before is empty.
func (w *walker) installation(before, after *schema.CustomResource, isNew bool) {
	if after.IsBeta && !before.IsBeta && !isNew {
		w.note(site{}, CRDRefused, "went back to apiextensions.k8s.io/v1beta1, which no server since Kubernetes 1.22 takes")
	}
	refusals, known := after.Refusals(), map[string]bool{}
	// A fault is the same one in whichever version it stands.
	identity := func(r schema.Refusal) string {
		return fmt.Sprint(r.Path, " ", Leaf(r.Setting), " ", firstClause(r.Answer))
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
		change := "makes the API server refuse the CRD"
		if refusal.Path == "" {
			change = "is refused by the API server"
		}
		n := w.note(site{at: refusal.At}, CRDRefused, "%s", change)
		n.Path, n.Evidence = refusal.Path, Evidence{Input: refusal.Setting, Answer: refusal.Answer}
		if strings.Contains(refusal.Answer, "estimated rule cost") {
			n.because(string(CRDRefused), w.subject.Name) // The server names the total, and each rule that adds most to it.
		}
	}
	const limit = validation.TotalAnnotationSizeLimitB
	if size := after.AppliedBytes(); size > limit && !isNew && before.AppliedBytes() <= limit {
		n := w.note(site{}, CRDTooLarge, "has grown too large for kubectl apply").because(string(CRDTooLarge))
		n.Evidence = Evidence{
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
