package pullrequest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// distrustsHead reports whether the pull request's content must be treated as untrusted. If so, the config comes from
// the base branch, none of the pull request's commands is run, and none of its symbolic links is followed. That applies
// in a privileged run, which may hold secrets. It also applies to a pull request that --pr names, unless the user has
// shown trust by checking it out or by giving --head.
func (j job) distrustsHead() bool {
	if j.privileged {
		return true
	}
	userHasHead := j.Head != "" || j.clone.Head == j.pull.HeadSHA
	return j.Number != 0 && j.comparesRepository() && !userHasHead
}

// postsReportOfFork reports whether the findings come from a report that a fork's own workflow
// run has saved. The pull request's author could have written anything into that.
func (j job) postsReportOfFork() bool {
	return j.Report != "" && j.privileged && j.isFromFork()
}

// isFromFork reports whether the pull request's head is in another repository, or in one that is gone.
func (j job) isFromFork() bool {
	return j.Client == nil || !strings.EqualFold(j.pull.HeadRepository, j.Client.Repository())
}

// refuseUnsafeSources returns an error if --old, --new or --report names a provider binary, or a path with a symbolic
// link. It is for runs that may hold secrets, where a pull request could have planted a program to run, or a link to a
// secret file.
func (j job) refuseUnsafeSources() error {
	for _, spec := range []string{j.Old, j.New, j.Report} {
		if spec == "" {
			continue
		}
		if strings.HasPrefix(spec, source.ProviderScheme) {
			return fmt.Errorf("%s: a provider is not started in a run that may hold secrets; "+
				"compare it under pull_request, and pass the report on", spec)
		}
		if link := linkOnPath(j.Sources.Dir, spec); link != "" {
			return fmt.Errorf("%s: %s is a symbolic link, which is not followed in a run that may hold secrets", spec, link)
		}
	}
	return nil
}

// linkOnPath returns a symbolic link that reading path would follow, or "" if there is none, so that a run with secrets
// can refuse the path. It checks the folders between dir and path, path itself, and everything below it. It ignores
// errors such as a missing file, which reading the path will report.
func linkOnPath(dir, path string) string {
	absolutePath, _ := filepath.Abs(tree.Disk(dir).Path(path))
	absoluteDir, _ := filepath.Abs(dir)

	inDir := absoluteDir + string(filepath.Separator)
	for parent := filepath.Dir(absolutePath); strings.HasPrefix(parent, inDir); parent = filepath.Dir(parent) {
		if info, err := os.Lstat(parent); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return parent
		}
	}
	return firstLinkIn(absolutePath)
}

// firstLinkIn names the first symbolic link at or below a path. It is empty if it finds none.
func firstLinkIn(path string) (link string) {
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type()&fs.ModeSymlink != 0 {
			link = name
			return fs.SkipAll
		}
		return nil
	})
	return link
}
