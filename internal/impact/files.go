package impact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// contents is what a user's files hold.
type contents struct {
	usage.Usage
	manifests []manifest.Manifest
	// recognised says that at least one file is of a sort that the schema's users write.
	recognised bool
	// accountedFor names the files of a Terraform or a Pulumi user that were read, or of which the report says why not.
	accountedFor map[string]bool

	old   *schema.Schema
	paths []string
}

// readFiles reads the files of the sorts that a schema's users have. It fails only where there are none.
func readFiles(ctx context.Context, sources *source.Reader, paths []string, old *schema.Schema) (*contents, error) {
	c := &contents{old: old, paths: paths, accountedFor: map[string]bool{}}
	wanted, sought := tree.IsDocument, "Kubernetes manifest"
	switch old.Format {
	case schema.Terraform:
		wanted, sought = mayBeTerraforms, "Terraform configuration or state"
	case schema.Pulumi:
		sought = "Pulumi YAML program or stack export"
	}
	files, problems := sources.ReadEach(ctx, paths, wanted)
	for _, problem := range problems {
		if empty := (source.EmptyFolder)(""); errors.As(problem, &empty) {
			problem = fmt.Errorf("%s: the folder holds no %s", string(empty), sought)
		}
		c.Problems = append(c.Problems, problem)
	}
	switch old.Format {
	case schema.Terraform:
		c.readTerraform(ctx, sources, files)
		c.failUnreadFolders(files, sought)
	case schema.Pulumi:
		c.readPulumi(files)
		c.failUnreadFolders(files, sought)
	default:
		c.readManifests(files)
	}
	if c.recognised {
		return c, nil
	} else if len(c.Problems) > 0 {
		return nil, errors.Join(c.Problems...)
	}
	lines := []string{fmt.Sprintf("%s: there is no %s here", strings.Join(paths, ", "), sought)}
	lines = append(lines, lists.Map(phrase.Gaps(c.NotFollowed), text.Rich.String)...)
	return nil, errors.New(strings.Join(lines, "\n"))
}

// failUnreadFolders notes each folder that the user named, and of which nothing was read.
func (c *contents) failUnreadFolders(files []source.File, sought string) {
	for _, folder := range source.FoldersWithout(files, func(file source.File) bool { return c.accountedFor[file.Name] }) {
		c.fail("%s: there is no %s here", folder, sought)
	}
}

func (c *contents) fail(format string, args ...any) {
	c.Problems = append(c.Problems, fmt.Errorf(format, args...))
}

// items are those of a list, which may be absent.
func (c *contents) items(list document.Node) []document.Node {
	if list.Exists() && !list.IsArray() {
		c.Problems = append(c.Problems, list.Errorf("%s must be a list", list.Name))
		return nil
	}
	return list.Open().Members
}

// uses gives the test of whether the files declare a subject.
func (c *contents) uses() func(schema.Key) bool {
	used := map[schema.Key]bool{}
	for _, object := range c.Objects {
		used[object.Key] = true
	}
	return func(key schema.Key) bool { return used[key] }
}

// besideConfiguration matches the files that use a provider, and are no part of a module.
var besideConfiguration = regexp.MustCompile(`(?:\.(?:tf|tofu)(?:test|query|mock)|(?:^|/)terragrunt)\.(?:hcl|json)$`)

func mayBeTerraforms(name string) bool {
	return tfconfig.IsConfiguration(name) || besideConfiguration.MatchString(filepath.ToSlash(name)) || slices.Contains([]string{".tfstate", ".json"}, path.Ext(strings.TrimSuffix(name, ".gz")))
}

func (c *contents) readTerraform(ctx context.Context, sources *source.Reader, files []source.File) {
	var configuration []source.File
	var passedOver []string
	for _, file := range files {
		isJSON := bytes.HasPrefix(bytes.TrimSpace(file.Data), []byte("{"))
		switch {
		case besideConfiguration.MatchString(file.Path) && file.IsNamed:
			c.fail("%s: test, query and Terragrunt files cannot be read; give the module's own files", file.Name)
		case besideConfiguration.MatchString(file.Path):
			passedOver = append(passedOver, file.Path)
		case tfconfig.IsConfiguration(file.Path), file.IsNamed && !isJSON && path.Ext(file.Path) == "" && len(bytes.TrimSpace(file.Data)) > 0:
			configuration = append(configuration, file)
		case file.IsNamed, strings.HasSuffix(file.Path, ".tfstate") && len(file.Data) > 0, bytes.Contains(file.Data, []byte(`"lineage"`)):
			c.readState(file)
		default:
			continue
		}
		c.accountedFor[file.Name] = true
	}
	if len(passedOver) > 0 {
		c.NotFollowed = append(c.NotFollowed, finding.FilesUnread{Files: passedOver})
	}
	// OpenTofu takes main.tofu in place of main.tf.
	configuration = slices.DeleteFunc(slices.Clone(configuration), func(file source.File) bool {
		twin := path.Join(path.Dir(file.Path), strings.Replace(path.Base(file.Path), ".tf", ".tofu", 1))
		return twin != file.Path && slices.ContainsFunc(configuration, func(other source.File) bool { return other.Path == twin })
	})
	tfconfig.Read(ctx, sources, configuration, c.paths, &c.Usage)
	c.recognised = c.recognised || len(configuration) > 0
	c.chooseProviders()
}

// chooseProviders gives each object the key of its entry. A dump of one provider is taken for whichever the files use in its
// place, since a binary is named as its builder liked, and google-beta has the resources of google.
func (c *contents) chooseProviders() {
	var providers []string
	prefixes := map[string]bool{}
	for key := range c.old.Entries {
		if prefix, _, _ := strings.Cut(key.Name, "_"); key.Kind == schema.KindProvider {
			providers = append(providers, key.Name)
		} else if key.Kind == schema.KindResource || key.Kind == schema.KindDataSource {
			prefixes[prefix] = true
		}
	}
	choose := func(key *schema.Key) {
		family, _, _ := strings.Cut(key.Provider, "-")
		if len(providers) != 1 || !prefixes[family] && key.Kind == schema.KindProvider {
			return
		}
		if key.Provider = providers[0]; key.Kind == schema.KindProvider {
			key.Name = providers[0]
		}
	}
	for _, object := range c.Objects {
		choose(&object.Key)
	}
	for i := range c.Reads {
		choose(&c.Reads[i].Key)
	}
}
