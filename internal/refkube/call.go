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

// handler is the lifecycle of one sort of resource.
type handler interface {
	// check completes inputs that have the right shape and no marks of secrecy.
	check(ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte) (failures, error)
	diff(ctx context.Context, c *call) (changes, error)
	// preview gives the outputs that apply would, as far as they are known.
	preview(ctx context.Context, c *call) (resource.PropertyMap, error)
	// apply creates, or updates when the call has an ID. What it gives with an error is kept in the state.
	apply(ctx context.Context, c *call) (*outcome, error)
	// read gives nil when the resource is gone.
	read(ctx context.Context, c *call) (*outcome, error)
	delete(ctx context.Context, c *call) error
}

// outcome is a resource as it is in the cluster. Only read sets inputs and unready.
type outcome struct {
	id              string
	inputs, outputs resource.PropertyMap
	// unready keeps a refresh from making the engine forget that a wait failed.
	unready error
}

// request is what the engine's calls about a resource have in common.
type request struct {
	urn, id                  string
	inputs, oldInputs, state *structpb.Struct
	ignoreChanges            []string
	timeoutSeconds           float64
}

// call is a decoded request.
type call struct {
	*Server
	urn                      resource.URN
	id                       string
	inputs, oldInputs, state resource.PropertyMap
	ignoreChanges            []string
	secrets                  redactor
	// engineIsGone reports whether nobody will record the answer. After Ctrl-C the engine still does.
	engineIsGone func() bool
}

// serve runs one request under its timeout, and keeps secrets out of its error.
func (s *Server) serve(ctx context.Context, r request, run func(context.Context, handler, *call) error) error {
	c := &call{Server: s, urn: resource.URN(r.urn), id: r.id, ignoreChanges: r.ignoreChanges}
	connection := ctx
	c.engineIsGone = func() bool { return connection.Err() != nil }
	var errs [4]error
	var h handler
	c.inputs, errs[0] = unmarshal(r.inputs)
	c.oldInputs, errs[1] = unmarshal(r.oldInputs)
	c.state, errs[2] = unmarshal(r.state)
	h, errs[3] = s.handlerFor(c)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	c.secrets = newRedactor(c.inputs, c.oldInputs, c.state)

	timeout := cmp.Or(seconds(r.timeoutSeconds), timeoutIn(c.inputs), timeoutIn(c.state), defaultTimeout)
	ctx, release := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
	defer release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.running, func() { cancel(context.Cause(s.running)) })()

	err := run(ctx, h, c)
	return c.secrets.error(err)
}

func (s *Server) handlerFor(c *call) (handler, error) {
	switch token := string(c.urn.Type()); token {
	case ManifestToken:
		return manifest{}, nil
	case HelmReleaseToken:
		return helmRelease{}, nil
	default:
		var h object
		shape, err := s.inputsOf(token)
		if err != nil {
			// The state may hold a type that only an earlier schema had, and that must still be deleted.
			h.kind = cluster.Ref{APIVersion: textAt(c.state, "apiVersion"), Kind: textAt(c.state, "kind")}
			if h.kind.Kind != "" {
				return h, nil
			}
			return nil, err
		}
		h.kind = cluster.Ref{APIVersion: constantIn(shape, "apiVersion"), Kind: constantIn(shape, "kind")}
		return h, nil
	}
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// timeoutIn is the timeout property of a HelmRelease, and otherwise 0.
func timeoutIn(properties resource.PropertyMap) time.Duration {
	count, _ := valueAt(properties, "timeout").V.(float64)
	return seconds(max(count, 0))
}

// A message that the engine does not take is no reason to stop work on the cluster.

func (c *call) warn(message string) {
	_ = c.host.Log(context.Background(), diag.Warning, c.urn, c.secrets.text(message))
}

func (c *call) progress(message string) {
	_ = c.host.LogStatus(context.Background(), diag.Info, c.urn, c.secrets.text(message))
}
