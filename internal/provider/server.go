// Package provider is refkube: a Pulumi resource provider for Kubernetes.
package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/schemarelease/schemarelease/internal/compare"
	"github.com/schemarelease/schemarelease/internal/provider/cluster"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/source"
)

// Name is the Pulumi package's name.
const Name = "refkube"

// The tokens of what does not come from a Kubernetes spec.
const (
	ManifestToken    = Name + ":index:Manifest"
	HelmReleaseToken = Name + ":index:HelmRelease"
	ListObjectsToken = Name + ":index:listObjects"
	providerToken    = "pulumi:providers:" + Name
)

// Host is the engine, as far as the provider talks to it.
type Host interface {
	Log(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error
	LogStatus(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error
}

// Server answers the engine's calls.
type Server struct {
	pulumirpc.UnimplementedResourceProviderServer

	host      Host
	version   string
	rawSchema []byte
	schema    *schema.Schema
	// running ends when the engine cancels.
	running context.Context
	cancel  context.CancelCauseFunc

	// Configure sets these before any call that uses them.
	config  config
	cluster *cluster.Cluster

	warnOffline sync.Once
}

// New makes a provider for a Pulumi schema. A version that is not semantic, such as "devel", is left out.
func New(host Host, version string, rawSchema []byte) (*Server, error) {
	loaded, err := compare.Load(source.Set{Name: "schema.json", Files: []source.File{{Name: "schema.json", Data: rawSchema}}})
	if err != nil {
		return nil, err
	}
	s := &Server{host: host, rawSchema: rawSchema, schema: loaded}
	if parsed, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v")); err == nil {
		s.version = parsed.String()
	}
	s.running, s.cancel = context.WithCancelCause(context.Background())
	return s, nil
}

// Handshake tells the engine that secrets may be sent as such, even in the provider's configuration.
func (s *Server) Handshake(context.Context, *pulumirpc.ProviderHandshakeRequest) (*pulumirpc.ProviderHandshakeResponse, error) {
	return &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true}, nil
}

// GetPluginInfo gives the version.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.version}, nil
}

// GetSchema gives the schema with the version, which the committed file leaves out.
func (s *Server) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(s.rawSchema, &members); err != nil {
		return nil, err
	}
	if s.version != "" {
		members["version"] = fmt.Appendf(nil, "%q", s.version)
	}
	versioned, err := json.Marshal(members)
	return &pulumirpc.GetSchemaResponse{Schema: string(versioned)}, err
}

// Cancel ends every wait. What was created by then is still reported to the engine.
func (s *Server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.cancel(errors.New("cancelled"))
	return &emptypb.Empty{}, nil
}

// inputType is the shape of the inputs of a resource, a function or the provider.
func (s *Server) inputType(kind schema.SubjectKind, token string) (*schema.Type, error) {
	entry := s.schema.Entries[schema.Key{Kind: kind, Name: token}]
	if entry == nil {
		return nil, fmt.Errorf("%s has no %s %s", Name, kind, token)
	}
	subject, err := entry.Subject()
	if err != nil {
		return nil, err
	}
	return subject.Part(schema.Inputs), nil
}
