package gosource

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/probe/hook"
)

// ErrNoGoSource marks a checkout without any Go code, whose provider must come from somewhere else.
var ErrNoGoSource = errors.New("the repository has no Go source")

// Checkout is a temporary checkout of a provider, into which the hook has been put.
type Checkout struct {
	dir string
	// hookedModules has the folder of each module that got the hook, by the module's path.
	hookedModules map[string]string
	// variables lists, in order, the texts in the source that look like the names of environment variables.
	variables []string
	// routed counts the calls of Serve functions that now go through the hook.
	routed int
}

// Inject edits a temporary checkout, so that the provider which is then built in it can be asked for its declarations.
// It copies package hook into the provider's module, and routes each call of a Serve function through it. The provider
// works as before. No go.mod changes, and any build command will do.
func Inject(dir string) (*Checkout, error) {
	dir, err := filepath.EvalSymlinks(dir) // The compiler records the files' real paths.
	if err != nil {
		return nil, err
	}
	files, err := goFiles(dir)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, ErrNoGoSource
	}

	c := &Checkout{dir: dir, hookedModules: map[string]string{}}
	for _, file := range lists.MapInParallel(files, c.scan) {
		// These texts look like names of environment variables. The hook later tries each, to see which defaults use
		// it.
		c.variables = append(c.variables, file.variables...)
		// If the file calls Serve, this also copies the hook into its module, and adds that to c.hookedModules.
		err = c.routeServeCalls(file)
		if err != nil {
			return nil, err
		}
	}
	if len(c.hookedModules) == 0 {
		return nil, errors.New("none of its Go files calls the `Serve` of SDKv2, the plugin framework or terraform-plugin-go")
	}

	slices.Sort(c.variables)
	c.variables = slices.Compact(c.variables)
	return c, nil
}

// goFiles lists the provider's own Go files. It leaves out symbolic links, which may lead out of the checkout.
func goFiles(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && isIgnoredFolder(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && isOwnCode(file):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// scannedFile is what a quick look at a Go file has shown.
type scannedFile struct {
	path      string
	variables []string
	// code is kept only if the file may call a Serve function.
	code []byte
}

// variableName matches a name such as ACME_TOKEN or KUBECONFIG, or a part of one, such as _TOKEN.
var variableName = lazyregexp.New(`^_?[A-Z][A-Z0-9_]+$`)

// scan takes a quick look at a Go file, without parsing it. It lists the quoted names that look like environment
// variables, which the hook tries on defaults, and keeps the code if it may call a Serve function. A file that cannot
// be read shows nothing, and is left for the build to report.
func (c *Checkout) scan(file string) scannedFile {
	scanned := scannedFile{path: file}
	code, _ := os.ReadFile(filepath.Join(c.dir, file))
	for word := range quotedWords(code) {
		// This test spares most words the slower pattern.
		startsInLowerCase := word[0] >= 'a'
		if !startsInLowerCase && variableName.Match(word) {
			scanned.variables = append(scanned.variables, string(word))
		}
	}
	if bytes.Contains(code, []byte(".Serve(")) {
		scanned.code = code
	}
	return scanned
}

// servingPackages are those whose function Serve runs a provider.
var servingPackages = []string{
	"github.com/hashicorp/terraform-plugin-sdk/plugin",
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin",
	"github.com/hashicorp/terraform-plugin-framework/providerserver",
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server",
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server",
}

// serveFunctions lists, in the file's order, each expression such as "plugin.Serve" that names a function which runs a provider.
func serveFunctions(file *ast.File) []*ast.SelectorExpr {
	var found []*ast.SelectorExpr
	for node := range ast.Preorder(file) {
		selector, isSelector := node.(*ast.SelectorExpr)
		if !isSelector || selector.Sel.Name != "Serve" {
			continue
		}
		if name, isName := selector.X.(*ast.Ident); isName && slices.Contains(servingPackages, importedAs(file, name.Name)) {
			found = append(found, selector)
		}
	}
	return found
}

// routeServeCalls rewrites a file that calls a Serve function. The call then goes through a variable, which the hook can change:
//
//	var schemareleaseServe1 = plugin.Serve
//
//	func init() { schemareleasehook.Intercept(&schemareleaseServe1) }
func (c *Checkout) routeServeCalls(file scannedFile) error {
	if file.code == nil {
		return nil
	}
	positions := token.NewFileSet()
	parsed, _ := parser.ParseFile(positions, file.path, file.code, parser.SkipObjectResolution) // The build reports any fault.
	functions := serveFunctions(parsed)
	if len(functions) == 0 {
		return nil
	}
	hookPackage, err := c.addHookFor(file.path)
	if err != nil {
		return err
	}

	var code, variables bytes.Buffer
	offset := func(at token.Pos) int { return positions.Position(at).Offset }
	// copied is how much of the original has been written. The import goes right after the package clause.
	copied := offset(parsed.Name.End())
	fmt.Fprintf(&code, "%s; import schemareleasehook %q", file.code[:copied], hookPackage)
	for _, function := range functions {
		c.routed++
		start, end := offset(function.Pos()), offset(function.End())
		fmt.Fprintf(&code, "%sschemareleaseServe%d", file.code[copied:start], c.routed)
		fmt.Fprintf(&variables, "\nvar schemareleaseServe%d = %s\n", c.routed, file.code[start:end])
		fmt.Fprintf(&variables, "\nfunc init() { schemareleasehook.Intercept(&schemareleaseServe%d) }\n", c.routed)
		copied = end
	}

	// Some providers' Makefiles refuse to build what gofmt would change.
	formatted, err := format.Source(slices.Concat(code.Bytes(), file.code[copied:], variables.Bytes()))
	if err != nil {
		return fmt.Errorf("%s: %w", file.path, err)
	}
	return os.WriteFile(filepath.Join(c.dir, file.path), formatted, 0o600)
}

// hookFolder is where a module gets the hook.
const hookFolder = "schemareleasehook"

// declaredPackage is the import path by which the hook's files refer to package declared.
const declaredPackage = "github.com/schemarelease/schemarelease/internal/client/declared"

// addHookFor copies the hook into the module that a Go file belongs to, and returns the hook's import path there.
func (c *Checkout) addHookFor(file string) (importPath string, err error) {
	folder, module := moduleOf(file, func(goMod string) []byte {
		content, _ := os.ReadFile(filepath.Join(c.dir, goMod)) // Most folders have none.
		return content
	})
	if module == "" {
		return "", fmt.Errorf("%s is in no Go module", file)
	}
	importPath = module + "/" + hookFolder
	if _, hasHook := c.hookedModules[module]; hasHook {
		return importPath, nil
	}
	c.hookedModules[module] = folder

	root, err := os.OpenRoot(filepath.Join(c.dir, folder))
	if err != nil {
		return "", err
	}
	defer root.Close()

	err = root.MkdirAll(hookFolder+"/declared", 0o700)
	for name, code := range hookFiles() {
		code = strings.ReplaceAll(code, declaredPackage, importPath+"/declared")
		err = errors.Join(err, root.WriteFile(path.Join(hookFolder, name), []byte(code), 0o600))
	}
	return importPath, err
}

// hookFiles returns the text of each of the hook's files, by its path in the hook's folder.
func hookFiles() map[string]string {
	files := map[string]string{"declared/declared.go": declared.Source}
	entries, _ := hook.Source.ReadDir(".") // Embedded files can always be read.
	for _, entry := range entries {
		code, _ := hook.Source.ReadFile(entry.Name())
		files[entry.Name()] = string(code)
	}
	return files
}

// HookVersion returns a text that changes whenever the hook does, for the key of a cache that holds what it has read.
func HookVersion() string { return fmt.Sprint(hookFiles()) }

// moduleOf returns the folder and the path of the Go module that a file belongs to, or two empty texts.
// read gives a file's content, or nil if there is no such file.
func moduleOf(file string, read func(file string) []byte) (folder, module string) {
	for folder = range foldersAbove(file) {
		if module = modfile.ModulePath(read(path.Join(folder, "go.mod"))); module != "" {
			return folder, module
		}
	}
	return "", ""
}
