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
	URL      string
	Provider string
}

func (r Repository) schemaPath() string {
	return "provider/cmd/pulumi-resource-" + r.Provider + "/schema.json"
}

// Read reads the schema at a commit. The commit "--local-path=PATH" stands for a file, and "--local" for the working tree.
func (r Repository) Read(ctx context.Context, reader *source.Reader, commit string) (source.Set, error) {
	if path, ok := strings.CutPrefix(commit, "--local-path="); ok {
		return reader.Read(ctx, path)
	}
	if commit == "--local" {
		return reader.Read(ctx, r.schemaPath())
	}
	if path, ok := strings.CutPrefix(r.URL, "file:"); ok {
		return r.readLocal(ctx, reader, strings.TrimPrefix(path, "//"), commit)
	}
	scheme, rest, _ := strings.Cut(r.URL, "://")
	parts := strings.Split(strings.Trim(rest, "/"), "/")
	if len(parts) == 2 {
		parts = append(parts, "pulumi-"+r.Provider)
	}
	switch {
	case scheme == "github" && len(parts) == 3:
		return reader.ReadGitHub(ctx, "https://"+parts[0], parts[1]+"/"+parts[2], commit, r.schemaPath())
	case scheme == "gitlab" && len(parts) >= 3:
		return reader.ReadGitLab(ctx, "https://"+parts[0]+"/api/v4", strings.Join(parts[1:], "/"), commit, r.schemaPath())
	}
	return source.Set{}, fmt.Errorf("--repository takes github://HOST/ORG[/REPO], gitlab://HOST/OWNER[/REPO] or file:PATH, not %q", r.URL)
}

// readLocal reads a schema file as it is, or the schema at a commit of a clone.
func (r Repository) readLocal(ctx context.Context, reader *source.Reader, path, commit string) (source.Set, error) {
	resolved := tree.Disk(reader.Dir).Path(path)
	if info, err := os.Stat(filepath.Clean(resolved)); err == nil && info.IsDir() {
		return (&source.Reader{Dir: resolved, Getenv: reader.Getenv}).Read(ctx, "git:"+commit+":"+r.schemaPath())
	}
	return reader.Read(ctx, path)
}
