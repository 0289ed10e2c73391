// Package tfplugin speaks Terraform's plugin protocol, versions 5 and 6, to a provider's binary.
// It runs the binary confined, and has no way to make it apply, read or import anything.
package tfplugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Provider asks a binary questions, with one process for each that is open. It is safe for concurrent use.
type Provider struct {
	Binary string
	// Config, unless nil, is the provider's configuration in MessagePack, which each process is given first.
	Config []byte
	// Deadline is how long one answer may take.
	Deadline time.Duration

	mutex sync.Mutex
	idle  []*instance
	// startsReady says that a new process works without first being asked for its schema.
	startsReady atomic.Bool
}

// ErrNotConfigured marks a configuration that the provider did not take.
var ErrNotConfigured = errors.New("it did not take its configuration")

// Ask gives the answer to a question. A crash and a hang are answers; an error means that no question can be asked.
func (p *Provider) Ask(ctx context.Context, q Question) (Answer, error) {
	in, err := p.take(ctx)
	if err != nil {
		return Answer{}, err
	}
	response, err := in.call(ctx, q, p.Deadline)
	switch {
	case ctx.Err() != nil:
		in.stop()
		return Answer{}, ctx.Err()
	case errors.Is(err, errHung):
		in.stop()
		return Answer{Hung: true, Errors: []Error{{Text: err.Error()}}}, nil
	case status.Code(err) == codes.Unavailable:
		said := in.crash()
		return Answer{Crashed: true, Lasting: strings.HasPrefix(said, "panic: "), Errors: []Error{{Text: said}}}, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.idle = append(p.idle, in); err != nil {
		return Answer{Errors: []Error{{Text: status.Convert(err).Message()}}}, nil
	}
	return answerOf(response), nil
}

// Close ends the processes.
func (p *Provider) Close() {
	for _, in := range p.idle {
		in.stop()
	}
	p.idle = nil
}

// takeIdle gives a process that is waiting for a question, or nil.
func (p *Provider) takeIdle() (in *instance) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.idle) > 0 {
		if in, p.idle = p.idle[0], p.idle[1:]; !in.client.Exited() {
			return in
		}
		in.stop()
	}
	return nil
}

func (p *Provider) take(ctx context.Context) (*instance, error) {
	if in := p.takeIdle(); in != nil {
		return in, nil
	}
	in, err := start(ctx, p.Binary)
	if err != nil {
		return nil, err
	}
	if err := p.prepare(ctx, in); err != nil {
		in.stop()
		return nil, err
	}
	return in, nil
}

func (p *Provider) prepare(ctx context.Context, in *instance) error {
	if !p.startsReady.Load() {
		response, err := in.require(ctx, Question{Call: getSchema})
		if err != nil {
			return err
		}
		p.startsReady.Store(response.child("server_capabilities").flag("get_provider_schema_optional"))
	}
	if p.Config == nil {
		return nil
	}
	if _, err := in.require(ctx, Question{Call: configure, Config: p.Config}); err != nil {
		return fmt.Errorf("%w: %w", ErrNotConfigured, err)
	}
	return nil
}

// require is call for a question that has to be answered without complaint.
func (in *instance) require(ctx context.Context, q Question) (message, error) {
	response, err := in.call(ctx, q, startDeadline)
	if status.Code(err) == codes.Unavailable {
		return message{}, errors.New(in.crash())
	} else if err != nil {
		return message{}, err
	}
	if said := answerOf(response).Said(); said != "" {
		return message{}, errors.New(said)
	}
	return response, nil
}
