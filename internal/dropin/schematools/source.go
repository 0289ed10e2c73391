// Package schematools speaks the flags and the output of pulumi/schema-tools' compare command,
// so that a workflow can switch by changing the program's name.
package schematools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Repository is where a provider's schema is read from.
type Repository struct {
	// URL is github://HOST/ORG[/REPO], gitlab://HOST/OWNER[/REPO] or file:PATH.
	URL string
	// Provider is the name of the Pulumi package, such as aws.
	Provider string
}

// schemaPath is where a Pulumi provider's repository keeps its schema, by convention.
func (r Repository) schemaPath() string {
	return "provider/cmd/pulumi-resource-" + r.Provider + "/schema.json"
}

// Read reads the schema at a commit. As in schema-tools, the commit
// "--local-path=PATH" stands for a file, and "--local" for the working tree.
func (r Repository) Read(ctx context.Context, reader *source.Reader, commit string) (source.Set, error) {
	if path, isFile := strings.CutPrefix(commit, "--local-path="); isFile {
		return reader.Read(ctx, path)
	}
	if commit == "--local" {
		return reader.Read(ctx, r.schemaPath())
	}
	if path, isLocal := strings.CutPrefix(r.URL, "file:"); isLocal {
		return r.readLocal(ctx, reader, strings.TrimPrefix(path, "//"), commit)
	}
	return r.readRemote(ctx, reader, commit)
}

// readLocal reads the schema for a repository that is given as "file:PATH". If the path is a folder, it must be a git
// clone, and the provider's schema is read from it at the commit. Otherwise the path is the schema file itself, and
// commit is ignored.
func (r Repository) readLocal(ctx context.Context, reader *source.Reader, path, commit string) (source.Set, error) {
	resolved := tree.Disk(reader.Dir).Path(path)
	info, err := os.Stat(filepath.Clean(resolved))
	if err != nil || !info.IsDir() {
		return reader.Read(ctx, path)
	}

	inClone := &source.Reader{Dir: resolved, Getenv: reader.Getenv}
	return inClone.Read(ctx, "git:"+commit+":"+r.schemaPath())
}

// readRemote downloads the schema at a commit from GitHub or GitLab.
// A URL that ends at the organisation stands for its repository pulumi-PROVIDER.
func (r Repository) readRemote(ctx context.Context, reader *source.Reader, commit string) (source.Set, error) {
	scheme, address, _ := strings.Cut(r.URL, "://")
	segments := strings.Split(strings.Trim(address, "/"), "/")
	server := "https://" + segments[0]
	names := segments[1:]
	if len(names) == 1 {
		names = append(names, "pulumi-"+r.Provider)
	}
	repository := strings.Join(names, "/")

	switch {
	case scheme == "github" && len(names) == 2:
		return reader.ReadGitHub(ctx, server, repository, commit, r.schemaPath())
	case scheme == "gitlab" && len(names) >= 2: // GitLab's groups may be nested.
		return reader.ReadGitLab(ctx, server+"/api/v4", repository, commit, r.schemaPath())
	}
	const forms = "github://HOST/ORG[/REPO], gitlab://HOST/OWNER[/REPO] or file:PATH"
	return source.Set{}, fmt.Errorf("--repository takes %s, not %q", forms, r.URL)
}
