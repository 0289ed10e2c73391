package gosource

import (
	"go/ast"
	"slices"
)

// Both libraries declare attributes in maps by name, as "port": {…} or as attributes["port"] = …. A schema is often put
// together from helpers and variables, so the search for an attribute follows those, the nearest first.

// attribute is the declaration of an attribute or a block.
type attribute struct {
	// key is its name, and value its schema.
	key, value code
}

// object is what the code of a resource or a block declares.
type object struct {
	attributes map[string]attribute
	// declaration is the function or the variable with the first schema.Resource or the like. Its Node is nil if there is none.
	declaration code
}

// fieldsLeadingToAttributes are the fields of the libraries' structs that hold further attributes. The others hold
// validators and operations, whose code has maps with the same keys.
var fieldsLeadingToAttributes = []string{"Schema", "SchemaFunc", "Elem", "Attributes", "Blocks", "NestedObject"}

// schemaTypes are the libraries' types that stand for a whole resource, data source or provider.
var schemaTypes = []string{"Resource", "Provider", "Schema"}

// mostPieces bounds how many functions and variables the search for one object's attributes goes through.
const mostPieces = 60

// objectAt finds the top-level attributes and blocks of a resource, or of a block, in its Go code. roots is the code in
// which its schema begins. Schemas are often put together from helper functions and variables, so it follows those, the
// nearest first, up to a limit.
func (p *program) objectAt(roots []code) *object {
	found := &object{attributes: map[string]attribute{}}
	queue := slices.Clone(roots)
	for i := 0; i < len(queue) && i < mostPieces; i++ {
		for _, next := range p.collect(queue[i], found) {
			if !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
		}
	}
	return found
}

// collect searches one function or expression for attributes, written as `"port": {…}` or `attributes["port"] = …`, and
// adds them to into. It does not look inside an attribute's own schema. It also notes the first code that declares a
// whole resource. It returns the functions and values that the code refers to, which may declare more.
func (p *program) collect(piece code, into *object) (referred []code) {
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if into.declaration.Node == nil && makesOneSubject(node) {
				into.declaration = piece
			}
			// What a function returns comes first, since its variables may be the schemas of nested blocks.
			for _, part := range resultsFirst(node) {
				ast.Inspect(part, visit)
			}
			return false

		case *ast.CompositeLit:
			if into.declaration.Node == nil && isSchemaType(node.Type) {
				into.declaration = enclosingFunctionOrSelf(piece)
			}
			for _, element := range node.Elts {
				ast.Inspect(element, visit)
			}
			return false

		case *ast.KeyValueExpr:
			// A key such as Schema or Blocks is a field of the library's own struct, and the attributes are in its
			// value. Any other key may be an attribute's name.
			if name, isName := node.Key.(*ast.Ident); isName && slices.Contains(fieldsLeadingToAttributes, name.Name) {
				ast.Inspect(node.Value, visit)
			} else {
				p.addAttribute(into, piece.part(node.Key), piece.part(node.Value))
			}
			return false

		case *ast.AssignStmt:
			element, isElement := node.Lhs[0].(*ast.IndexExpr)
			if !isElement {
				return true
			}
			isAttribute := p.addAttribute(into, piece.part(element.Index), piece.part(node.Rhs[0]))
			return !isAttribute

		case *ast.SelectorExpr:
			referred = append(referred, p.resolve(piece.part(node))...)
			// The part before the dot may be a call, as in resourceQueue().Schema.
			_, isName := node.X.(*ast.Ident)
			if !isName {
				ast.Inspect(node.X, visit)
			}
			return false

		case *ast.Ident:
			referred = append(referred, p.resolve(piece.part(node))...)
		}
		return true
	}
	ast.Inspect(piece.Node, visit)
	return referred
}

// addAttribute records a map entry such as `"port": {…}` as the declaration of an attribute, unless one of that name
// has been found before. It reports whether the key is a string literal or constant. If not, the entry is no attribute.
func (p *program) addAttribute(into *object, key, value code) bool {
	name, isText := p.textOf(key)
	if _, isKnown := into.attributes[name]; isText && !isKnown {
		into.attributes[name] = attribute{key, value}
	}
	return isText
}

// resultsFirst returns the order in which to search a function for attributes: its last statement, which usually
// returns or assigns the schema, and then its whole body. The first attribute of a name wins, so the schema's own come
// before those of nested blocks that earlier statements build.
func resultsFirst(function *ast.FuncDecl) []ast.Node {
	if function.Body == nil || len(function.Body.List) == 0 {
		return nil
	}
	return []ast.Node{function.Body.List[len(function.Body.List)-1], function.Body}
}

// makesOneSubject reports whether a function looks like the constructor of one resource, data source or provider, as
// `func resourceQueue() *schema.Resource` does: it takes nothing, and returns a pointer to such a type.
func makesOneSubject(function *ast.FuncDecl) bool {
	signature := function.Type
	if signature.Params.NumFields() > 0 || signature.Results.NumFields() != 1 {
		return false
	}
	pointer, isPointer := signature.Results.List[0].Type.(*ast.StarExpr)
	return isPointer && isSchemaType(pointer.X)
}

// isSchemaType reports whether a type, as Go code writes it, is one in which the SDKs declare a subject, such as
// schema.Resource or schema.Provider. It goes by the name after the dot, since the package may be imported under any
// name.
func isSchemaType(written ast.Expr) bool {
	qualified, isQualified := written.(*ast.SelectorExpr)
	return isQualified && slices.Contains(schemaTypes, qualified.Sel.Name)
}

// enclosingFunctionOrSelf returns the function that holds a piece of code, or the piece itself outside any.
func enclosingFunctionOrSelf(piece code) code {
	if piece.function == nil {
		return piece
	}
	return piece.part(piece.function)
}
