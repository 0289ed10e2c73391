package gosource

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// program is a provider's Go files. Each is parsed only when it is needed, since a large provider has thousands.
// Names are looked up without a type check, which would need all its dependencies.
type program struct {
	positions *token.FileSet
	files     map[string]*goFile
	// folders has the files of each package, in order.
	folders map[string][]*goFile
	// modules has the folder of each Go module, by the module's path.
	modules map[string]string
	// declarations keeps the results of lookUp.
	declarations map[qualifiedName][]code
}

// goFile is one file of a program.
type goFile struct {
	path    string
	content []byte
	// syntax is nil until the file is parsed.
	syntax *ast.File
}

// qualifiedName is a name in the package that is in a folder.
type qualifiedName struct{ folder, name string }

// code is a piece of a Go file.
type code struct {
	ast.Node
	file *goFile
	// function is the one that holds the piece, and is nil at the level of the package.
	function *ast.FuncDecl
}

// part returns a syntax node inside this code together with the same file and enclosing function, which are needed to
// resolve the names in it.
func (c code) part(node ast.Node) code {
	c.Node = node
	return c
}

// syntaxOf parses a file, unless that has been done. Of a file with faults, it gives what could be parsed.
func (p *program) syntaxOf(file *goFile) *ast.File {
	if file.syntax == nil {
		file.syntax, _ = parser.ParseFile(p.positions, file.path, file.content, parser.SkipObjectResolution)
	}
	return file.syntax
}

// declarationsIn lists a file's functions, variables, constants and types.
func (p *program) declarationsIn(file *goFile) []code {
	var declarations []code
	for _, declaration := range p.syntaxOf(file).Decls {
		function, _ := declaration.(*ast.FuncDecl)
		declarations = append(declarations, code{Node: declaration, file: file, function: function})
	}
	return declarations
}

// positionOf returns the line on which a piece of code begins.
func (p *program) positionOf(c code) finding.Position {
	const followsLineDirectives = false
	return finding.Position{File: c.file.path, Line: p.positions.PositionFor(c.Pos(), followsLineDirectives).Line}
}

// resolve returns what a name stands for: a function, or the value of a variable or a constant. The name may be local,
// of the package, of another package in the repository, or a method of the function's own receiver.
func (p *program) resolve(reference code) []code {
	folder := path.Dir(reference.file.path)
	switch node := reference.Node.(type) {
	case *ast.Ident:
		if values := localValues(reference, node.Name); values != nil {
			return values
		}
		return p.lookUp(qualifiedName{folder, node.Name}, reference.file)

	case *ast.SelectorExpr:
		qualifier, isName := node.X.(*ast.Ident)
		if !isName {
			return nil
		}
		if variable, typeName := receiverOf(reference.function); variable == qualifier.Name {
			return p.lookUp(qualifiedName{folder, typeName + "." + node.Sel.Name}, reference.file)
		}
		if other, isOwn := p.folderOf(importedAs(reference.file.syntax, qualifier.Name)); isOwn {
			return p.lookUp(qualifiedName{other, node.Sel.Name}, nil)
		}
	}
	return nil
}

// localValues returns the values that a name is given in the function around a reference to it.
func localValues(reference code, name string) []code {
	if reference.function == nil {
		return nil
	}
	var values []code
	for node := range ast.Preorder(reference.function) {
		if value := valueGivenTo(name, node); value != nil {
			values = append(values, reference.part(value))
		}
	}
	return values
}

// valueGivenTo returns the expression that an assignment or a declaration gives to a name, or nil. In `a, b := f()`,
// both names get the call.
func valueGivenTo(name string, node ast.Node) ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			if variable, isName := target.(*ast.Ident); isName && variable.Name == name {
				return node.Rhs[min(i, len(node.Rhs)-1)]
			}
		}
	case *ast.ValueSpec:
		for i, variable := range node.Names {
			if variable.Name == name && i < len(node.Values) {
				return node.Values[i]
			}
		}
	}
	return nil
}

// folderOf returns the folder of an imported package, and reports whether that is in the repository.
func (p *program) folderOf(importPath string) (folder string, isOwn bool) {
	for module, root := range p.modules {
		inner, isInModule := strings.CutPrefix(importPath+"/", module+"/")
		if folder = path.Join(root, inner); isInModule && p.folders[folder] != nil {
			return folder, true
		}
	}
	return "", false
}

// lookUp finds the function, method or value that a package declares under a name, which is "Type.Method" for a method.
// It returns the declaration as a list of code, which is nil if there is none, and remembers the result. Parsing is
// slow, so it starts with likeliest, the file where the caller expects the name, which may be nil. Of the package's
// other files, it parses only those whose text may declare the name.
func (p *program) lookUp(name qualifiedName, likeliest *goFile) []code {
	if found, isKnown := p.declarations[name]; isKnown {
		return found
	}

	var found []code
	if likeliest != nil {
		found = p.declaredIn(likeliest, name.name)
	}
	// A method's declaration has its name without the type's.
	lastName := []byte(name.name[strings.LastIndexByte(name.name, '.')+1:])
	for _, file := range p.folders[name.folder] {
		if found == nil && mayDeclare(file.content, lastName) {
			found = p.declaredIn(file, name.name)
		}
	}
	p.declarations[name] = found
	return found
}

// mayDeclare reports from a Go file's text whether it may declare a name: on a line that begins with "func", or as in
// `var name =`, `const name =` or `name =`. That spares the parsing of the many files which only use the name.
func mayDeclare(content, name []byte) bool {
	for {
		before, after, isFound := bytes.Cut(content, name)
		if !isFound {
			return false
		}
		content = after
		if len(after) == 0 || isWordByte(after[0]) {
			continue
		}

		lineStart := before[bytes.LastIndexByte(before, '\n')+1:]
		restOfLine, _, _ := bytes.Cut(after, []byte("\n"))
		isFunction := bytes.HasPrefix(lineStart, []byte("func "))
		keyword := string(bytes.TrimSpace(lineStart))
		isValue := (keyword == "" || keyword == "var" || keyword == "const") && bytes.Contains(restOfLine, []byte("="))
		if isFunction || isValue {
			return true
		}
	}
}

// declaredIn returns the function, the method or the value that a file declares under a name.
func (p *program) declaredIn(file *goFile, name string) []code {
	for _, declaration := range p.declarationsIn(file) {
		if declaration.function != nil && nameOf(declaration.function) == name {
			return []code{declaration}
		}
		if group, isGroup := declaration.Node.(*ast.GenDecl); isGroup {
			for _, spec := range group.Specs {
				if value := valueGivenTo(name, spec); value != nil {
					return []code{declaration.part(value)}
				}
			}
		}
	}
	return nil
}

// nameOf returns a function's name, or "Type.Method" for a method.
func nameOf(function *ast.FuncDecl) string {
	if _, typeName := receiverOf(function); typeName != "" {
		return typeName + "." + function.Name.Name
	}
	return function.Name.Name
}

// receiverOf returns the name of a method's receiver and that of its type. Both are empty for anything but a method.
func receiverOf(function *ast.FuncDecl) (variable, typeName string) {
	if function == nil || function.Recv == nil || len(function.Recv.List) == 0 {
		return "", ""
	}
	receiver := function.Recv.List[0]
	if len(receiver.Names) > 0 {
		variable = receiver.Names[0].Name
	}
	for node := range ast.Preorder(receiver.Type) {
		if name, isName := node.(*ast.Ident); isName {
			return variable, name.Name
		}
	}
	return variable, ""
}

// textOf returns the value of a string literal, or of a constant that is one. It reports whether the code is either.
func (p *program) textOf(expression code) (string, bool) {
	for _, candidate := range append([]code{expression}, p.resolve(expression)...) {
		if literal, isLiteral := candidate.Node.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
			value, err := strconv.Unquote(literal.Value)
			return value, err == nil
		}
	}
	return "", false
}
