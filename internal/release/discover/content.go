package discover

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
)

// Members names what a schema declares, by which it is known wherever it is kept: its CRDs, or its Pulumi package.
func Members(loaded *schema.Schema) (names []string) {
	switch {
	case loaded == nil:
	case loaded.Format == schema.Pulumi:
		return []string{loaded.Package.Name}
	case loaded.Format == schema.CRD:
		for _, key := range loaded.Keys() {
			names = append(names, key.Name)
		}
	}
	return names
}

// IsCRDName tells a member such as widgets.example.com from a Pulumi package.
func IsCRDName(member string) bool { return strings.Contains(member, ".") }

// content is what one JSON or YAML file holds.
type content struct {
	format  schema.Format
	members []string
	// broken says that a folder with this file could not be loaded, and unread that its bytes could not be had.
	broken, unread bool
	// template is set where the file declares CRDs and has a template's braces.
	template *kube.Template
}

// contents reads what each of a tree's files holds.
func (f *Finder) contents(ctx context.Context, in *tree.Tree, files []git.Entry) ([]content, error) {
	const filesAtOnce = 64
	all := make([]content, len(files))
	var unknown []int
	for i, file := range files {
		var known bool
		if all[i], known = f.byBlob[file.Blob]; !known {
			unknown = append(unknown, i)
		}
	}
	for batch := range slices.Chunk(unknown, filesAtOnce) {
		entries := make([]git.Entry, len(batch))
		for i, at := range batch {
			entries[i] = files[at]
		}
		raws, err := in.Read(ctx, entries)
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, at := range batch {
			if err == nil {
				group.Go(func() error { all[at] = contentOf(raws[i]); return nil })
			} else if alone, err := in.Read(ctx, entries[i:i+1]); err == nil {
				all[at] = contentOf(alone[0])
			} else {
				all[at] = content{broken: true, unread: true}
			}
		}
		_ = group.Wait() // None of them fails.
	}
	for i, file := range files {
		if file.Blob != "" {
			f.byBlob[file.Blob] = all[i]
		}
	}
	return all, ctx.Err()
}

// contentOf parses only a file whose words show that it may be a schema, or may not be valid.
func contentOf(raw []byte) content {
	data, err := source.Decode(raw)
	if err != nil || tree.IsLFSPointer(data) {
		return content{broken: true, unread: true}
	}
	has := func(word string) bool { return bytes.Contains(data, []byte(word)) }
	isManifest := bytes.Contains(data[:min(len(data), 2048)], []byte("apiVersion"))
	hasCRD := kube.DeclaresCRD(data)
	if !hasCRD && !has("{{") && (isManifest || !has("resources") && !has("functions")) {
		return content{broken: len(bytes.TrimSpace(data)) == 0}
	}
	documents, readable := parse(data)
	found := content{broken: !readable, template: kube.TemplateOf(data)}
	if len(documents) == 1 && isPulumiPackage(documents[0]) {
		found.format, found.members = schema.Pulumi, []string{documents[0].Get("name").Text()}
	} else if crds := slices.DeleteFunc(kube.Manifests(documents), func(root document.Node) bool { return !kube.RecognisesCRD(root) }); len(crds) > 0 {
		loaded, err := kube.LoadCRDs(crds)
		found.format, found.members, found.broken = schema.CRD, Members(loaded), err != nil || !readable
	}
	if found.broken && hasCRD {
		found.format, found.members = schema.CRD, nil
	}
	return found
}

// isPulumiPackage asks for a token too, since many other files have a name and resources.
func isPulumiPackage(root document.Node) bool {
	return pulumi.Recognises(root) && slices.ContainsFunc([]string{"resources", "functions"}, func(section string) bool {
		members := root.Get(section).Open().Members
		return len(members) > 0 && strings.Count(members[0].Name, ":") == 2
	})
}

// LacksCRDs reports whether a file or a folder is there, and plainly declares no CRD.
func (f *Finder) LacksCRDs(ctx context.Context, in *tree.Tree, path string) bool {
	files, err := in.Locate(ctx, path)
	if err != nil || len(files) == 0 || slices.ContainsFunc(files, func(file tree.File) bool { return f.declaring[file.Blob] }) {
		return false
	}
	contents, err := tree.ReadAll(ctx, files)
	bare := err == nil
	for i, raw := range contents {
		if file, err := source.NewFile("", "", raw); err != nil || kube.DeclaresCRD(file.Data) {
			bare, f.declaring[files[i].Blob] = false, files[i].Blob != ""
		}
	}
	return bare
}
