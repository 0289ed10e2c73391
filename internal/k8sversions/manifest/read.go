package manifest

import (
	"fmt"
	"path"

	"github.com/schemarelease/schemarelease/internal/finding"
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

// Read reads the Kubernetes objects in some files. A folder may hold other things too, as long as it has a manifest,
// but a file that the user named has to be manifests throughout.
func Read(files []source.File) Contents {
	var contents Contents
	hasManifests := map[string]bool{}
	for _, file := range files {
		hasManifests[file.Name] = contents.addFile(file)
	}

	emptyFolders := source.FoldersWithout(files, func(file source.File) bool { return hasManifests[file.Name] })
	for _, folder := range emptyFolders {
		contents.Problems = append(contents.Problems, fmt.Errorf("%s: there is no Kubernetes manifest here", folder))
	}
	return contents
}

// PassedOver returns the gap that the files leave which were not read as manifests, or nothing if there are none.
func (c Contents) PassedOver() []finding.Gap {
	if len(c.passedOver) == 0 {
		return nil
	}
	return []finding.Gap{finding.NoManifests{Files: c.passedOver}}
}

// addFile adds the objects, the other documents and the problems of one file. It reports whether the file counts as
// one of manifests: it has some, or an empty List, or a fault that may hide some.
func (c *Contents) addFile(file source.File) bool {
	documents, problems := Documents(file)
	if len(documents)+len(problems) == 0 && file.IsNamed {
		problems = append(problems, fmt.Errorf(
			"%s: there is no Kubernetes manifest here, since it is empty; if a command made it, that may have failed", file.Name))
	}

	var intact []Document
	for _, doc := range documents {
		if err := kube.CommandFailure(doc.Node); err != nil {
			problems = append(problems, err)
		} else {
			intact = append(intact, doc)
		}
	}

	var live, others []Manifest
	for _, m := range objectsIn(intact) {
		switch {
		case m.HasKind():
			live = append(live, m)
		case file.IsNamed && !isExpectedAmongManifests(file, m):
			err := m.Root.Errorf("there is no Kubernetes manifest here, since this document has %s", m.describeMissing())
			problems = append(problems, err)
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

// isExpectedAmongManifests reports whether a document that is no manifest usually stands among them, and hides none:
// a kustomization, which may leave out its kind, or the two lines that Helm prints first for a chart from an OCI registry.
func isExpectedAmongManifests(file source.File, m Manifest) bool {
	name := path.Base(file.Path)
	isKustomization := name == "kustomization.yaml" || name == "kustomization.yml"
	isPullNotice := len(m.Root.Members) == 2 && m.Root.Get("Pulled").Exists() && m.Root.Get("Digest").Exists()
	return isKustomization || isPullNotice
}

// describeMissing says what keeps a document from being a manifest, in words that follow "this document has".
func (m Manifest) describeMissing() string {
	switch {
	case m.Kind.Kind != "":
		return "no apiVersion, or one that is not a string"
	case m.Kind.Version != "":
		return "no kind, or one that is not a string"
	}
	return "neither an apiVersion nor a kind"
}
