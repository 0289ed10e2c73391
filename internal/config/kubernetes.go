package config

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Kubernetes is the section "kubernetes" of the config, for schemadiff k8s.
type Kubernetes struct {
	// Versions are the releases that the project supports. It is empty when the config names none.
	Versions KubernetesVersions `yaml:"versions"`
}

// KubernetesVersions is a set of releases in the config: one, a range, or a list of either.
type KubernetesVersions struct{ kuberelease.Releases }

// UnmarshalYAML reads a Kubernetes release, a range or a list of them. It
// takes each as the text that was written, since to YAML 1.30 is the number 1.3.
func (v *KubernetesVersions) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}

	for _, item := range items {
		if item.Kind != yaml.ScalarNode {
			return errors.New("versions takes a release such as 1.32, a range such as 1.32-1.34, or a list of them")
		}
		releases, err := kuberelease.ParseReleases(item.Value)
		if err != nil {
			return err
		}
		v.Releases = v.Or(releases)
	}
	return nil
}
