package refkube

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// creator tells this resource from every other. Two stacks can share a URN, but not their provider's random ID.
func (c *call) creator() string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(c.providerID+" "+string(c.urn))))
}

// unmark ends the create of objects that are about to be reported to the engine. The mark must not outlast that:
// a replacement would take the old object for its own unfinished work, and the engine would then delete it.
func (c *call) unmark(ctx context.Context, objects ...*cluster.Object) (err error) {
	for _, object := range objects {
		if c.engineIsGone() || err != nil {
			break
		}
		var unmarked *cluster.Object
		unmarked, err = c.cluster.Unmark(ctx, object)
		*object = *unmarked
	}
	return err
}

// create makes an object, or goes on with the one that an interrupted run of this resource left.
func (c *call) create(ctx context.Context, object *cluster.Object) (*cluster.Object, error) {
	live, resumed, err := c.cluster.Create(ctx, object, c.creator(), c.progress)
	if resumed {
		c.noteResumed(cluster.RefOf(object))
	}
	return live, err
}

func (c *call) noteResumed(ref cluster.Ref) {
	c.warn(fmt.Sprintf("%s was left by an interrupted run, and this run goes on with it. "+
		"If pulumi warns of pending operations, run `pulumi refresh --clear-pending-creates` afterwards", ref))
}

// advice says what to do about a name that is taken.
type advice func(cluster.Ref) string

func deleteAdvice(ref cluster.Ref) string {
	return fmt.Sprintf("To have it made anew, run `%s`", cluster.Kubectl("delete", ref))
}

// explainTaken adds advice to a cluster.ExistsError, and passes on any other error.
func explainTaken(err error, advise advice) error {
	taken, ok := errors.AsType[*cluster.ExistsError](err)
	if !ok {
		return err
	}
	if taken.MayBeOurs {
		return fmt.Errorf("%w. If this resource is being replaced, set the option `deleteBeforeReplace: true`. "+
			"If another resource manages it, choose another name. Otherwise, you can keep it or replace it. %s", err, advise(taken.Ref))
	}
	return fmt.Errorf("%w, and this resource does not manage it. %s", err, advise(taken.Ref))
}

// noteHeld remembers what the state says that a resource holds, since a replacement's create comes without the state.
func (c *call) noteHeld(refs ...cluster.Ref) {
	for _, ref := range refs {
		c.holders.Store(ref.Key(), c.urn)
	}
}

// foreseeCreate previews the create of an object or a release, given the error of claiming its name.
func (c *call) foreseeCreate(ctx context.Context, ref cluster.Ref, claimErr error, advise advice) error {
	if other, _ := c.planned.LoadOrStore(ref.Key(), c.urn); other != c.urn {
		return fmt.Errorf("%s is also to be created by the resource %s; give one of them another name", ref, other.(resource.URN).Name())
	}
	home := cluster.Ref{APIVersion: "v1", Kind: "Namespace", Name: ref.Namespace}
	if _, planned := c.planned.Load(home.Key()); claimErr == nil && home.Name != "" && !planned {
		// A chart or another provider may make it in time.
		if live, err := c.cluster.Get(ctx, home); err == nil && live == nil {
			c.warn(fmt.Sprintf("%s does not exist, so this will fail unless an earlier step creates it", home))
		}
	}
	return c.foreseeTaken(claimErr, advise)
}

// foreseeTaken is explainTaken for a preview, in which nothing has been deleted yet. It only warns where the name may be free in time.
func (c *call) foreseeTaken(err error, advise advice) error {
	taken, ok := errors.AsType[*cluster.ExistsError](err)
	if !ok {
		return refusal(err)
	}
	holder, held := c.holders.Load(taken.Ref.Key())
	switch {
	case holder == c.urn && !isAutonamed(c.inputs):
		// Diff has asked for the old one to be deleted first.
	case held, taken.MayBeOurs && !c.isNewProvider():
		// The engine does not even call Diff for pulumi up --replace.
		c.warn("this will fail unless an earlier step deletes it: " + explainTaken(err, advise).Error())
	default:
		return explainTaken(err, advise)
	}
	return nil
}

// isNewProvider reports whether this is the preview of a provider that is not in the state yet, and so has made nothing.
func (s *Server) isNewProvider() bool {
	return slices.Contains([]string{"", plugin.UnknownStringValue}, s.providerID)
}
