package tfplugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/process"
)

// startDeadline is how long a provider may take to start, to give its schema
// or to be configured. The largest providers take seconds over each.
const startDeadline = 2 * time.Minute

// handshake is what Terraform sends, without which a provider refuses to start.
var handshake = plugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// providerEnvironment is all of a provider's environment but its home. It turns the SDKs' logging of
// every step off and makes garbage collection rarer, since those two would be most of a provider's work.
var providerEnvironment = []string{
	"GOGC=400",
	"TF_LOG_SDK=off",
	"TF_LOG_SDK_PROTO=off",
	"TF_LOG_SDK_FRAMEWORK=off",
	"TF_LOG_SDK_HELPER_SCHEMA=off",
	"TF_LOG_SDK_MUX=off",
}

// instance is one running process of a provider. It takes one call at a time, so a crash is that call's.
type instance struct {
	client     *plugin.Client
	connection *grpc.ClientConn
	// stop ends the process, and removes its home.
	stop   func()
	stderr stderrSummary
}

// grpcOnly tells go-plugin that a protocol version is spoken. The calls go straight over its connection.
type grpcOnly struct{ plugin.NetRPCUnsupportedPlugin }

// startInstance starts a provider's binary, confined to a temporary home, and connects to it.
// The caller has to call the instance's stop. Ending ctx kills the process only while it is starting.
func startInstance(ctx context.Context, binary string) (*instance, error) {
	home, removeHome, err := cleanup.TempDir("tf")
	if err != nil {
		return nil, err
	}

	// The process serves later questions too, so it gets a context that outlives ctx.
	processCtx, kill := context.WithCancel(context.WithoutCancel(ctx))
	stopWatchingCtx := context.AfterFunc(ctx, kill)
	defer stopWatchingCtx()

	in := &instance{}
	in.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{5: {"provider": grpcOnly{}}, 6: {"provider": grpcOnly{}}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		StartTimeout:     startDeadline,
		Cmd:              process.Confined(processCtx, binary, home, providerEnvironment...),
		SkipHostEnv:      true,
		Stderr:           &in.stderr,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
	})
	in.stop = cleanup.Defer(func() {
		kill()
		in.client.Kill()
		removeHome()
	})

	protocol, err := in.client.Client()
	if err != nil {
		in.stop()
		return nil, explainStartFailure(err, in.stderr.String())
	}
	in.connection = protocol.(*plugin.GRPCClient).Conn
	return in, nil
}

// explainStartFailure turns go-plugin's error for a binary that did not start into one line. That library's
// own advice runs over many lines and is about plugins in general, so what the binary printed is preferred.
func explainStartFailure(err error, stderr string) error {
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	if strings.HasPrefix(firstLine, "incompatible API version") {
		return errors.New("it speaks neither version 5 nor version 6 of the plugin protocol; " +
			"it may be from before Terraform 0.12")
	}

	reason := stderr
	if reason == "" {
		reason = strings.TrimSuffix(firstLine, ": ")
	}
	return fmt.Errorf("it did not start as a Terraform provider: %s", reason)
}

var errHung = errors.New("the provider did not answer in time")

// call sends one gRPC request to the provider's process, and returns its response. If none comes within deadline, the
// error is errHung. After any error the process may be dead or stuck.
func (in *instance) call(ctx context.Context, question Question, deadline time.Duration) (message, error) {
	protocol := in.client.NegotiatedVersion()
	method := question.Call.methodName(protocol)
	messageName := method
	if question.Call == getSchema {
		messageName = "GetProviderSchema" // Version 5 names this call's messages differently from its method.
	}

	request, requestErr := newMessage(protocol, messageName+".Request")
	response, responseErr := newMessage(protocol, messageName+".Response")
	if err := errors.Join(requestErr, responseErr); err != nil {
		return message{}, err
	}
	question.fillRequest(request)

	// A timer is used because gRPC sends a context's deadline to the provider. The provider
	// could then answer with a timeout error of its own, which would not be recognised as a hang.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(deadline, func() { cancel(errHung) })
	defer timer.Stop()

	fullMethod := fmt.Sprintf("/tfplugin%d.Provider/%s", protocol, method)
	err := in.connection.Invoke(ctx, fullMethod, request.Interface(), response.Interface())
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return response, err
}

// callOrFail sends a question that has to succeed, such as the one for the schema.
// A crash is an error here, and so is any error that the provider reports in its response.
func (in *instance) callOrFail(ctx context.Context, question Question) (message, error) {
	response, err := in.call(ctx, question, startDeadline)
	if status.Code(err) == codes.Unavailable {
		return message{}, errors.New(in.stopAfterCrash())
	}
	if err != nil {
		return message{}, err
	}

	if reported := parseAnswer(response).Said(); reported != "" {
		return message{}, errors.New(reported)
	}
	return response, nil
}

// stopAfterCrash cleans up after a process whose connection broke, and returns a line that says what it died of.
func (in *instance) stopAfterCrash() string {
	in.stop()
	if in.stderr.crashLine == "" {
		return "the provider exited without an answer"
	}
	return in.stderr.crashLine
}

// stderrSummary keeps the two lines of a provider's standard error that can explain why it ended.
type stderrSummary struct {
	// crashLine is the first line of a Go panic or fatal error, if there was one.
	crashLine string
	// lastLine is the last line that was not blank.
	lastLine []byte
}

// Write takes one line of the provider's standard error, as go-plugin sends
// them. It remembers the first line that tells of a crash, and the last line.
func (s *stderrSummary) Write(line []byte) (int, error) {
	isCrash := bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))
	if isCrash && s.crashLine == "" {
		s.crashLine = string(line)
	}
	if len(bytes.TrimSpace(line)) > 0 {
		s.lastLine = append(s.lastLine[:0], line...)
	}
	return len(line), nil
}

// panicked reports whether the provider died of a Go panic. A panic is taken for a bug that would happen again, whereas
// a fatal error, such as a lack of memory, may be the machine's fault.
func (s *stderrSummary) panicked() bool { return strings.HasPrefix(s.crashLine, "panic: ") }

// String returns the line that best explains why the provider ended: that of its crash, or else its last.
func (s *stderrSummary) String() string {
	if s.crashLine != "" {
		return s.crashLine
	}
	return string(s.lastLine)
}
