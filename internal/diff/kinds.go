package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file has what the drivers for Kubernetes specs and for CRDs both need.

// newKindWalker returns a walker for a Kubernetes kind in one API version, such as batch/v1/CronJob. Its findings show
// the lines of entry, and say so if the version is an alpha.
func (c *comparison) newKindWalker(kind schema.GroupVersionKind, entry *schema.Entry) *walker {
	w := c.newWalker(schema.Key{Kind: schema.KindKind, Name: kind.String()}, entry)
	if schema.IsAlpha(kind.Version) {
		w.markAlpha()
	}
	return w
}

// mostMatureAPIVersion returns the apiVersion to recommend among those that serve a kind, such as batch/v1
// before batch/v1beta1. It returns "" if there are none.
func mostMatureAPIVersion(kinds []schema.GroupVersionKind) string {
	if len(kinds) == 0 {
		return ""
	}
	best := slices.MaxFunc(kinds, func(a, b schema.GroupVersionKind) int {
		return cmp.Or(schema.CompareVersions(a.Version, b.Version), strings.Compare(a.Group, b.Group))
	})
	return best.APIVersion()
}

// compareAPIName notes a change to one of the names of a kind. The noun says which, such as "plural".
func (w *walker) compareAPIName(at *document.Place, noun finding.Term, before, after string) {
	if before != after {
		d := w.note(site{at: at}, finding.NamesChanged).as(finding.AspectChanged).about(noun)
		d.from(finding.Name(before)).to(finding.Name(after)).replacedBy(after)
	}
}

// compareScopes notes a kind whose objects have moved into namespaces, or out of them.
func (w *walker) compareScopes(at *document.Place, wasNamespaced, isNamespaced bool) {
	switch {
	case isNamespaced && !wasNamespaced:
		w.note(site{at: at}, finding.ScopeChanged).as(finding.NowNamespaced)
	case wasNamespaced && !isNamespaced:
		w.note(site{at: at}, finding.ScopeChanged).as(finding.NowClusterScoped)
	}
}

// feature is a sort of thing that a kind offers a list of, with the rules for losing and gaining one.
type feature struct {
	noun           finding.Term
	removed, added finding.RuleID
}

var (
	shortNames       = feature{noun: finding.ShortName, removed: finding.ShortNameRemoved, added: finding.KubectlNameAdded}
	subresources     = feature{noun: finding.Subresource, removed: finding.SubresourceRemoved, added: finding.FeatureAdded}
	selectableFields = feature{noun: finding.SelectableField, removed: finding.SelectableFieldRemoved, added: finding.FeatureAdded}
)

// compareFeatures compares two lists of things that a Kubernetes kind offers, such as its subresources or its short
// names. It notes one finding for all that were removed, and one for all that were added. sort supplies the noun and
// the rules.
func (w *walker) compareFeatures(at *document.Place, sort feature, before, after []string) {
	lost, gained := lostAndGained(before, after)
	if len(lost) > 0 {
		w.note(site{at: at}, sort.removed).as(finding.ItemsLost).about(sort.noun).from(finding.Names(lost))
	}
	if len(gained) > 0 {
		w.note(site{at: at}, sort.added).as(finding.ItemsGained).about(sort.noun).to(finding.Names(gained))
	}
}
