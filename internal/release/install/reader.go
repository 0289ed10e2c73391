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

// FilesOf returns the files of a schema that are installed in a cluster, which only those of a set of CRDs are. The schema
// may be nil.
func FilesOf(name string, loaded *schema.Schema) []File {
	if loaded == nil || loaded.Format != schema.CRD {
		return nil
	}
	return lists.Map(loaded.Files, func(file document.Parsed) File { return File{Parsed: file, Schema: name} })
}

// ManifestFiles returns the files of a source that holds manifests, and is no schema.
func ManifestFiles(set source.Set) []File {
	return lists.Map(set.Files, func(file source.File) File { return File{Parsed: document.Parsed{File: file}} })
}

// seed is that of every file's hash.
var seed = maphash.MakeSeed()

// hash returns a number that stands for the file's content in this run.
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

// RangeOf returns what the Kubernetes releases make of some files.
func (r *Reader) RangeOf(files []File) Range {
	var all Range
	for _, ofFile := range lists.MapInParallel(files, r.rememberedRangeOf) {
		all.Add(ofFile)
	}
	return all
}

// rememberedRangeOf returns the range of one file, and works it out only the first time.
func (r *Reader) rememberedRangeOf(file File) Range {
	key := fileKey{schema: file.Schema, path: file.Path, hash: file.hash()}
	if known, isKnown := r.ranges.Load(key); isKnown {
		return known.(Range)
	}
	ofFile := r.rangeOfFile(file)
	r.ranges.Store(key, ofFile)
	return ofFile
}

// rangeOfFile scans each manifest in a file against every Kubernetes release.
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
		// A schema has loaded already, so a placeholder in one of its labels is no reason to doubt it.
		if file.Documents == nil {
			ofFile.Problems = append(ofFile.Problems, acceptance.Problems...)
		}
	}
	return ofFile
}

// manifests returns the objects in the file that are installed. Those are all but the patches that kustomize applies to CRDs.
func (f File) manifests() (manifests []manifest.Manifest, problems []error) {
	if f.Documents == nil {
		contents := manifest.Read([]source.File{f.File})
		manifests, problems = contents.Manifests, contents.Problems
	} else {
		manifests = manifest.In(f.Parsed)
	}
	return lists.Reject(manifests, func(m manifest.Manifest) bool { return kube.IsCRDPatch(m.Root) }), problems
}
