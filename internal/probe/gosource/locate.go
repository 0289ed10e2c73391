package gosource

import (
	"bytes"
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Locate returns the line of Go that declares each of some places in a tree's provider, whose schema is given. That is
// the attribute's line or else, as for one that was removed, that of the nearest block around it or of the resource.
// The result lacks the places whose subjects are not found.
func Locate(ctx context.Context, in *tree.Tree, provider *schema.Schema, places []finding.Place) (map[finding.Place]finding.Position, error) {
	if len(places) == 0 {
		return nil, nil
	}
	p, files, err := readProgram(ctx, in)
	if err != nil {
		return nil, err
	}

	bySubject := lists.Groups(places, func(at finding.Place) schema.Key { return at.Subject })
	isWanted := map[string]bool{}
	for _, ofSubject := range bySubject {
		for _, name := range spellings(ofSubject[0].Subject) {
			isWanted[name] = true
		}
	}
	l := &locator{
		program: p, provider: provider, all: files, filesNaming: filesByWord(files, isWanted),
		mentions: map[*goFile]map[string][]mention{}, objects: map[ast.Node]*object{},
	}

	positions := map[finding.Place]finding.Position{}
	for _, ofSubject := range bySubject {
		body := l.bodyOf(ofSubject[0].Subject)
		if body == nil {
			continue
		}
		for _, at := range ofSubject {
			positions[at] = p.positionOf(l.follow(body, at.Path))
		}
	}
	return positions, nil
}

// readProgram reads a tree's Go files, but for tests and vendored code, and indexes them by path and by package,
// without parsing them. Its go.mod files tell which imports are in the repository. It also returns the files as a list,
// in the tree's order.
func readProgram(ctx context.Context, in *tree.Tree) (*program, []*goFile, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, nil, err
	}
	entries = lists.Filter(entries, func(entry git.Entry) bool {
		return !entry.Symlink && !entry.Submodule && (isOwnCode(entry.Path) || path.Base(entry.Path) == "go.mod")
	})
	contents, err := in.Read(ctx, entries)
	if err != nil {
		return nil, nil, err
	}

	p := &program{
		positions: token.NewFileSet(), files: map[string]*goFile{}, folders: map[string][]*goFile{},
		modules: map[string]string{}, declarations: map[qualifiedName][]code{},
	}
	var files []*goFile
	for i, entry := range entries {
		folder := path.Dir(entry.Path)
		if path.Base(entry.Path) == "go.mod" {
			p.modules[modfile.ModulePath(contents[i])] = folder
			continue
		}
		file := &goFile{path: entry.Path, content: contents[i]}
		p.files[file.path] = file
		p.folders[folder] = append(p.folders[folder], file)
		files = append(files, file)
	}
	return p, files, nil
}

// spellings lists the string literals by which Go code may name a subject. For acme_queue they are "acme_queue" and
// "_queue", as in the framework's `req.ProviderTypeName + "_queue"`.
func spellings(subject schema.Key) []string {
	if start := strings.IndexByte(subject.Name, '_'); start > 0 {
		return []string{subject.Name, subject.Name[start:]}
	}
	return []string{subject.Name}
}

// filesByWord lists, for each of the wanted words, the files that have it between quotes.
func filesByWord(files []*goFile, isWanted map[string]bool) map[string][]*goFile {
	wordsIn := func(file *goFile) (words []string) {
		for word := range quotedWords(file.content) {
			if isWanted[string(word)] {
				words = append(words, string(word))
			}
		}
		return lists.WithoutRepeats(words)
	}

	byWord := map[string][]*goFile{}
	for i, words := range lists.MapInParallel(files, wordsIn) {
		for _, word := range words {
			byWord[word] = append(byWord[word], files[i])
		}
	}
	return byWord
}

// locator finds the places of one schema in a program.
type locator struct {
	*program
	provider *schema.Schema
	all      []*goFile
	// filesNaming has the files that hold each of the subjects' spellings.
	filesNaming map[string][]*goFile
	// mentions keeps where a file has those spellings.
	mentions map[*goFile]map[string][]mention
	// objects keeps the attributes that have been found in each block's value.
	objects map[ast.Node]*object
}

// follow returns the code that declares the field at a path, such as rule.port, starting from a subject's top-level
// attributes. If a name on the way is not found, it returns the declaration of the last one that was, or of the
// subject.
func (l *locator) follow(in *object, field finding.Path) code {
	nearest := in.declaration
	for _, name := range field.Names() {
		found, isFound := in.attributes[name]
		if !isFound {
			break
		}
		if l.objects[found.value.Node] == nil {
			l.objects[found.value.Node] = l.objectAt([]code{found.value})
		}
		nearest = found.key
		in = l.objects[found.value.Node]
	}
	return nearest
}

// candidate is code that may declare a subject.
type candidate struct {
	*object
	// missing counts the subject's top-level fields that the code does not declare.
	missing int
	// isWithCode says that it is in the file in which the running provider has the subject's code.
	isWithCode bool
	// isOfItsKind says that its names are those of a data source just if the subject is one.
	isOfItsKind bool
}

// dataSourceName matches the name of a file or a function that is about a data source.
var dataSourceName = lazyregexp.New(`(?i)data_?source|^data_|^data[A-Z]|_data\.go`)

// bodyOf finds the Go code that declares a subject, and returns it with its top-level attributes, or nil if none is
// found. A resource and a data source may have one name, and any code may mention it, so every mention is followed. It
// prefers code that declares at least half of the subject's fields, then code in the file that the hook reported for
// the subject, then code that is named like its kind, and then that with the most fields.
func (l *locator) bodyOf(subject schema.Key) *object {
	subject = subject.Owner() // A resource's identity is declared in the resource's code.
	var fileWithCode *goFile
	if declarations := l.provider.Declarations(subject); declarations != nil {
		fileWithCode = l.files[declarations.File]
	}
	var fields []*schema.Field
	if body := l.provider.Part(subject, schema.Body); body != nil {
		fields = body.Fields
	}

	var candidates []candidate
	for _, roots := range l.rootsOf(subject, fileWithCode) {
		c := candidate{object: l.objectAt(roots)}
		// If no declaration was found, or only a builder that many resources share, the place where the search began is
		// the better line to show.
		if c.declaration.Node == nil || makesManySubjects(c.declaration) {
			c.declaration = roots[0]
		}
		var notFound attribute
		c.missing = lists.Count(fields, func(field *schema.Field) bool { return c.attributes[field.Name] == notFound })
		c.isWithCode = c.declaration.file == fileWithCode
		c.isOfItsKind = looksLikeDataSource(c.declaration) == (subject.Kind == schema.KindDataSource)
		candidates = append(candidates, c)
	}
	if len(candidates) == 0 {
		return nil
	}

	// The libraries add "id" and "timeouts" by themselves, so code that lacks only a few fields may well be right.
	isPlausible := func(c candidate) bool { return 2*c.missing <= len(fields) }
	return slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			lists.TrueFirst(isPlausible(a), isPlausible(b)),
			lists.TrueFirst(a.isWithCode, b.isWithCode),
			lists.TrueFirst(a.isOfItsKind, b.isOfItsKind),
			cmp.Compare(a.missing, b.missing),
		)
	}).object
}

// makesManySubjects reports whether a declaration is a function that builds a resource from a schema which it is given,
// as some providers have for their IAM resources. A parameter of a map type is the sign. Many resources share such a
// function, so its call is the better line to show for one of them.
func makesManySubjects(declaration code) bool {
	function := declaration.function
	if function == nil || function.Recv != nil {
		return false
	}
	for node := range ast.Preorder(function.Type.Params) {
		if _, isMap := node.(*ast.MapType); isMap {
			return true
		}
	}
	return false
}

// looksLikeDataSource reports whether a declaration, or its file, is named as those of data sources are.
func looksLikeDataSource(declaration code) bool {
	isNamedSo := declaration.function != nil && dataSourceName.MatchString(nameOf(declaration.function))
	return isNamedSo || dataSourceName.MatchString(path.Base(declaration.file.path))
}

// rootsOf lists the places in the Go code where a subject's schema may begin, for the caller to choose among. Each item
// is one candidate, which may consist of several functions or expressions. First come those that the subject's name
// leads to. Then come the schemas in fileWithCode, the file in which the hook found the subject's code, unless that is
// nil.
func (l *locator) rootsOf(subject schema.Key, fileWithCode *goFile) [][]code {
	var roots [][]code
	if subject.Kind == schema.KindProvider {
		roots = l.providerRoots()
	} else {
		for _, name := range spellings(subject) {
			for _, file := range l.filesNaming[name] {
				roots = append(roots, l.rootsByName(file, name)...)
			}
		}
	}
	if fileWithCode != nil {
		// A function with parameters may be a helper whose closures serve many subjects.
		isHelper := func(root []code) bool {
			function := root[0].function
			return function != nil && function.Recv == nil && function.Type.Params.NumFields() > 0
		}
		roots = append(roots, lists.Reject(l.schemasIn(fileWithCode), isHelper)...)
	}
	return roots
}

// providerRoots lists the code that may declare the provider block: the schemas in each file that has SDKv2's
// schema.Provider literal, or the framework's Schema method of a provider. Each item is one candidate.
func (l *locator) providerRoots() [][]code {
	var roots [][]code
	for _, file := range l.all {
		hasSDKProvider := bytes.Contains(file.content, []byte("schema.Provider{"))
		if hasSDKProvider || bytes.Contains(file.content, []byte("*provider.SchemaResponse")) {
			roots = append(roots, l.schemasIn(file)...)
		}
	}
	return roots
}
