package tfplugin

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/process"
)

// startDeadline is for starting, for the schema and for configuring. The largest providers take seconds over each.
const startDeadline = 2 * time.Minute

var handshake = plugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// settings is all of a provider's environment but its home. Left to themselves, the SDKs log every step,
// and that and collecting garbage are most of their work.
var settings = []string{
	"GOGC=400", "TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_SDK_MUX=off",
}

// instance is one running process of a provider. It takes one call at a time, so a crash is that call's.
type instance struct {
	client     *plugin.Client
	connection *grpc.ClientConn
	// stop ends the process, and removes its home.
	stop   func()
	stderr lastWords
}

// grpcOnly tells go-plugin that a protocol version is spoken. The calls go straight over its connection.
type grpcOnly struct{ plugin.NetRPCUnsupportedPlugin }

func start(ctx context.Context, binary string) (*instance, error) {
	home, removeHome, err := cleanup.TempDir("tf")
	if err != nil {
		return nil, err
	}
	in := &instance{}
	// The process serves later questions too, so ctx can end it only while it starts.
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, kill)()
	in.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: handshake, VersionedPlugins: map[int]plugin.PluginSet{5: {"provider": grpcOnly{}}, 6: {"provider": grpcOnly{}}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, StartTimeout: startDeadline,
		Cmd: process.Confined(life, binary, home, settings...), SkipHostEnv: true,
		Stderr: &in.stderr, Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
	})
	in.stop = cleanup.Defer(func() {
		kill()
		in.client.Kill()
		removeHome()
	})
	protocol, err := in.client.Client()
	if err != nil {
		in.stop()
		// The library's own advice runs over many lines, and is about plugins in general.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		if strings.HasPrefix(cause, "incompatible API version") {
			return nil, errors.New("it speaks neither version 5 nor version 6 of the plugin protocol; it may be from before Terraform 0.12")
		}
		return nil, fmt.Errorf("it did not start as a Terraform provider: %s", cmp.Or(in.stderr.String(), strings.TrimSuffix(cause, ": ")))
	}
	in.connection = protocol.(*plugin.GRPCClient).Conn
	return in, nil
}

var errHung = errors.New("the provider did not answer in time")

// call sends a question. After an error the process may be dead or stuck.
func (in *instance) call(ctx context.Context, q Question, deadline time.Duration) (message, error) {
	protocol := in.client.NegotiatedVersion()
	method := callNames[q.Call][protocol-5]
	kind := method
	if q.Call == getSchema {
		kind = "GetProviderSchema"
	}
	request, requestErr := newMessage(protocol, kind+".Request")
	response, responseErr := newMessage(protocol, kind+".Response")
	if err := errors.Join(requestErr, responseErr); err != nil {
		return message{}, err
	}
	q.fill(request)
	// A deadline in the context would reach the provider, which could then answer with an error of its own.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(deadline, func() { cancel(errHung) }).Stop()
	err := in.connection.Invoke(ctx, fmt.Sprintf("/tfplugin%d.Provider/%s", protocol, method), request.Interface(), response.Interface())
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return response, err
}

// crash stops a process whose connection broke, and says what it died of.
func (in *instance) crash() string {
	in.stop()
	return cmp.Or(in.stderr.panic, "the provider exited without an answer")
}

// lastWords keeps, of what a provider writes to standard error, the line of its panic and its last line.
type lastWords struct {
	panic string
	last  []byte
}

// Write takes one line at a time, as go-plugin sends them.
func (w *lastWords) Write(line []byte) (int, error) {
	if w.panic == "" && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
		w.panic = string(line)
	}
	if len(bytes.TrimSpace(line)) > 0 {
		w.last = append(w.last[:0], line...)
	}
	return len(line), nil
}

func (w *lastWords) String() string { return cmp.Or(w.panic, string(w.last)) }
