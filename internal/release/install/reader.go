package install

import (
	"hash/maphash"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// File is one file that a release ships.
type File struct {
	// Parsed has no documents if the file is no part of a schema, since nothing has parsed it yet.
	document.Parsed
	// Schema names the schema that has the file, if one does.
	Schema string
}

// FilesOf returns the files of a schema that get installed in a cluster, each marked with the schema's name. Only a set
// of CRDs has such files, so a schema of another format has none, and neither does a nil one.
func FilesOf(name string, loaded *schema.Schema) []File {
	if loaded == nil || loaded.Format != schema.CRD {
		return nil
	}
	return lists.Map(loaded.Files, func(file document.Parsed) File { return File{Parsed: file, Schema: name} })
}

// ManifestFiles wraps the files that the config lists or renders under kubernetes.manifests, such as Deployments, so
// that they can be checked along with the CRDs. They belong to no schema, and are not parsed yet.
func ManifestFiles(set source.Set) []File {
	return lists.Map(set.Files, func(file source.File) File { return File{Parsed: document.Parsed{File: file}} })
}

// seed is shared by all the files' hashes, so that those can be compared.
var seed = maphash.MakeSeed()

// hash returns a hash of the file's content, by which equal files are recognised. It differs from run to run.
func (f File) hash() uint64 { return maphash.Bytes(seed, f.Data) }

// Reader works out the ranges of files. It remembers them, since a series of releases has much the same files.
type Reader struct {
	// Depth says how much of a CRD is checked.
	Depth scan.Depth

	// ranges holds a Range for each fileKey.
	ranges sync.Map
}

// fileKey is all that a file's range depends on.
type fileKey struct {
	schema, path string
	hash         uint64
}

// RangeOf works out which Kubernetes releases accept all of some files, and why the others do not. It checks the files
// in parallel.
func (r *Reader) RangeOf(files []File) Range {
	var all Range
	for _, ofFile := range lists.MapInParallel(files, r.rememberedRangeOf) {
		all.Add(ofFile)
	}
	return all
}

// rememberedRangeOf works out which Kubernetes releases accept one file. It caches the answer by the file's schema,
// path and content, since a project's releases have much the same files.
func (r *Reader) rememberedRangeOf(file File) Range {
	key := fileKey{schema: file.Schema, path: file.Path, hash: file.hash()}
	if known, isKnown := r.ranges.Load(key); isKnown {
		return known.(Range)
	}
	ofFile := r.rangeOfFile(file)
	r.ranges.Store(key, ofFile)
	return ofFile
}

// rangeOfFile checks each manifest in a file against every Kubernetes release, and collects which releases refuse it
// and why, which may drop some of its fields, and what could not be read.
func (r *Reader) rangeOfFile(file File) Range {
	manifests, problems := file.manifests()
	acceptances := lists.MapInParallel(manifests, func(m manifest.Manifest) scan.Acceptance {
		return scan.AcceptanceOf(k8sversions.Embedded(), m, r.Depth)
	})

	inSchema := func(limit scan.Limit) Limit { return Limit{Limit: limit, Schema: file.Schema} }
	ofFile := Range{Problems: problems}
	for _, acceptance := range acceptances {
		ofFile.Dropping = ofFile.Dropping.Or(acceptance.Dropping)
		if acceptance.IsChecked {
			ofFile.Checked++
		}
		ofFile.Limits = append(ofFile.Limits, lists.Map(acceptance.Limits, inSchema)...)
		ofFile.OffByDefault = append(ofFile.OffByDefault, lists.Map(acceptance.OffByDefault, inSchema)...)
		// A file of a schema has loaded already, so what the scan cannot read in it, such as a placeholder in a label,
		// is no reason to doubt it.
		isOfSchema := file.Documents != nil
		if !isOfSchema {
			ofFile.Problems = append(ofFile.Problems, acceptance.Problems...)
		}
	}
	return ofFile
}

// manifests returns the objects in the file that get installed, which are all but the patches that kustomize applies to
// CRDs. A file of a schema was parsed when that was loaded. Any other is parsed here, and problems are the errors in
// it.
func (f File) manifests() (manifests []manifest.Manifest, problems []error) {
	if f.Documents == nil {
		contents := manifest.Read([]source.File{f.File})
		manifests, problems = contents.Manifests, contents.Problems
	} else {
		manifests = manifest.In(f.Parsed)
	}
	return lists.Reject(manifests, func(m manifest.Manifest) bool { return kube.IsCRDPatch(m.Root) }), problems
}
