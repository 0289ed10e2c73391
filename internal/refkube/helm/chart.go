// Package helm installs, upgrades, reads and uninstalls releases through the Helm SDK.
package helm

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/action"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/cli"
)

// Spec is a release as it should be.
type Spec struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Chart is a path, or a name in Repository.
	Chart         string         `json:"chart"`
	Repository    string         `json:"repository"`
	Version       string         `json:"version"`
	Values        map[string]any `json:"values"`
	TakeOwnership bool           `json:"takeOwnership"`
}

// loadChart reads the chart from its path, or downloads it from its repository.
// It refuses a chart that cannot be installed: a library chart, or one that lacks a subchart.
func (s Spec) loadChart() (*chart.Chart, error) {
	path := s.Chart
	if s.Repository != "" {
		options := action.ChartPathOptions{RepoURL: s.Repository, Version: s.Version}
		downloaded, err := options.LocateChart(s.Chart, cli.New())
		if err != nil {
			return nil, err
		}
		path = downloaded
	}

	loaded, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	if loaded.Metadata.Type == "library" {
		return nil, fmt.Errorf("%s is a library chart, which cannot be installed", loaded.Name())
	}
	return loaded, checkDependencies(loaded)
}

// checkDependencies returns an error if a chart declares subcharts that its charts/ folder lacks.
// The Helm SDK would otherwise install the chart without them.
func checkDependencies(loaded *chart.Chart) error {
	present := map[string]bool{}
	for _, subchart := range loaded.Dependencies() {
		present[subchart.Name()] = true
	}

	var missing []string
	for _, dependency := range loaded.Metadata.Dependencies {
		if !present[dependency.Name] {
			missing = append(missing, dependency.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("its charts/ folder lacks %s; run helm dependency build", strings.Join(missing, ", "))
	}
	return nil
}

// Digest loads the chart and returns a checksum of its files,
// so that an edit to the chart is noticed even if its version stays the same.
func (s Spec) Digest() (string, error) {
	loaded, err := s.loadChart()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, file := range loaded.Raw {
		fmt.Fprintf(sum, "%q %d %s", file.Name, len(file.Data), file.Data)
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil)), nil
}
