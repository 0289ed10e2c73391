package finding

import "github.com/schemarelease/schemarelease/internal/schema"

// Term is a fact that names the aspect of a subject that changed, such as its short names. Like a Form's,
// its value is a frozen key that goes into cause IDs. Package phrase has the words that people read for each.
type Term string

// Nesting is how many of a Terraform block there may be, and how they are held.
const Nesting Term = "nesting"

// The terms for Kubernetes' kinds, and for how the API server merges their fields.
const (
	PluralName      Term = "plural"
	SingularName    Term = "singular"
	KindName        Term = "kind"
	ListKindName    Term = "list kind"
	ShortName       Term = "short name"
	Subresource     Term = "subresource"
	SelectableField Term = "selectable field"
	ListType        Term = "list type"
	ListMapKeys     Term = "list map keys"
	MapType         Term = "map type"
	PatchStrategy   Term = "patch strategy"
	PatchMergeKey   Term = "patch merge key"
)

// The terms for the settings that decide how a Pulumi SDK is imported.
const (
	GoImportPath        Term = "Go import path"
	GoPackageName       Term = "Go package name"
	GoPackage           Term = "Go package"
	NodePackageName     Term = "Node.js package name"
	NodeModule          Term = "Node.js module"
	PythonPackageName   Term = "Python package name"
	PythonModule        Term = "Python module"
	CSharpRootNamespace Term = "C# root namespace"
	CSharpNamespace     Term = "C# namespace"
	JavaBasePackage     Term = "Java base package"
	JavaPackage         Term = "Java package"
)

// importSetting is a key in one language's block of a Pulumi schema.
type importSetting struct {
	language schema.Language
	key      string
}

var importTerms = map[importSetting]Term{
	{schema.Go, "importBasePath"}:          GoImportPath,
	{schema.Go, "rootPackageName"}:         GoPackageName,
	{schema.Go, "moduleToPackage"}:         GoPackage,
	{schema.NodeJS, "packageName"}:         NodePackageName,
	{schema.NodeJS, "moduleToPackage"}:     NodeModule,
	{schema.Python, "packageName"}:         PythonPackageName,
	{schema.Python, "moduleNameOverrides"}: PythonModule,
	{schema.CSharp, "rootNamespace"}:       CSharpRootNamespace,
	{schema.CSharp, "namespaces"}:          CSharpNamespace,
	{schema.Java, "basePackage"}:           JavaBasePackage,
	{schema.Java, "packages"}:              JavaPackage,
}

// TermOfImport returns the term by which a finding names a setting of a Pulumi SDK, such as GoImportPath for Go's importBasePath.
func TermOfImport(setting schema.Import) Term {
	return importTerms[importSetting{setting.Language, setting.Setting}]
}
