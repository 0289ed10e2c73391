package config

import (
	"cmp"
	"context"
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Kubernetes is the section "kubernetes" of the config, for schemadiff k8s and the gate.
type Kubernetes struct {
	// Versions are the releases that the project supports. It is empty when the config names none.
	Versions KubernetesVersions `yaml:"versions"`
	// Manifests are what a release ships besides its schemas, such as the operator's Deployment.
	Manifests []Manifests `yaml:"manifests"`
}

// Manifests says where some of a release's manifests are. The config may give their path alone.
type Manifests struct {
	// Path is a file or a folder.
	Path RootPath `yaml:"path"`
	// Command is a shell command that makes Path or, without one, prints the manifests.
	Command string `yaml:"command"`
	// Project names the project that ships them, where their path does not tell.
	Project string `yaml:"project"`
}

// ShortFormKey lets the config write a bare "deploy", in place of "path: deploy".
func (Manifests) ShortFormKey() string { return "path" }

// Validate refuses an entry of kubernetes.manifests that is empty.
func (m Manifests) Validate() error {
	if m.Path == "" && m.Command == "" {
		return errors.New("manifests need a path, a command or both")
	}
	return nil
}

// AsSchema returns this entry of kubernetes.manifests as if it were one of "schemas", so that the code which reads a
// schema's path or runs its command serves manifests too.
func (m Manifests) AsSchema() Schema {
	name := cmp.Or(string(m.Path), m.Command)
	return Schema{Name: name, Path: string(m.Path), Command: m.Command, Project: m.Project, isManifests: true}
}

// KubernetesIn reads only the "kubernetes" section of the config among files. It is for the config of a past release,
// where a mistake in another section can no longer be corrected, and so must not count.
func KubernetesIn(ctx context.Context, files tree.Files) (Kubernetes, error) {
	var config struct {
		Kubernetes Kubernetes `yaml:"kubernetes"`
	}
	err := decodeSections(ctx, files, &config)
	return config.Kubernetes, err
}

// KubernetesVersions is a set of releases in the config: one, a range, or a list of either.
type KubernetesVersions struct {
	kuberelease.Releases
	// Line is where the config has them.
	Line int
}

// UnmarshalYAML reads a Kubernetes release, a range or a list of them. It
// takes each as the text that was written, since to YAML 1.30 is the number 1.3.
func (v *KubernetesVersions) UnmarshalYAML(node *yaml.Node) error {
	v.Line = node.Line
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
