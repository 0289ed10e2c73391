package impact

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// userFiles collects what a user's files hold, as they are read.
type userFiles struct {
	usage.Usage
	// old is the schema that the files were written for, and upgraded the one that some of them may have moved to.
	old, upgraded *schema.Schema
	// unvalidated counts the Kubernetes objects that the old release does not serve, and that were not validated in full.
	unvalidated int
	// kube has what only Kubernetes files hold.
	kube kubeUsage
	// given are the files as they were read. They are kept for Terraform, whose edited files are assessed again.
	given []source.File
	// terraform is the Terraform configuration, whose expressions are evaluated once the changes are known.
	terraform *tfconfig.Config
	// hasUsableFile says that at least one file is of a sort that the schema's users write.
	hasUsableFile bool
	// accountedFor names the files that were read, or of which the report says why they were not.
	accountedFor map[string]bool
}

// newUserFiles returns an empty collection for files that were written for a schema, which is to be upgraded.
func newUserFiles(old, upgraded *schema.Schema) *userFiles {
	return &userFiles{old: old, upgraded: upgraded, accountedFor: map[string]bool{}}
}

// fileKind is the kind of file that the users of a format write.
type fileKind struct {
	// name is what an error calls such a file.
	name string
	// mayBe picks, by their names, the files in a folder that are worth reading.
	mayBe func(name string) bool
}

// fileKindOf returns the kind of file in which users use a schema of the given format: its name for error messages, and a
// test that picks such files from a folder by name.
func fileKindOf(format schema.Format) fileKind {
	switch format {
	case schema.Terraform:
		return fileKind{name: "Terraform configuration or state", mayBe: mayBeTerraformFile}
	case schema.Pulumi:
		return fileKind{name: "Pulumi YAML program or stack export", mayBe: tree.IsDocument}
	}
	return fileKind{name: "Kubernetes manifest", mayBe: mayBeKubernetesFile}
}

// readFiles reads the files at some paths that can use the schema old. It fails only if there is no such file at all.
// Any other fault is among the result's Problems, so that one bad file does not hide the hits in the others.
func readFiles(ctx context.Context, sources *source.Reader, paths []string, old, upgraded *schema.Schema) (*userFiles, error) {
	u := newUserFiles(old, upgraded)
	sought := fileKindOf(old.Format)

	files, problems := sources.ReadEach(ctx, paths, sought.mayBe)
	for _, problem := range problems {
		var emptyFolder source.EmptyFolder
		if errors.As(problem, &emptyFolder) {
			u.addProblem("%s: the folder holds no %s", string(emptyFolder), sought.name)
		} else {
			u.Problems = append(u.Problems, problem)
		}
	}

	switch old.Format {
	case schema.Terraform:
		u.readTerraform(ctx, sources, paths, files)
		u.reportUnreadFolders(files, sought)
	case schema.Pulumi:
		u.readPulumi(files)
		u.reportUnreadFolders(files, sought)
	default:
		u.readManifests(files)
		u.reportUnreadFolders(files, sought)
	}

	if !u.hasUsableFile {
		return nil, u.noUsableFileError(paths, sought)
	}
	return u, nil
}

// noUsableFileError returns the error for when none of the user's paths has a file that can be checked. If reading them
// gave errors, it returns those. Otherwise it says what kind of file was sought, and lists what was skipped, such as a
// Pulumi program in TypeScript.
func (u *userFiles) noUsableFileError(paths []string, sought fileKind) error {
	if len(u.Problems) > 0 {
		return errors.Join(u.Problems...)
	}

	lines := []string{fmt.Sprintf("%s: there is no %s here", strings.Join(paths, ", "), sought.name)}
	for _, passedOver := range phrase.Gaps(u.NotFollowed) {
		lines = append(lines, passedOver.String())
	}
	return errors.New(strings.Join(lines, "\n"))
}

// reportUnreadFolders adds a problem for each folder that the user named, and of which nothing was read.
// The user expects it to have been checked, so it must not pass in silence beside a good one.
func (u *userFiles) reportUnreadFolders(files []source.File, sought fileKind) {
	isAccountedFor := func(file source.File) bool { return u.accountedFor[file.Name] }
	for _, folder := range source.FoldersWithout(files, isAccountedFor) {
		u.addProblem("%s: there is no %s here", folder, sought.name)
	}
}

// addProblem records a fault in the user's files. Reading goes on, and the run fails in the end.
func (u *userFiles) addProblem(format string, args ...any) {
	u.Problems = append(u.Problems, fmt.Errorf(format, args...))
}

// itemsOf returns the items of a list, which may be absent. For anything else it records a problem, and returns none.
func (u *userFiles) itemsOf(list document.Node) []document.Node {
	if list.Exists() && !list.IsArray() {
		u.Problems = append(u.Problems, list.Errorf("%s must be a list", list.Name))
		return nil
	}
	return list.Open().Members
}

// usedSubjects returns the set of subjects that the files have an object of, in code or in state.
func (u *userFiles) usedSubjects() map[schema.Key]bool {
	used := map[schema.Key]bool{}
	for _, object := range u.Objects {
		used[object.Key] = true
	}
	return used
}
