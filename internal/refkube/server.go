// Package refkube is refkube: a Pulumi resource provider for Kubernetes.
package refkube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// Name is the Pulumi package's name.
const Name = "refkube"

// The tokens of what does not come from a Kubernetes spec.
const (
	ManifestToken    = Name + ":index:Manifest"
	HelmReleaseToken = Name + ":index:HelmRelease"
	ListObjectsToken = Name + ":index:listObjects"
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
	schema    *schema.Package
	// running ends when the engine cancels.
	running context.Context
	cancel  context.CancelCauseFunc

	// Configure sets these before any call that uses them.
	config  config
	cluster *cluster.Cluster
	// providerID is that of the provider's own resource in the state.
	providerID string

	warnOffline sync.Once
	// These map the keys of objects to URNs: of the resources whose state lists them, and of those that a preview has create them.
	holders, planned sync.Map
}

// New makes a provider for a Pulumi schema. A version that is not semantic, such as "devel", is left out.
func New(host Host, version string, rawSchema []byte) (*Server, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal(rawSchema, &spec); err != nil {
		return nil, err
	}
	// This binds without holding the file to Pulumi's metaschema, which is for the tests to do once.
	bound, err := schema.ImportSpec(spec, nil, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	s := &Server{host: host, rawSchema: rawSchema, schema: bound}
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

// inputsOf gives the inputs that the schema has for a type of resource.
func (s *Server) inputsOf(token string) ([]*schema.Property, error) {
	bound, found := s.schema.GetResource(token)
	if !found {
		return nil, fmt.Errorf("%s has no resource %s", Name, token)
	}
	return bound.InputProperties, nil
}

// constantIn is empty for a property that has no constant text.
func constantIn(properties []*schema.Property, name string) string {
	for _, property := range properties {
		if text, ok := property.ConstValue.(string); ok && property.Name == name {
			return text
		}
	}
	return ""
}
