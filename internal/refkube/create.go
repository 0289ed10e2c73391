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

// creator returns the ID with which this resource marks the objects that it is creating, so that it can
// recognize them after an interrupted run. The URN alone will not do: two stacks can share a URN,
// but not their provider's random ID.
func (c *call) creator() string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(c.providerID+" "+string(c.urn))))
}

// create makes an object in the cluster. If an interrupted run of this resource left the object behind,
// it goes on with that one, and tells the user so.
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

// unmark removes the creator's mark from objects that are about to be reported to the engine, and updates them
// in place. The mark must not outlast that report: a replacement would take the old object for its own
// unfinished work, and the engine would then delete it. If the engine is gone, nothing will be recorded,
// so the marks stay for the next run to find.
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

// rememberManaged notes that the state lists these objects under this resource. Diff calls it, because the preview
// of a replacement's create comes without the state, and must know whose object has taken the name.
func (c *call) rememberManaged(refs ...cluster.Ref) {
	for _, ref := range refs {
		c.managedBy.Store(ref.Key(), c.urn)
	}
}

// previewCreate returns the error that creating an object or a release is sure to meet: another resource of
// this preview creates the same one, or its name is taken. It warns of a namespace that is missing.
// nameErr is the result of checking the name in the cluster.
func (c *call) previewCreate(ctx context.Context, ref cluster.Ref, nameErr error, advice nameAdvice) error {
	firstCreator, _ := c.plannedBy.LoadOrStore(ref.Key(), c.urn)
	if firstCreator != c.urn {
		return fmt.Errorf("%s is also to be created by the resource %s; give one of them another name",
			ref, firstCreator.(resource.URN).Name())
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

// previewTakenName decides whether the error from checking a name should fail a preview. A preview deletes nothing,
// so a name that is taken now may be free by the time of the real create. Where that is possible, it only warns.
func (c *call) previewTakenName(nameErr error, advice nameAdvice) error {
	taken, ok := errors.AsType[*cluster.ExistsError](nameErr)
	if !ok {
		return ignoreInconclusive(nameErr)
	}

	manager, isInState := c.managedBy.Load(taken.Ref.Key())
	if manager == c.urn && !isAutonamed(c.inputs) {
		// This is a replacement, and Diff has asked for the old object to be deleted first.
		return nil
	}

	// For `pulumi up --replace` the engine does not call Diff, so managedBy may lack an object of this stack.
	mayBeInState := taken.MayBeOurs && !c.isNewProvider()
	if isInState || mayBeInState {
		c.warn("this will fail unless an earlier step deletes it: " + explainTakenName(nameErr, advice).Error())
		return nil
	}
	return explainTakenName(nameErr, advice)
}

// isNewProvider reports whether this is the preview of a provider that is not in the state yet,
// and so cannot have made any object.
func (s *Server) isNewProvider() bool {
	return s.providerID == "" || s.providerID == plugin.UnknownStringValue
}
