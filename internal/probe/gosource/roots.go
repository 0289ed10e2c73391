package gosource

import (
	"go/ast"
	"path"
	"slices"
	"strconv"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// This file goes from a mention of a subject's name to the code in which its schema begins.

// schemaMethods are those in which a type declares a subject's attributes: on the framework, and in the
// typed layer that some providers have put over SDKv2.
var schemaMethods = []string{"Schema", "Arguments", "Attributes"}

// mention is a quoted word in a file.
type mention struct {
	code
	// around lists the nodes that hold it, the innermost last.
	around []ast.Node
}

// mentionsIn returns where a file has the name of a wanted subject as a string literal, by that name. A provider may
// register a thousand subjects in one file, so each file is searched once, and the result is kept.
func (l *locator) mentionsIn(file *goFile) map[string][]mention {
	if l.mentions[file] != nil {
		return l.mentions[file]
	}

	mentions := map[string][]mention{}
	for _, declaration := range l.declarationsIn(file) {
		ast.PreorderStack(declaration.Node, nil, func(node ast.Node, around []ast.Node) bool {
			if literal, isLiteral := node.(*ast.BasicLit); isLiteral {
				word, _ := strconv.Unquote(literal.Value) // A number is no word.
				isWanted := l.filesNaming[word] != nil
				if isWanted {
					mentions[word] = append(mentions[word], mention{declaration.part(literal), slices.Clone(around)})
				}
			}
			return true
		})
	}
	l.mentions[file] = mentions
	return mentions
}

// rootsByName lists the code in which a subject's schema may begin, going by each string literal of its name in a file.
// Each item is one candidate. For `"acme_queue": resourceQueue()` that is the call. For a name in a method, it is the
// same type's Schema method. Failing both, it is each schema in the file, and the file as a whole.
func (l *locator) rootsByName(file *goFile, name string) [][]code {
	var roots [][]code
	for _, found := range l.mentionsIn(file)[name] {
		if registered := found.codeRegisteredUnderName(); registered != nil {
			roots = append(roots, registered)
			continue
		}
		// The framework's Metadata method has the name, and the same type's Schema method has the attributes.
		if methods := l.schemaMethodsOfSameType(found.code); methods != nil {
			roots = append(roots, methods)
			continue
		}
		roots = append(roots, l.schemasIn(file)...)
		// The whole file is always a candidate too, in case none of its schemas fits. The name comes first in it, so
		// that its line stands for the subject.
		roots = append(roots, append([]code{found.code}, l.declarationsIn(file)...))
	}
	return roots
}

// codeRegisteredUnderName takes a string literal with a subject's name, and returns the expressions that the code
// around it registers under that name, or nil. Those lead to the subject's schema. These are the ways:
//
//	"acme_queue": resourceQueue(),
//	resources["acme_queue"] = resourceQueue()
//	{TypeName: "acme_queue", Factory: resourceQueue}
//	register("acme_queue", resourceQueue)
func (m mention) codeRegisteredUnderName() []code {
	parent := m.around[len(m.around)-1]
	grandparent := m.around[max(len(m.around)-2, 0)]

	var values []ast.Expr
	switch parent := parent.(type) {
	case *ast.KeyValueExpr:
		values = []ast.Expr{parent.Value}
		if literal, isLiteral := grandparent.(*ast.CompositeLit); isLiteral && parent.Value == m.Node {
			values = lists.Map(literal.Elts, valueOfElement)
		}
	case *ast.IndexExpr:
		if assignment, isAssignment := grandparent.(*ast.AssignStmt); isAssignment {
			values = assignment.Rhs
		}
	case *ast.CallExpr:
		// A call in a method does not count, so that the caller looks at the Schema method of its type instead.
		isInMethod := m.function != nil && m.function.Recv != nil
		if !isInMethod {
			values = parent.Args
		}
	}

	var registered []code
	for _, value := range values {
		if _, isLiteral := value.(*ast.BasicLit); !isLiteral {
			registered = append(registered, m.part(value))
		}
	}
	return registered
}

// valueOfElement returns an element of a composite literal without its key.
func valueOfElement(element ast.Expr) ast.Expr {
	if pair, hasKey := element.(*ast.KeyValueExpr); hasKey {
		return pair.Value
	}
	return element
}

// schemaMethodsOfSameType takes code inside a method, and returns the methods of its type that declare attributes. On
// the framework, this leads from the resource's name in Metadata to its Schema. It returns nil for code in no method.
func (l *locator) schemaMethodsOfSameType(piece code) []code {
	_, typeName := receiverOf(piece.function)
	if typeName == "" {
		return nil
	}
	var methods []code
	for _, method := range schemaMethods {
		name := qualifiedName{path.Dir(piece.file.path), typeName + "." + method}
		methods = append(methods, l.lookUp(name, piece.file)...)
	}
	return methods
}

// schemasIn lists the places in a file where a subject's schema may be declared. Each item is the code of one possible
// subject. It is either a function or variable with a literal such as schema.Resource{…}, or a type's methods that
// declare attributes. Those methods stay together, since a type may split one schema between Arguments and Attributes.
func (l *locator) schemasIn(file *goFile) [][]code {
	var roots [][]code
	for _, declaration := range l.declarationsIn(file) {
		if declaration.function != nil && slices.Contains(schemaMethods, declaration.function.Name.Name) {
			roots = append(roots, append([]code{declaration}, l.schemaMethodsOfSameType(declaration)...))
		} else if holdsSchema(declaration) {
			roots = append(roots, []code{declaration})
		}
	}
	return roots
}

// holdsSchema reports whether a literal of a type such as schema.Resource is written in some code.
func holdsSchema(piece code) bool {
	for node := range ast.Preorder(piece.Node) {
		if literal, isLiteral := node.(*ast.CompositeLit); isLiteral && isSchemaType(literal.Type) {
			return true
		}
	}
	return false
}
