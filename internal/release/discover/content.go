package discover

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/chart"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
)

// Members returns the names by which a schema is recognised wherever it is kept: those of its CRDs,
// or that of its Pulumi package. Other formats have none, and neither has a nil schema.
func Members(loaded *schema.Schema) []string {
	if loaded == nil {
		return nil
	}
	switch loaded.Format {
	case schema.Pulumi:
		return []string{loaded.Package.Name}
	case schema.CRD:
		return lists.Map(loaded.Keys(), func(key schema.Key) string { return key.Name })
	}
	return nil
}

// IsCRDName tells the name of a CRD, such as widgets.example.com, from that of a Pulumi package, which has no dot.
func IsCRDName(member string) bool { return strings.Contains(member, ".") }

// content is what one JSON or YAML file holds.
type content struct {
	// format is empty for a file that is no schema.
	format  schema.Format
	members []string
	// isBroken says that a folder with this file could not be loaded, and isUnread that its bytes could not be had.
	isBroken, isUnread bool
	// template is set where the file declares CRDs and has a template's braces.
	template *kube.Template
	// needs are what such a template asks of its chart's values before it renders the CRDs.
	needs []chart.Need
}

// unreadContent stands for a file whose bytes could not be had.
var unreadContent = content{isBroken: true, isUnread: true}

// contentsOf returns, for each of the files in order, which CRDs or Pulumi package it declares, if any. The answers are
// cached by git blob ID, so that a search of many releases reads each version of a file once.
func (f *Finder) contentsOf(ctx context.Context, in *tree.Tree, files []git.Entry) ([]content, error) {
	contents := make([]content, len(files))
	var unseen []int // These are indexes into files.
	for i, file := range files {
		if known, ok := f.contentByBlob[file.Blob]; ok {
			contents[i] = known
		} else {
			unseen = append(unseen, i)
		}
	}

	const filesAtOnce = 64
	for indexes := range slices.Chunk(unseen, filesAtOnce) {
		batch := lists.Map(indexes, func(index int) git.Entry { return files[index] })
		for i, found := range readContents(ctx, in, batch) {
			contents[indexes[i]] = found
		}
	}

	for i, file := range files {
		if file.Blob != "" {
			f.contentByBlob[file.Blob] = contents[i]
		}
	}
	return contents, ctx.Err()
}

// readContents reads some of a tree's files together, and works out on all cores what each holds.
// If they cannot be read together, it reads them one by one, so that one bad file hides no other.
func readContents(ctx context.Context, in *tree.Tree, files []git.Entry) []content {
	raws, err := in.Read(ctx, files)
	if err != nil {
		return lists.Map(files, func(file git.Entry) content {
			alone, err := in.Read(ctx, []git.Entry{file})
			if err != nil {
				return unreadContent
			}
			return contentOf(alone[0])
		})
	}
	return lists.MapInParallel(raws, contentOf)
}

// contentOf works out whether a file holds CRDs or a Pulumi package, and whether it is broken, which would keep its
// folder from being loaded as one schema. A repository has many other documents, so a file is parsed only if a text
// search suggests that it is a schema, or a Helm template, which may not be valid YAML.
func contentOf(raw []byte) content {
	data, err := source.Decode(raw)
	if err != nil || tree.IsLFSPointer(data) {
		return unreadContent
	}
	declaresCRD := kube.DeclaresCRD(data)
	isWorthParsing := declaresCRD || bytes.Contains(data, []byte("{{")) || mayBePulumiPackage(data)
	if !isWorthParsing {
		isEmpty := len(bytes.TrimSpace(data)) == 0
		return content{isBroken: isEmpty}
	}

	documents, isValid := parse(data)
	found := content{isBroken: !isValid, template: kube.TemplateOf(data)}
	if found.template != nil {
		found.needs = chart.NeedsOf(data)
	}
	if len(documents) == 1 && isPulumiPackage(documents[0]) {
		found.format = schema.Pulumi
		found.members = []string{documents[0].Get("name").Text()}
	} else if crds := lists.Filter(kube.Manifests(documents), kube.RecognisesCRD); len(crds) > 0 {
		loaded, err := kube.LoadCRDs(crds)
		found.format = schema.CRD
		found.members = Members(loaded)
		found.isBroken = found.isBroken || err != nil
	}

	// A broken file that mentions a CRD still counts as a CRD file, but the names in it are not known.
	if found.isBroken && declaresCRD {
		found.format = schema.CRD
		found.members = nil
	}
	return found
}

// apiVersionWithValue matches a manifest's apiVersion, in YAML or JSON. A Pulumi package may have a property of that
// name, but an object follows it there.
var apiVersionWithValue = lazyregexp.New(`apiVersion"?: *["']?\w`)

// mayBePulumiPackage is a quick test of a file's text, which spares parsing most files. It passes those that
// speak of resources or functions, unless they open like a Kubernetes manifest.
func mayBePulumiPackage(data []byte) bool {
	opening := data[:min(len(data), 2048)]
	if apiVersionWithValue.Match(opening) {
		return false
	}
	return bytes.Contains(data, []byte("resources")) || bytes.Contains(data, []byte("functions"))
}

// isPulumiPackage reports whether a document that was found by searching is a Pulumi package schema. Many other files
// have a name and resources, so the first resource or function has to be named by a token, such as "acme:index:Queue".
func isPulumiPackage(root document.Node) bool {
	if !pulumi.Recognises(root) {
		return false
	}
	for _, section := range []string{"resources", "functions"} {
		members := root.Get(section).Open().Members
		if len(members) > 0 && strings.Count(members[0].Name, ":") == 2 {
			return true
		}
	}
	return false
}

// parse returns the documents in a file's raw bytes, and whether the whole file is valid JSON or YAML.
func parse(raw []byte) (documents []document.Node, isValid bool) {
	file, err := source.NewFile("", "", raw)
	if err != nil {
		return nil, false
	}
	documents, err = document.Parse(file, document.RootOnly)
	return documents, err == nil
}

// LacksCRDs reports whether a file or folder exists in a tree and certainly declares no CRD. A review of past releases
// asks this of the folder that has the CRDs today, which may once have held only other files. It returns false if
// anything there cannot be read.
func (f *Finder) LacksCRDs(ctx context.Context, in *tree.Tree, path string) bool {
	files, err := in.Locate(ctx, path)
	if err != nil || len(files) == 0 {
		return false
	}
	if slices.ContainsFunc(files, func(file tree.File) bool { return f.crdBlobs[file.Blob] }) {
		return false
	}

	raws, err := tree.ReadAll(ctx, files)
	lacksCRDs := err == nil
	for i, raw := range raws {
		file, err := source.NewFile("", "", raw)
		if err == nil && !kube.DeclaresCRD(file.Data) {
			continue
		}
		lacksCRDs = false
		if blob := files[i].Blob; blob != "" {
			f.crdBlobs[blob] = true // Another release with this file then need not read anything.
		}
	}
	return lacksCRDs
}
