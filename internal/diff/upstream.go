package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/diff/kubetypes"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// A CRD has a copy of each Kubernetes type that it embeds, such as a PodSpec, so an update of k8s.io/api changes the CRD.
// This file tells those changes, which are called upstream, from the ones that the maintainers made.

// markUpstreamChanges marks the drafts whose change Kubernetes itself made, to a type that a CRD embeds. before and
// after are two releases of the CRD. Each walker holds the drafts of one version, and only versions that both have
// count.
func markUpstreamChanges(walkers []*walker, before, after *schema.CustomResource) {
	roots := map[string]kubetypes.Object{}
	for _, was := range before.Versions {
		if is := after.Version(was.Name); is != nil {
			roots[before.KindAt(was).String()] = kubetypes.Root(was.Type, is.Type)
		}
	}

	for _, w := range walkers {
		root, isKept := roots[w.subject.Name]
		if !isKept {
			continue
		}
		objects := embeddedObjects{finding.Path{}: root}
		for _, d := range w.drafts {
			if !d.Path.IsEmpty() {
				d.markIfUpstream(objects)
			}
		}
	}
}

// embeddedObjects holds the objects of one version of a CRD that have been recognised so far, by their paths.
// It always has the root.
type embeddedObjects map[finding.Path]kubetypes.Object

// at returns the object at a path in a CRD's version, with the Kubernetes types that it may be a copy of. It works that
// out from the object's parent and remembers it, so only the objects on the way to a change are looked at, each once.
func (objects embeddedObjects) at(path finding.Path) kubetypes.Object {
	object, isKnown := objects[path]
	if !isKnown {
		object = objects.at(path.Parent()).Inside(path.Leaf())
		objects[path] = object
	}
	return object
}

// markIfUpstream records the Kubernetes release that made the same change as the draft, if there is one, and lowers the
// draft's severity. A change that only writes out what Kubernetes always did is safe. One that a manifest may still
// trip over, such as a dropped field or a new required one, is at most risky.
func (d *draft) markIfUpstream(objects embeddedObjects) {
	name := d.Path.Leaf()
	// The object that holds the field is only recognised for the rules that need it. Its methods, such as Added, each
	// return the release in which Kubernetes made that change to the field, or zero.
	holder := func() kubetypes.Object { return objects.at(d.Path.Parent()) }

	var release kuberelease.Release
	worst := finding.Safe
	switch d.Rule {
	case finding.PropertyAdded:
		release = holder().Added(name)
	case finding.InputRequired:
		release = holder().Required(name)
	case finding.InputOptional:
		release = holder().Optional(name)
	case finding.DefaultChanged:
		release = holder().Defaulted(name)
	case finding.MergeChanged:
		release = d.upstreamOfMerge(holder())
		// A list that gains keys refuses duplicates in a CRD, even where Kubernetes itself only warns of them.
		if d.refusesToleratedDuplicates() {
			worst = finding.Risky
		}

	case finding.RequiredInputAdded:
		release = holder().Added(name)
		worst = finding.Risky
	case finding.PropertyRemoved, finding.PropertyRenamed, finding.PropertyUndeclared:
		release = holder().Dropped(name)
		worst = finding.Risky
	case finding.TypeChanged, finding.TypeNarrowed, finding.TypeWidened, finding.CardinalityChanged:
		// A field that became a list may have taken a plural name too, and its old name was then dropped.
		release = max(holder().Retyped(name), holder().Dropped(name))
		worst = finding.Risky
	}

	if release == 0 {
		return
	}
	d.Upstream = release.String()
	if d.Severity.AtLeast(worst) {
		d.Severity = worst
	}
}

// upstreamOfMerge returns the release in which Kubernetes made the draft's change to how server-side apply merges a
// field, or zero if it never did. holder is the object that has the field.
func (d *draft) upstreamOfMerge(holder kubetypes.Object) kuberelease.Release {
	switch d.Change.About {
	case finding.ListType, finding.ListMapKeys:
		return holder.ListMerged(d.Path.Leaf())
	case finding.MapType:
		return holder.MapMerged(d.Path.Leaf(), d.Change.New == finding.Name("atomic"))
	}
	return 0
}

// listsWithDuplicates are those of a Pod in which Kubernetes only warns of two items with the same key.
var listsWithDuplicates = []string{"env", "hostAliases", "imagePullSecrets"}

// refusesToleratedDuplicates reports whether the draft gives keys to a list, such as a container's env, in which
// Kubernetes only warns of two items with the same key. A CRD refuses those in every list that has keys, so this change
// can refuse a manifest even though it comes from Kubernetes.
func (d *draft) refusesToleratedDuplicates() bool {
	refusesSameKeys := func(remark finding.Statement) bool { return remark.Form == finding.RefusesSameKeys }
	return slices.Contains(listsWithDuplicates, d.Path.Leaf()) && slices.ContainsFunc(d.Change.Remarks, refusesSameKeys)
}

// mergeUpstreamChanges makes one cause of all the changes that follow Kubernetes, since one update of the library brings
// them. The cause is named after the newest release among them.
func mergeUpstreamChanges(upstream []*finding.Finding) {
	var newest kuberelease.Release
	for _, f := range upstream {
		release, _ := kuberelease.ParseRelease(f.Upstream) // markIfUpstream wrote it.
		newest = max(newest, release)
	}

	idOf := func(release string) string { return wholeEditID("upstream", release) }
	common := finding.Statement{Form: finding.FollowsKubernetes, New: finding.Word(newest.String())}
	for _, f := range upstream {
		f.Change.Common = &common
		f.JoinCause(idOf(newest.String()))
		// A waiver that was printed for this release still holds after the library has moved on to the next.
		f.AddOtherCause(idOf(f.Upstream))
	}
}
