package manifest

import (
	"fmt"
	"path"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// Read reads the Kubernetes objects in a user's files, and collects an error for whatever it cannot read. A file that
// the user named has to hold only manifests. Files that were found in a folder may hold other things too, but a folder
// without any manifest is an error, so that a wrong path does not pass as clean.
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

// PassedOver returns a gap that names the files which were empty, or had documents that are not Kubernetes manifests,
// such as a chart's values. A report lists it so that the user knows that they were not checked. It returns nil if
// there are no such files.
func (c Contents) PassedOver() []finding.Gap {
	return c.PassedOverExcept(func(string) bool { return false })
}

// PassedOverExcept is PassedOver for a caller that has read some of those files itself, such as kustomizations.
func (c Contents) PassedOverExcept(wasRead func(file string) bool) []finding.Gap {
	files := lists.Reject(c.passedOver, wasRead)
	if len(files) == 0 {
		return nil
	}
	return []finding.Gap{finding.NoManifests{Files: files}}
}

// addFile reads one file, and adds its Kubernetes objects, its other documents and its errors to the contents. It
// reports whether the file counts as a manifest file, since a folder without any is an error. A file counts if it has a
// manifest, an empty List, or an error that may hide a manifest.
func (c *Contents) addFile(file source.File) bool {
	documents, problems := Documents(file)
	if len(documents)+len(problems) == 0 && file.IsNamed {
		problems = append(problems, fmt.Errorf(
			"%s: there is no Kubernetes manifest here, since it is empty; if a command made it, that may have failed", file.Name))
	}

	// A file that a command wrote may hold that command's error message.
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

	// A cluster's export also has manifests inside annotations and stored Helm releases. They are read
	// file by file, since another file may be another cluster's export.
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

// isExpectedAmongManifests reports whether a document without an apiVersion or a kind is harmless, and so no error even
// in a file that should hold only manifests. That is true of a kustomization, which may leave out its kind, and of the
// two lines that Helm prints first for a chart from an OCI registry.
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
