package k8sversions

import "github.com/schemarelease/schemarelease/internal/versioning/kuberelease"

// The table is asked and answers in releases, so its users get them from this package too.
// They are defined further down the layers, because package diff needs them as well.

type (
	// Release is a minor release of Kubernetes: 32 is 1.32. Zero stands for none.
	Release = kuberelease.Release
	// Releases is a set of releases.
	Releases = kuberelease.Releases
)

// These make releases and sets of them. Package kuberelease describes each.
var (
	ParseRelease  = kuberelease.ParseRelease
	ParseReleases = kuberelease.ParseReleases
	Only          = kuberelease.Only
	Between       = kuberelease.Between
	From          = kuberelease.From
)
