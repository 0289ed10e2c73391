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

// distrustsHead reports whether the config must come from the base branch, and no command or link of the pull request's
// head may be run or followed. That holds in a run that may have secrets. It also holds
// for a pull request that was named by its number, and that the user has not chosen to check out.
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

// refuseUnsafeSources keeps a privileged run from starting a program, or following a link,
// that a pull request may have put where --old, --new or --report points.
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

// linkOnPath names a symbolic link that reading a path would follow: one on the way from dir to the path, the path
// itself, or one below it. It is empty if there is none. Other faults are left for the reading to report.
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
