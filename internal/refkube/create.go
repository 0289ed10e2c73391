package refkube

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// creator returns the ID with which this Pulumi resource labels an object while it is creating it, so that a later run
// can recognize the object if this one is killed. The ID is a hash of the resource's URN and the provider's ID. The URN
// alone will not do: two stacks can share a URN, but not their provider's random ID.
func (c *call) creator() string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(c.providerID+" "+string(c.urn))))
}

// create makes an object in the cluster. If a killed run of the same Pulumi resource left the object behind, create
// takes that object over instead of failing on its name, and warns the user.
func (c *call) create(ctx context.Context, object *cluster.Object) (*cluster.Object, error) {
	live, resumed, err := c.cluster.Create(ctx, object, c.creator(), c.progress)
	if resumed {
		c.warnOfResumedCreate(cluster.RefOf(object))
	}
	return live, err
}

// warnOfResumedCreate tells the user that this run took over an object or a release that an interrupted run left.
func (c *call) warnOfResumedCreate(ref cluster.Ref) {
	c.warn(fmt.Sprintf("%s was left by an interrupted run, and this run goes on with it. "+
		"If pulumi warns of pending operations, run `pulumi refresh --clear-pending-creates` afterwards", ref))
}

// unmark finishes the creation of objects. It removes from each the label or annotation that says that this Pulumi
// resource is still creating it, both in the cluster and in the given object.
//
// The mark has to go before Pulumi records the object. Otherwise a later replacement of the resource would take the old
// object for the leftover of a killed run and reuse it, and Pulumi would then delete it as the old one. If the Pulumi
// engine has died, nothing will be recorded, so the marks stay for the next run to find.
func (c *call) unmark(ctx context.Context, objects ...*cluster.Object) error {
	for _, object := range objects {
		if c.engineIsGone() {
			return nil
		}
		unmarked, err := c.cluster.Unmark(ctx, object)
		if err != nil {
			return err
		}
		*object = *unmarked
	}
	return nil
}

// nameAdvice returns the sentences that tell the user what to do about a name that is taken.
type nameAdvice func(cluster.Ref) string

// deleteAdvice tells the user how to delete an object that is in the way, so that refkube can create its own.
func deleteAdvice(ref cluster.Ref) string {
	return fmt.Sprintf("To have it made anew, run `%s`", cluster.Kubectl("delete", ref))
}

// explainTakenName adds what the user can do to an error that says that a name is taken (a cluster.ExistsError).
// It returns any other error unchanged.
func explainTakenName(err error, advice nameAdvice) error {
	taken, ok := errors.AsType[*cluster.ExistsError](err)
	if !ok {
		return err
	}
	if taken.MayBeOurs {
		return fmt.Errorf("%w. If this resource is being replaced, set the option `deleteBeforeReplace: true`. "+
			"If another resource manages it, choose another name. Otherwise, you can keep it or replace it. %s",
			err, advice(taken.Ref))
	}
	return fmt.Errorf("%w, and this resource does not manage it. %s", err, advice(taken.Ref))
}

// rememberManaged records, for the rest of this run, that these objects belong to this Pulumi resource. Diff calls it,
// because Diff is given the resource's state. When Pulumi then previews the create of a replacement, it sends no state,
// and the provider needs this record to tell whether a name is taken by the resource's own old object.
func (c *call) rememberManaged(refs ...cluster.Ref) {
	for _, ref := range refs {
		c.managedBy.Store(ref.Key(), c.urn)
	}
}

// previewCreate lets a Pulumi preview fail early where the real create of an object or Helm release is sure to fail:
// another resource in this preview creates the same one, or the name is taken in the cluster. It also warns of a
// missing namespace.
// nameErr is the result of checking the name in the cluster, and advice says what to do about a taken name.
func (c *call) previewCreate(ctx context.Context, ref cluster.Ref, nameErr error, advice nameAdvice) error {
	// The first resource that plans to create an object is remembered for the rest of the preview.
	firstURN, _ := c.plannedBy.LoadOrStore(ref.Key(), c.urn)
	if firstURN != c.urn {
		return fmt.Errorf("%s is also to be created by the resource %s; give one of them another name",
			ref, firstURN.(resource.URN).Name())
	}

	if nameErr == nil && ref.Namespace != "" {
		c.warnIfNamespaceIsMissing(ctx, ref.Namespace)
	}
	return c.previewTakenName(nameErr, advice)
}

// warnIfNamespaceIsMissing warns, in a preview, of a namespace that does not exist and that no earlier resource
// is to create. That is not an error, because a chart or another provider may make it in time.
func (c *call) warnIfNamespaceIsMissing(ctx context.Context, name string) {
	namespace := cluster.Ref{APIVersion: "v1", Kind: "Namespace", Name: name}
	if _, planned := c.plannedBy.Load(namespace.Key()); planned {
		return
	}
	live, err := c.cluster.Get(ctx, namespace)
	if err == nil && live == nil {
		c.warn(fmt.Sprintf("%s does not exist, so this will fail unless an earlier step creates it", namespace))
	}
}

// previewTakenName decides whether nameErr, the result of checking that an object's name is free, fails a Pulumi
// preview. A preview deletes nothing, so a name that is taken now may be free by the time of the real create. A taken
// name is therefore only a warning if the existing object belongs, or may belong, to this stack, where an earlier step
// could delete it. Otherwise it is an error that includes the advice.
func (c *call) previewTakenName(nameErr error, advice nameAdvice) error {
	taken, ok := errors.AsType[*cluster.ExistsError](nameErr)
	if !ok {
		return ignoreInconclusive(nameErr)
	}

	// Diff has recorded in managedBy which resource's state lists each object.
	managerURN, isInState := c.managedBy.Load(taken.Ref.Key())
	if managerURN == c.urn && !isAutonamed(c.inputs) {
		// This is a replacement, and Diff has asked for the old object to be deleted first.
		return nil
	}

	// For `pulumi up --replace` the engine does not call Diff, so managedBy may lack an object of this stack.
	// Any object that refkube may have made could be such a one, unless this provider has never made any.
	mayBeInState := taken.MayBeOurs && !c.isNewProvider()
	if isInState || mayBeInState {
		c.warn("this will fail unless an earlier step deletes it: " + explainTakenName(nameErr, advice).Error())
		return nil
	}
	return explainTakenName(nameErr, advice)
}

// isNewProvider reports whether Pulumi has yet to create this provider, as in the first preview of a stack. Its ID is
// then empty or unknown, and no object in the cluster can have been made by it.
func (s *Server) isNewProvider() bool {
	return s.providerID == "" || s.providerID == plugin.UnknownStringValue
}
