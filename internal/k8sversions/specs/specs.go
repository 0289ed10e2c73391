// Package specs reads Kubernetes OpenAPI specs, and tells which release each belongs to.
package specs

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Read loads the Kubernetes OpenAPI spec that a command-line argument names. The argument is a SOURCE,
// or RELEASE=SOURCE, as in "1.32=swagger.json", for a spec that does not tell its own release.
func Read(ctx context.Context, reader *source.Reader, argument string) (k8sversions.Spec, error) {
	var release kuberelease.Release
	if label, rest, ok := strings.Cut(argument, "="); ok {
		if named, err := kuberelease.ParseRelease(label); err == nil {
			release = named
			argument = rest
		}
	}

	set, err := reader.Read(ctx, argument)
	if err != nil {
		return k8sversions.Spec{}, err
	}
	return Load(set, release)
}

// Load loads one Kubernetes OpenAPI spec. When release is zero, it is taken from info.version,
// or else from the source's name.
func Load(set source.Set, release kuberelease.Release) (k8sversions.Spec, error) {
	loaded, err := compare.Load(set)
	if err != nil {
		return k8sversions.Spec{}, err
	}
	if loaded.Format != schema.Kubernetes {
		return k8sversions.Spec{}, fmt.Errorf("%s: this is %s, not %s",
			set.Name, loaded.Format.Describe(), schema.Kubernetes.Describe())
	}

	if release == 0 {
		release = releaseFromInfo(set.Files[0])
	}
	if release == 0 {
		release = releaseFromName(set.Name)
	}
	if release == 0 {
		return k8sversions.Spec{}, fmt.Errorf(
			"%s: neither its info.version nor its name gives the Kubernetes release; name it as in 1.32=%[1]s", set.Name)
	}
	return k8sversions.Spec{Release: release, Schema: loaded}, nil
}

// releaseFromInfo returns the Kubernetes release that an OpenAPI spec gives as its info.version, or zero.
// The specs in Kubernetes' source tree say "unversioned".
func releaseFromInfo(file source.File) kuberelease.Release {
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil || len(documents) == 0 {
		return 0
	}
	release, _ := kuberelease.ParseRelease(documents[0].Get("info").Open().Get("version").Text())
	return release
}

// releaseInName captures the "1.28" in a name such as "upstream-v1.28.json", but not the "1.2" in "v11.2.json".
var releaseInName = lazyregexp.New(`(?:^|[^\d.])(1\.\d+)`)

// releaseFromName returns the Kubernetes release in a path such as "v1.27.0/swagger.json", or zero.
// It prefers the file's own name, then the nearest folder or git ref.
func releaseFromName(name string) kuberelease.Release {
	for rest := filepath.ToSlash(name); rest != path.Dir(rest); rest = path.Dir(rest) {
		if match := releaseInName.FindStringSubmatch(path.Base(rest)); match != nil {
			release, _ := kuberelease.ParseRelease(match[1])
			return release
		}
	}
	return 0
}
