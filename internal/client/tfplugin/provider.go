// Package tfplugin speaks Terraform's plugin protocol, versions 5 and 6, to a provider's binary.
// It runs the binary confined, and has no way to make it apply, read or import anything.
package tfplugin

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Provider asks a binary questions. It keeps a pool of processes, and starts
// another whenever all are busy with a question. It is safe for concurrent use.
type Provider struct {
	Binary string
	// Config, unless nil, is the provider's configuration in MessagePack, which each process is given first.
	Config []byte
	// Deadline is how long one answer may take.
	Deadline time.Duration

	mutex sync.Mutex
	idle  []*instance
	// schemaCallIsOptional says that a new process works without first being asked for its schema.
	schemaCallIsOptional atomic.Bool
}

// ErrNotConfigured marks a configuration that the provider did not take.
var ErrNotConfigured = errors.New("it did not take its configuration")

// Ask sends a question, such as a request to validate or plan a resource, to one of the provider's processes. A crash
// or a hang is reported in the Answer, and ends only that process. The Answer's Lasting says whether asking again would
// give the same result, so a crash has it only after a panic. An error means that ctx ended, or that no process could
// be started and configured.
func (p *Provider) Ask(ctx context.Context, question Question) (Answer, error) {
	in, err := p.acquire(ctx)
	if err != nil {
		return Answer{}, err
	}

	response, err := in.call(ctx, question, p.Deadline)
	switch {
	case ctx.Err() != nil:
		in.stop()
		return Answer{}, ctx.Err()
	case errors.Is(err, errHung):
		in.stop()
		return Answer{Hung: true, Errors: []Error{{Text: err.Error()}}}, nil
	case status.Code(err) == codes.Unavailable:
		cause := in.stopAfterCrash()
		return Answer{Crashed: true, Lasting: in.stderr.panicked(), Errors: []Error{{Text: cause}}}, nil
	}

	p.release(in)
	if err != nil {
		refusal := status.Convert(err)
		return Answer{Errors: []Error{{Text: refusal.Message()}}, Unimplemented: refusal.Code() == codes.Unimplemented}, nil
	}
	return parseAnswer(response), nil
}

// Close ends the provider's processes. No question may be under way.
func (p *Provider) Close() {
	for _, in := range p.idle {
		in.stop()
	}
	p.idle = nil
}

// release puts a process back into the pool, to wait for another question.
func (p *Provider) release(in *instance) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, in)
}

// takeIdle takes a waiting process out of the pool, or returns nil
// if there is none. On the way it cleans up after those that have exited.
func (p *Provider) takeIdle() *instance {
	p.mutex.Lock()
	defer p.mutex.Unlock()

	for len(p.idle) > 0 {
		in := p.idle[0]
		p.idle = p.idle[1:]
		if !in.client.Exited() {
			return in
		}
		in.stop()
	}
	return nil
}

// acquire returns a process that is ready for a question: one from the pool, or else a new one.
func (p *Provider) acquire(ctx context.Context) (*instance, error) {
	if in := p.takeIdle(); in != nil {
		return in, nil
	}

	in, err := startInstance(ctx, p.Binary)
	if err != nil {
		return nil, err
	}
	if err := p.initialize(ctx, in); err != nil {
		in.stop()
		return nil, err
	}
	return in, nil
}

// initialize makes the calls that Terraform makes before any other, on a new process. It asks for the
// schema, unless an earlier process said that this slow call is optional, and then sends the configuration.
func (p *Provider) initialize(ctx context.Context, in *instance) error {
	if !p.schemaCallIsOptional.Load() {
		response, err := in.callOrFail(ctx, Question{Call: getSchema})
		if err != nil {
			return err
		}
		capabilities := response.getMessage("server_capabilities")
		p.schemaCallIsOptional.Store(capabilities.getBool("get_provider_schema_optional"))
	}

	if p.Config == nil {
		return nil
	}
	if _, err := in.callOrFail(ctx, Question{Call: configure, Config: p.Config}); err != nil {
		return fmt.Errorf("%w: %w", ErrNotConfigured, err)
	}
	return nil
}
