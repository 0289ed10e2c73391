package manifest

import (
	"fmt"
	"path"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// Contents is what some files hold.
type Contents struct {
	// Manifests has each file's objects, with Lists expanded, and then those in its records of a cluster.
	Manifests []Manifest
	// Others are the documents that lack an apiVersion or a kind, such as a chart's values.
	Others []Manifest
	// Problems has an error for each thing that could not be read.
	Problems []error

	// passedOver lists the files that have such other documents, and the empty ones in a folder.
	passedOver []string
}

// Read reads manifests. A folder may hold other things too, but a file that the user named has to be manifests throughout.
func Read(files []source.File) Contents {
	var c Contents
	withManifests := map[string]bool{}
	for _, file := range files {
		withManifests[file.Name] = c.add(file)
	}
	for _, folder := range source.FoldersWithout(files, func(file source.File) bool { return withManifests[file.Name] }) {
		c.Problems = append(c.Problems, fmt.Errorf("%s: there is no Kubernetes manifest here", folder))
	}
	return c
}

// PassedOver has a sentence for the report that names the files which were not read as manifests, if there are any.
func (c Contents) PassedOver() []string {
	if len(c.passedOver) == 0 {
		return nil
	}
	return []string{"Passed over what is empty, or has no apiVersion or no kind, in " + text.Some(c.passedOver, 5) + "."}
}

// add reads one file. It reports whether the file is one of manifests: it has some, or an empty list, or a fault that may hide some.
func (c *Contents) add(file source.File) bool {
	documents, problems := Documents(file)
	if len(documents)+len(problems) == 0 && file.IsNamed {
		problems = append(problems, fmt.Errorf("%s: there is no Kubernetes manifest here, since it is empty; if a command made it, that may have failed", file.Name))
	}

	var intact []Document
	for _, one := range documents {
		if err := kube.CommandFailure(one.Node); err != nil {
			problems = append(problems, err)
		} else {
			intact = append(intact, one)
		}
	}

	var live, others []Manifest
	for _, m := range objectsIn(intact) {
		switch {
		case m.HasKind():
			live = append(live, m)
		case file.IsNamed && !isToolsOwn(file, m):
			problems = append(problems, m.Root.Errorf("there is no Kubernetes manifest here, since this document has %s", m.lack()))
		default:
			others = append(others, m)
		}
	}

	// Each file's records stand for themselves, since another file may be another cluster's export.
	recorded, faults := recordsIn(live)
	problems = append(problems, faults...)

	c.Manifests = append(c.Manifests, live...)
	c.Manifests = append(c.Manifests, recorded...)
	c.Others = append(c.Others, others...)
	c.Problems = append(c.Problems, problems...)

	hasOtherThings := len(others) > 0 || len(documents)+len(problems) == 0
	if hasOtherThings {
		c.passedOver = append(c.passedOver, file.Path)
	}
	return len(live)+len(problems) > 0 || !hasOtherThings
}

// isToolsOwn reports whether a document that is no manifest is one that usually stands among them, and hides none: a
// kustomization, which may leave out its kind, or the two lines that Helm prints first for a chart from an OCI registry.
func isToolsOwn(file source.File, m Manifest) bool {
	name := path.Base(file.Path)
	isKustomization := name == "kustomization.yaml" || name == "kustomization.yml"
	isPullNotice := len(m.Root.Members) == 2 && m.Root.Get("Pulled").Exists() && m.Root.Get("Digest").Exists()
	return isKustomization || isPullNotice
}

// lack says what keeps a document from being a manifest.
func (m Manifest) lack() string {
	switch {
	case m.Kind.Kind != "":
		return "no apiVersion, or one that is not a string"
	case m.Kind.Version != "":
		return "no kind, or one that is not a string"
	}
	return "neither an apiVersion nor a kind"
}
