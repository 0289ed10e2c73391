package tfconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// loader follows module calls from one folder to the next.
type loader struct {
	ctx     context.Context
	sources *source.Reader
	// modules holds each folder that has been read, by its absolute path.
	modules map[string]*module
	// remote lists the calls that were not followed, by their source.
	remote map[string][]finding.ModuleCall
	found  *usage.Usage
}

// credentials matches the parts of a module's source that may hold a token or a key.
var credentials = regexp.MustCompile(`(://)[^/]*@|\?.*`)

// Read adds what the files, and the modules that they call, do with providers. A folder
// is a root module if it is among roots, or if no other calls it.
func Read(ctx context.Context, sources *source.Reader, files []source.File, roots []string, found *usage.Usage) {
	l := &loader{ctx: ctx, sources: sources, modules: map[string]*module{}, remote: map[string][]finding.ModuleCall{}, found: found}
	byDir := map[string][]source.File{}
	for _, file := range files {
		byDir[path.Dir(file.Path)] = append(byDir[path.Dir(file.Path)], file)
	}
	var given []*module
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		given = append(given, l.add(dir, byDir[dir]))
	}
	called := map[string]bool{}
	for _, m := range given {
		for _, call := range m.blocks {
			if dir, isLocal := m.localSource(call); isLocal && dir != m.dir {
				called[l.absolute(dir)] = true
			}
		}
	}
	for _, root := range roots {
		delete(called, l.absolute(root))
	}
	visited := map[*module]bool{}
	// The second round is for modules that only call each other.
	for _, lastRound := range []bool{false, true} {
		for _, m := range given {
			if lastRound && !visited[m] || !lastRound && !called[l.absolute(m.dir)] {
				root := newScope(m, nil, nil, found)
				l.expand(root, l.installed(m.dir), visited)
				root.visit()
			}
		}
	}
	for _, from := range slices.Sorted(maps.Keys(l.remote)) {
		found.NotFollowed = append(found.NotFollowed, finding.ModuleUnread{Source: from, Calls: l.remote[from]})
	}
}

func (l *loader) absolute(dir string) string {
	absolute, _ := filepath.Abs(tree.Disk(l.sources.Dir).Path(dir)) // Without a working directory nothing was read.
	return absolute
}

func (l *loader) add(dir string, files []source.File) *module {
	m, problems := newModule(dir, files)
	l.modules[l.absolute(dir)], l.found.Problems = m, append(l.found.Problems, problems...)
	return m
}

func (l *loader) load(dir string) (*module, error) {
	if m := l.modules[l.absolute(dir)]; m != nil {
		return m, nil
	}
	entries, err := os.ReadDir(l.absolute(dir))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	var names []string
	for _, entry := range entries {
		if IsConfiguration(entry.Name()) && !tree.IsHidden(entry.Name()) && !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the folder holds no configuration")
	}
	files, problems := l.sources.ReadEach(l.ctx, names, IsConfiguration)
	l.found.Problems = append(l.found.Problems, problems...)
	return l.add(dir, files), nil
}

// localSource is the folder that a module block names, if it names one.
func (m *module) localSource(call *hclsyntax.Block) (dir string, isLocal bool) {
	from := strings.ReplaceAll(textOf(argument(call, "source")), `\`, "/")
	return path.Join(m.dir, from), call.Type == "module" && (from == "." || from == ".." || strings.HasPrefix(from, "./") || strings.HasPrefix(from, "../"))
}

// installed gives the folders into which init has put a root module's remote modules, by their names joined with dots.
func (l *loader) installed(root string) map[string]string {
	var record struct {
		Modules []struct{ Key, Dir string }
	}
	if set, err := l.sources.Read(l.ctx, path.Join(root, ".terraform/modules/modules.json")); err == nil && !set.Folder {
		if documents, _ := document.Parse(set.Files[0], document.RootOnly); len(documents) == 1 {
			_ = document.Decode(documents[0].Value, &record) // Its modules are then named as not followed.
		}
	}
	dirs := map[string]string{}
	for _, m := range record.Modules {
		dirs[m.Key] = path.Join(root, m.Dir)
	}
	return dirs
}

// expand gives a scope one for each module that it calls.
func (l *loader) expand(s *scope, installed map[string]string, visited map[*module]bool) {
	visited[s.module] = true
	for _, call := range s.blocks {
		if call.Type != "module" {
			continue
		}
		at := s.site(call.TypeRange, addressOf(call))
		dir, isLocal := s.localSource(call)
		if !isLocal {
			dir = installed[strings.Join(append(s.names(), call.Labels[0]), ".")]
		}
		if dir == "" {
			from := cmp.Or(credentials.ReplaceAllString(textOf(argument(call, "source")), "$1"), "a computed source")
			l.remote[from] = lists.Union(l.remote[from], finding.ModuleCall{Address: addressOf(call), File: at.File, Line: at.Line})
			continue
		}
		m, err := l.load(dir)
		if err == nil && s.isWithin(m) {
			err = errors.New("it calls itself")
		}
		if err != nil {
			problem := fmt.Errorf("%s:%d: the module in %s cannot be read: %w", at.File, at.Line, dir, err)
			if !slices.ContainsFunc(l.found.Problems, func(known error) bool { return known.Error() == problem.Error() }) {
				l.found.Problems = append(l.found.Problems, problem)
			}
			continue
		}
		s.children[call.Labels[0]] = newScope(m, s, call, l.found)
		l.expand(s.children[call.Labels[0]], installed, visited)
	}
}
