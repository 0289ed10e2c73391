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

// These are the Pulumi tokens of the resources and the function that do not come from a Kubernetes spec.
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

// Server is the provider's gRPC server, which answers the Pulumi engine's calls.
type Server struct {
	pulumirpc.UnimplementedResourceProviderServer

	host      Host
	version   string
	rawSchema []byte
	schema    *schema.Package
	// running ends when the engine cancels.
	running context.Context
	cancel  context.CancelCauseFunc

	// Configure sets these three before any call that uses them.
	config  config
	cluster *cluster.Cluster
	// providerID is the ID of the provider's own resource in the state.
	providerID string

	warnOffline sync.Once
	// managedBy maps an object's cluster.Ref.Key to the URN of the resource whose state lists it.
	managedBy sync.Map
	// plannedBy maps an object's cluster.Ref.Key to the URN of the resource that, in this preview, is to create it.
	plannedBy sync.Map
}

// New makes a provider that serves the Pulumi schema in rawSchema.
// It reports no version to the engine if the given one is not semantic, such as "devel".
func New(host Host, version string, rawSchema []byte) (*Server, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal(rawSchema, &spec); err != nil {
		return nil, err
	}
	// ImportSpec skips the check against Pulumi's metaschema, which the tests do once instead of every run.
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
func (s *Server) Handshake(
	context.Context, *pulumirpc.ProviderHandshakeRequest,
) (*pulumirpc.ProviderHandshakeResponse, error) {
	return &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true}, nil
}

// GetPluginInfo tells the engine the provider's version.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.version}, nil
}

// GetSchema returns the provider's Pulumi schema. It adds the version, which the committed file leaves out.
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

// Cancel is called on Ctrl-C, and ends every wait. What was created by then is still reported to the engine.
func (s *Server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.cancel(errors.New("cancelled"))
	return &emptypb.Empty{}, nil
}

// inputPropertiesOf returns the inputs that the schema declares for a type of resource.
func (s *Server) inputPropertiesOf(token string) ([]*schema.Property, error) {
	bound, found := s.schema.GetResource(token)
	if !found {
		return nil, fmt.Errorf("%s has no resource %s", Name, token)
	}
	return bound.InputProperties, nil
}

// constantIn returns the constant string that the schema gives the named property, such as "Deployment" for "kind".
// It returns "" if there is no such constant.
func constantIn(properties []*schema.Property, name string) string {
	for _, property := range properties {
		if text, ok := property.ConstValue.(string); ok && property.Name == name {
			return text
		}
	}
	return ""
}
