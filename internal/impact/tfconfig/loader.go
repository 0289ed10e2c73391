package tfconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// loader follows the calls of modules from one folder to the next.
type loader struct {
	ctx     context.Context
	sources *source.Reader
	config  *Config

	// folders holds each that has been read, by its absolute path.
	folders map[string]*Folder
	// installed has, for each root module, the folders into which init has put its remote modules.
	installed map[*Folder]map[string]string
	// unread lists the calls that were not followed, by their source.
	unread map[string]finding.ModuleUnread
	// calls counts those that have been followed.
	calls int
}

// newLoader returns a loader that adds its problems to a configuration.
func newLoader(ctx context.Context, sources *source.Reader, config *Config) *loader {
	return &loader{
		ctx:       ctx,
		sources:   sources,
		config:    config,
		folders:   map[string]*Folder{},
		installed: map[*Folder]map[string]string{},
		unread:    map[string]finding.ModuleUnread{},
	}
}

// absolute returns the path by which a folder is recognised, however a call or the user writes it.
func (l *loader) absolute(dir string) string {
	onDisk := tree.Disk(l.sources.Dir).Path(dir) // A relative dir starts from the folder that sources are read from.

	// Abs fails only if the working directory cannot be found, and no relative path could have been read then.
	absolute, _ := filepath.Abs(onDisk)
	return absolute
}

// add parses the files of a folder, and remembers the folder so that it is read only once. A file that cannot be parsed
// is reported as a problem, and left out.
func (l *loader) add(dir string, files []source.File) *Folder {
	type parsed struct {
		file *File
		err  error
	}
	results := lists.MapInParallel(files, func(file source.File) parsed {
		result, err := parse(file)
		return parsed{file: result, err: err}
	})

	folder := &Folder{Dir: dir}
	for _, result := range results {
		if result.err != nil {
			l.config.report(result.err)
		} else {
			folder.Files = append(folder.Files, result.file)
		}
	}
	l.folders[l.absolute(dir)] = folder
	return folder
}

// listFiles returns the paths of the files that make up the module in a folder on disk.
func (l *loader) listFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(l.absolute(dir))
	if err != nil {
		return nil, errors.Unwrap(err)
	}

	var paths []string
	for _, entry := range entries {
		if IsConfiguration(entry.Name()) && !tree.IsHidden(entry.Name()) && !entry.IsDir() {
			paths = append(paths, path.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}

// hasOtherFiles reports whether the user named some files of a module one by one, and left out others that are in its
// folder. It is false if they named a folder that holds the files, since all are read then.
func (l *loader) hasOtherFiles(dir string, given []source.File) bool {
	isNamedAlone := func(file source.File) bool { return file.IsNamed && len(file.Folders) == 0 }
	if !lists.All(given, isNamedAlone) {
		return false
	}
	onDisk, _ := l.listFiles(dir) // Files from a source that is not on disk have no others beside them.
	return len(onDisk) > len(given)
}

// load returns the folder that a call leads to, and reads it if that has not been done.
func (l *loader) load(dir string) (*Folder, error) {
	if folder := l.folders[l.absolute(dir)]; folder != nil {
		return folder, nil
	}

	paths, err := l.listFiles(dir)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New("the folder holds no configuration")
	}
	files, problems := l.sources.ReadEach(l.ctx, paths, IsConfiguration)
	for _, problem := range problems {
		l.config.report(problem)
	}
	return l.add(dir, files), nil
}

// differsByProgram reports whether Terraform and OpenTofu read different files in any folder that has been read, as
// they do where main.tf and main.tofu stand side by side.
func (l *loader) differsByProgram() bool {
	for _, folder := range l.folders {
		if folder.differsByProgram() {
			return true
		}
	}
	return false
}

// rootsFor finds the root modules among the given folders as Terraform or OpenTofu reads them, and returns the scope of
// each, with its module calls followed. A folder is a root if no other given folder calls it, or if it is among named,
// the paths that the user named.
func (l *loader) rootsFor(p program, named []string) []*scope {
	isCalled := map[string]bool{}
	for _, folder := range l.config.Given {
		m := folder.moduleFor(p)
		for _, call := range m.calls() {
			if dir, isLocal := m.localSource(call); isLocal && dir != m.Dir {
				isCalled[l.absolute(dir)] = true
			}
		}
	}
	for _, dir := range named {
		delete(isCalled, l.absolute(dir))
	}

	var roots []*scope
	isReached := map[*Folder]bool{}
	addRoot := func(folder *Folder) {
		root := newScope(l.config, folder.moduleFor(p), nil, nil)
		l.followCalls(root, p)
		root.eachScope(func(s *scope) { isReached[s.Folder] = true })
		roots = append(roots, root)
	}
	for _, folder := range l.config.Given {
		if !isCalled[l.absolute(folder.Dir)] {
			addRoot(folder)
		}
	}

	// Modules that only call each other have no root above them.
	for _, folder := range l.config.Given {
		if !isReached[folder] {
			addRoot(folder)
		}
	}
	return roots
}

// calls lists a module's module blocks.
func (m *module) calls() []*hclsyntax.Block {
	return lists.Filter(m.blocks, func(block *hclsyntax.Block) bool { return block.Type == "module" })
}

// localSource returns the folder that a module block calls, and reports whether its source is a local path such as
// "../network". The folder means nothing for any other source.
func (m *module) localSource(call *hclsyntax.Block) (dir string, isLocal bool) {
	from := strings.ReplaceAll(TextOf(Argument(call, "source")), `\`, "/")
	first, _, _ := strings.Cut(from, "/")
	return path.Join(m.Dir, from), first == "." || first == ".."
}

// credentials matches the parts of a module's source that may hold a token or a key.
var credentials = lazyregexp.New(`(://)[^/]*@|\?.*`)

// withoutCredentials takes the "user:token@" and the query off a module's source, so that a report may show it.
func withoutCredentials(from string) string {
	return credentials.ReplaceAllString(from, "$1") // $1 keeps the "://".
}

// followCalls loads each module that the module s calls, at every depth, and adds it to s as a child. p is Terraform or
// OpenTofu, which read different files where main.tf and main.tofu both exist. A remote module that "terraform init"
// has not installed is listed as unread.
func (l *loader) followCalls(s *scope, p program) {
	for _, call := range s.calls() {
		dir, isLocal := s.localSource(call)
		if !isLocal {
			dir = l.installedDir(s, call)
		}
		if dir == "" {
			l.addUnread(s, call)
			continue
		}

		folder, err := l.loadCalled(s, dir)
		if err != nil {
			at := s.site(call.TypeRange, AddressOf(call))
			l.config.report(fmt.Errorf("%s:%d: the module in %s cannot be read: %w", at.File, at.Line, dir, err))
			continue
		}
		child := newScope(l.config, folder.moduleFor(p), s, call)
		s.children[call.Labels[0]] = child
		l.followCalls(child, p)
	}
}

// addUnread records a call of a remote module that is not installed in the caller's root module.
func (l *loader) addUnread(caller *scope, call *hclsyntax.Block) {
	written := TextOf(Argument(call, "source")) // It is empty unless the source is a constant.
	from := cmp.Or(withoutCredentials(written), "a computed source")
	at := caller.site(call.TypeRange, AddressOf(call))

	gap := l.unread[from]
	gap.Source = from
	gap.Calls = lists.Union(gap.Calls, finding.ModuleCall{Address: AddressOf(call), File: at.File, Line: at.Line})
	gap.Roots = lists.Union(gap.Roots, caller.rootModule().Dir)
	l.unread[from] = gap
}

// mostCalls limits the calls of modules. A few modules that each call the next one twice would otherwise never end.
const mostCalls = 100_000

// loadCalled returns the folder that a scope calls, unless following that call would never end.
func (l *loader) loadCalled(caller *scope, dir string) (*Folder, error) {
	l.calls++
	if l.calls > mostCalls {
		return nil, fmt.Errorf("the configuration exceeds the limit of %d calls of modules", mostCalls)
	}

	folder, err := l.load(dir)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(caller.lineage(), func(s *scope) bool { return s.Folder == folder }) {
		return nil, errors.New("it calls itself")
	}
	return folder, nil
}

// installedDir returns the folder into which "terraform init" has downloaded the remote module of a call, or "" if it
// has not. Init's record names a call by its path from the root module: "app.db" for module.app.module.db.
func (l *loader) installedDir(caller *scope, call *hclsyntax.Block) string {
	lineage := caller.lineage()
	root := lineage[0].Folder
	if l.installed[root] == nil {
		l.installed[root] = l.readInstalled(root.Dir)
	}

	names := lists.Map(lineage[1:], func(s *scope) string { return s.call.Labels[0] })
	return l.installed[root][strings.Join(append(names, call.Labels[0]), ".")]
}

// readInstalled reads the modules.json that "terraform init" leaves in a root module. It returns the folder of each
// installed module by the path of its call, such as "app.db" for module.app.module.db. Without that file the result is
// empty.
func (l *loader) readInstalled(root string) map[string]string {
	dirs := map[string]string{}
	set, err := l.sources.Read(l.ctx, path.Join(root, ".terraform/modules/modules.json"))
	if err != nil || set.Folder {
		return dirs
	}

	// Errors in the file are ignored. The modules that it fails to give are then missing from the result, and the
	// caller reports them as not installed.
	var record struct {
		Modules []struct{ Key, Dir string }
	}
	documents, _ := document.Parse(set.Files[0], document.RootOnly)
	if len(documents) == 1 {
		_ = document.Decode(documents[0].Value, &record)
	}
	for _, m := range record.Modules {
		dirs[m.Key] = path.Join(root, m.Dir)
	}
	return dirs
}
