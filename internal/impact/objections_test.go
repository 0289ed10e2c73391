package impact

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// The API server raises its objections in another order on each run. The same files still have to give the same report.
func TestNewObjectionsDoNotDependOnTheServersOrder(t *testing.T) {
	mode := schema.Objection{Answer: `"spec.mode" must validate all the schemas (allOf)`}
	ref := schema.Objection{Answer: `"spec.ref" must validate all the schemas (allOf)`}

	oneOrder := newObjections([]schema.Objection{mode, ref}, nil)
	otherOrder := newObjections([]schema.Objection{ref, mode}, nil)
	if difference := cmp.Diff(oneOrder, otherOrder); difference != "" {
		t.Error(difference)
	}
}
