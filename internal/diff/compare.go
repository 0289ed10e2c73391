// Package diff finds the changes between two schemas, and judges each by the rule table.
package diff

import (
	"bytes"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Compare finds the changes between two schemas of one format. It fails when an entry
// that it has to look into is malformed.
func Compare(before, after *schema.Schema) (finding.Result, error) {
	c := newComparison(before, after)
	c.result.Unseen = finding.UnseenIn(before.Format)
	var err error
	switch before.Format {
	case schema.Pulumi:
		err = c.comparePulumi()
	case schema.Terraform:
		err = c.compareTerraform()
	case schema.Kubernetes:
		err = c.compareSpecs()
	case schema.CRD:
		err = c.compareCRDs()
	}
	if err != nil {
		return finding.Result{}, err
	}
	c.notePassedOver(before.PassedOver, finding.OldSide)
	c.notePassedOver(after.PassedOver, finding.NewSide)
	finding.Sort(c.result.Findings)
	return c.result, nil
}

// comparison is the state of one Compare. Walkers read it concurrently; only the driver writes.
type comparison struct {
	old, new *schema.Schema
	result   finding.Result
	// renamed maps the old keys of renamed subjects to their new ones.
	renamed map[schema.Key]schema.Key
	// respelt maps the old tokens of the Pulumi members that keep their names in every SDK to their new ones.
	respelt map[string]string
	// namesByLetters indexes the new side by loosely spelt names, when first asked.
	namesByLetters func() map[schema.Key][]string
	// One of two Kubernetes specs may be unable to show enums or defaults.
	ignoreEnums, ignoreDefaults bool
}

func newComparison(before, after *schema.Schema) *comparison {
	return &comparison{
		old: before, new: after, renamed: map[schema.Key]schema.Key{}, respelt: map[string]string{},
		namesByLetters: sync.OnceValue(func() map[schema.Key][]string { return indexByLetters(after) }),
	}
}

func (c *comparison) is(format schema.Format) bool { return c.old.Format == format }

func (c *comparison) isKubernetes() bool { return c.is(schema.Kubernetes) || c.is(schema.CRD) }

// notChecked records something that the comparison could not look at.
func (c *comparison) notChecked(gap finding.Gap) { c.result.Gaps = append(c.result.Gaps, gap) }

// notePassedOver records the documents beside a schema that are something else, if there are any.
func (c *comparison) notePassedOver(count int, side finding.Side) {
	if count > 0 {
		c.notChecked(finding.OtherDocuments{Count: count, Side: side, Format: c.old.Format})
	}
}

// collect adds the findings of finished walkers to the result.
func (c *comparison) collect(walkers ...*walker) error {
	for _, w := range walkers {
		if w.err != nil {
			return w.err
		}
	}
	c.result.Findings = slices.Concat(append(inParallel(walkers, (*walker).findings), c.result.Findings)...)
	return nil
}

// partition sorts the keys that differ. Entries with equal bytes, or that differ only in prose, are in none of the lists.
func (c *comparison) partition() (changed, removed, added []schema.Key) {
	keys := slices.Collect(maps.Keys(c.old.Entries))
	for i, list := range inParallel(keys, func(key schema.Key) *[]schema.Key {
		switch was, is := c.old.Entries[key], c.new.Entries[key]; {
		case is == nil:
			return &removed
		case sameBytes(was, is), c.sameButForProse(was, is):
			return nil
		}
		return &changed
	}) {
		if list != nil {
			*list = append(*list, keys[i])
		}
	}
	if len(c.new.Entries) > len(keys)-len(removed) {
		added = slices.DeleteFunc(slices.Collect(maps.Keys(c.new.Entries)), func(key schema.Key) bool { return c.old.Entries[key] != nil })
	}
	for _, keys := range [][]schema.Key{changed, removed, added} {
		slices.SortFunc(keys, schema.Key.Compare)
	}
	return changed, removed, added
}

// sameButForProse spares most of the decoding in a release that rewrites its documentation.
func (c *comparison) sameButForProse(a, b *schema.Entry) bool {
	return c.old.IsProse != nil && bytes.Equal(a.Annex.Raw, b.Annex.Raw) &&
		document.EqualBut(a.Value, b.Value, func(path [][]byte) bool { return c.old.IsProse(a.Kind, path) })
}

func sameBytes(a, b *schema.Entry) bool {
	return bytes.Equal(a.Value.Raw, b.Value.Raw) && bytes.Equal(a.Annex.Raw, b.Annex.Raw)
}

// inParallel maps items on all cores, and keeps their order.
func inParallel[From, To any](items []From, convert func(From) To) []To {
	results := make([]To, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = convert(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
