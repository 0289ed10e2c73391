// Package specs reads Kubernetes OpenAPI specs, and tells which release each belongs to.
package specs

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Read reads SOURCE or RELEASE=SOURCE.
func Read(ctx context.Context, reader *source.Reader, argument string) (k8sversions.Spec, error) {
	var release k8sversions.Release
	if label, rest, ok := strings.Cut(argument, "="); ok {
		if named, err := k8sversions.ParseRelease(label); err == nil {
			release, argument = named, rest
		}
	}
	set, err := reader.Read(ctx, argument)
	if err != nil {
		return k8sversions.Spec{}, err
	}
	return Load(set, release)
}

// Load loads one spec. When release is zero, it is taken from info.version, or else from the source's name.
func Load(set source.Set, release k8sversions.Release) (k8sversions.Spec, error) {
	loaded, err := compare.Load(set)
	if err != nil {
		return k8sversions.Spec{}, err
	}
	if loaded.Format != schema.Kubernetes {
		return k8sversions.Spec{}, fmt.Errorf("%s: this is %s, not %s", set.Name, loaded.Format.Describe(), schema.Kubernetes.Describe())
	}
	if release == 0 {
		release = stated(set.Files[0])
	}
	if release == 0 {
		release = inName(set.Name)
	}
	if release == 0 {
		return k8sversions.Spec{}, fmt.Errorf("%s: neither its info.version nor its name gives the Kubernetes release; name it as in 1.32=%[1]s", set.Name)
	}
	return k8sversions.Spec{Release: release, Schema: loaded}, nil
}

func stated(file source.File) k8sversions.Release {
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil || len(documents) == 0 {
		return 0
	}
	release, _ := k8sversions.ParseRelease(documents[0].Get("info").Open().Get("version").Text())
	return release
}

var releaseInName = regexp.MustCompile(`(?:^|[^\d.])(1\.\d+)`)

// inName prefers the file's own name, then the nearest folder or git ref.
func inName(name string) k8sversions.Release {
	for name = filepath.ToSlash(name); name != path.Dir(name); name = path.Dir(name) {
		if match := releaseInName.FindStringSubmatch(path.Base(name)); match != nil {
			release, _ := k8sversions.ParseRelease(match[1])
			return release
		}
	}
	return 0
}
