package refkube

import (
	"context"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// config is the provider's configuration.
type config struct {
	cluster.Settings
	SuppressDeprecationWarnings bool `json:"suppressDeprecationWarnings"`
}

// settingsIn returns the provider's own settings among the inputs of its configuration, as plain values.
// It drops the keys that the engine adds for itself, and parses booleans, which a stack's configuration gives as text.
func settingsIn(inputs resource.PropertyMap) resource.PropertyMap {
	settings := unwrapSecrets(inputs)
	delete(settings, "version")
	delete(settings, "pluginDownloadURL")

	for _, key := range []resource.PropertyKey{"forceConflicts", "suppressDeprecationWarnings"} {
		if value, err := strconv.ParseBool(stringAt(settings, string(key))); err == nil {
			settings[key] = resource.NewProperty(value)
		}
	}
	return settings
}

// openCluster decodes the provider's configuration, and reads the kubeconfig that it names.
// It does not contact the cluster. Secrets are blanked out of an error about the kubeconfig.
func openCluster(inputs resource.PropertyMap) (config, *cluster.Cluster, error) {
	var settings config
	if err := decode(settingsIn(inputs), &settings); err != nil {
		return config{}, nil, err
	}
	opened, err := cluster.Open(settings.Settings)
	return settings, opened, newRedactor(inputs).redactError(err)
}

// CheckConfig validates the provider's configuration, and marks a kubeconfig that is given as text as secret.
// It refuses a bad kubeconfig before the engine records it, so that the last good one stays in the state.
func (s *Server) CheckConfig(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	inputs, err := unmarshal(req.GetNews())
	if err != nil {
		return nil, err
	}

	failed := validate(s.schema.Provider.InputProperties, settingsIn(inputs))
	failed.hideConfidentialValues(inputs)
	if len(failed) == 0 && !inputs.ContainsUnknowns() {
		if _, _, err := openCluster(inputs); err != nil {
			return nil, err
		}
	}

	if cluster.IsKubeconfigText(stringAt(inputs, "kubeconfig")) {
		inputs["kubeconfig"] = asSecret(inputs["kubeconfig"])
	}
	checked, err := marshal(inputs)
	return &pulumirpc.CheckResponse{Inputs: checked, Failures: failed}, err
}

// DiffConfig is Pulumi's question whether a changed provider configuration replaces the provider. The answer "unknown"
// makes the engine compare the settings itself, and then it never replaces the provider. That is intended: replacing a
// provider replaces all its resources, so a mistyped address would delete every object.
func (s *Server) DiffConfig(context.Context, *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}, nil
}

// Configure is Pulumi's call to set the provider up, before any call about a resource. It stores the provider's
// settings and ID, and reads the kubeconfig. The cluster is first contacted when a resource needs it.
func (s *Server) Configure(_ context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	inputs, err := unmarshal(req.GetArgs())
	if err != nil {
		return nil, err
	}

	s.providerID = req.GetId()
	s.config, s.cluster, err = openCluster(inputs)
	if err != nil {
		return nil, err
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}
