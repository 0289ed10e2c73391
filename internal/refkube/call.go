package refkube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

const defaultTimeout = 10 * time.Minute

// handler is the lifecycle of one sort of resource: a typed object, a Manifest or a HelmRelease.
type handler interface {
	// check validates inputs further than the schema can, and fills in their defaults.
	// The inputs fit the schema and have their secrets unwrapped. The seed is for generating a name.
	check(ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte) (failures, error)
	// diff returns the properties that an update would change.
	diff(ctx context.Context, c *call) (changes, error)
	// preview returns the outputs that apply would, as far as they are known.
	preview(ctx context.Context, c *call) (resource.PropertyMap, error)
	// apply creates or updates the resource. An outcome that comes with an error is still kept in the state.
	apply(ctx context.Context, c *call) (*outcome, error)
	// read returns the resource as it is in the cluster, or nil when it is gone.
	read(ctx context.Context, c *call) (*outcome, error)
	// delete removes the resource and waits until it is gone.
	delete(ctx context.Context, c *call) error
}

// outcome is a resource as it is in the cluster. Only a read uses inputs and notReady.
type outcome struct {
	id              string
	inputs, outputs resource.PropertyMap
	// notReady says why the resource is not ready. Without it, a refresh would make the engine
	// forget that a wait failed.
	notReady error
}

// request is what the engine's calls about a resource have in common, as they arrive.
type request struct {
	urn, id                  string
	inputs, oldInputs, state *structpb.Struct
	ignoreChanges            []string
	timeoutSeconds           float64
}

// call is a decoded request, together with the provider that serves it.
type call struct {
	*Server
	urn resource.URN
	// id is empty for a resource that does not exist yet.
	id string
	// inputs are what the program wants. oldInputs and state are the inputs and outputs that the engine last recorded.
	inputs, oldInputs, state resource.PropertyMap
	ignoreChanges            []string
	secrets                  redactor
	// engineIsGone reports whether the connection has ended, so that nobody will record the answer.
	// After Ctrl-C the engine is still there.
	engineIsGone func() bool
}

// serve does the work that all of the Pulumi engine's calls about a resource have in common. It decodes the request,
// and calls run with the handler for the resource's type. The context of run ends at the request's timeout, or when the
// engine calls Cancel, as it does on Ctrl-C. Secret values are blanked out of run's error.
func (s *Server) serve(ctx context.Context, r request, run func(context.Context, handler, *call) error) error {
	c, decodeErr := s.newCall(ctx, r)
	h, handlerErr := s.handlerFor(c)
	if err := errors.Join(decodeErr, handlerErr); err != nil {
		return err
	}

	timeout := cmp.Or(seconds(r.timeoutSeconds), timeoutIn(c.inputs), timeoutIn(c.state), defaultTimeout)
	ctx, stopTimer := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
	defer stopTimer()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// Cancel ends s.running, and that has to end this call too.
	stopFollowingCancel := context.AfterFunc(s.running, func() { cancel(context.Cause(s.running)) })
	defer stopFollowingCancel()

	err := run(ctx, h, c)
	return c.secrets.redactError(err)
}

// newCall decodes the inputs and the state in one of the Pulumi engine's requests, and collects their secret values so
// that messages can leave them out. connection is the context of the gRPC request, which ends if the engine dies. The
// call is returned even with an error.
func (s *Server) newCall(connection context.Context, r request) (*call, error) {
	inputs, inputsErr := unmarshal(r.inputs)
	oldInputs, oldInputsErr := unmarshal(r.oldInputs)
	state, stateErr := unmarshal(r.state)

	c := &call{
		Server:        s,
		urn:           resource.URN(r.urn),
		id:            r.id,
		inputs:        inputs,
		oldInputs:     oldInputs,
		state:         state,
		ignoreChanges: r.ignoreChanges,
		secrets:       newRedactor(inputs, oldInputs, state),
		engineIsGone:  func() bool { return connection.Err() != nil },
	}
	return c, errors.Join(inputsErr, oldInputsErr, stateErr)
}

// handlerFor returns the handler for the resource's Pulumi type: that of a Manifest, of a HelmRelease, or of a single
// Kubernetes object. For a single object, such as refkube:apps/v1:Deployment, the handler needs the apiVersion and the
// kind, which the provider's schema declares as constants.
func (s *Server) handlerFor(c *call) (handler, error) {
	token := string(c.urn.Type())
	switch token {
	case ManifestToken:
		return manifestHandler{}, nil
	case HelmReleaseToken:
		return helmReleaseHandler{}, nil
	}

	properties, err := s.inputPropertiesOf(token)
	if err == nil {
		kind := cluster.Ref{APIVersion: constantIn(properties, "apiVersion"), Kind: constantIn(properties, "kind")}
		return objectHandler{kind: kind}, nil
	}

	// The state may hold a type that only an earlier release's schema had, and that must still be deleted.
	recordedKind := cluster.Ref{APIVersion: stringAt(c.state, "apiVersion"), Kind: stringAt(c.state, "kind")}
	if recordedKind.Kind == "" {
		return nil, err
	}
	return objectHandler{kind: recordedKind}, nil
}

// seconds converts a number of seconds, which is how Pulumi gives timeouts, to a duration.
func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// timeoutIn returns the "timeout" property in a resource's inputs or outputs, by which a user limits the wait for a
// HelmRelease. It returns 0 if there is no such property, so that the caller can fall back on a default.
func timeoutIn(properties resource.PropertyMap) time.Duration {
	count, _ := valueAt(properties, "timeout").V.(float64)
	return seconds(max(count, 0))
}

// isCreate reports whether the resource does not exist yet, so that a write creates it rather than updates it.
func (c *call) isCreate() bool { return c.id == "" }

// warn shows the user a warning about the resource, with secrets blanked out.
// If the engine does not take the message, that is no reason to stop work on the cluster.
func (c *call) warn(message string) {
	_ = c.host.Log(context.Background(), diag.Warning, c.urn, c.secrets.redact(message))
}

// progress shows a temporary status beside the resource in Pulumi's display, such as what it is waiting for. Secrets
// are blanked out. A failure to show the message is ignored, since it is no reason to stop work on the cluster.
func (c *call) progress(message string) {
	_ = c.host.LogStatus(context.Background(), diag.Info, c.urn, c.secrets.redact(message))
}
