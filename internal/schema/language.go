package schema

// Language is one that Pulumi makes SDKs for, as a schema's "language" block spells it.
type Language string

// The languages.
const (
	CSharp Language = "csharp"
	Go     Language = "go"
	Java   Language = "java"
	NodeJS Language = "nodejs"
	Python Language = "python"
	// YAML has no SDK, but a hand-written member can leave it out like any other.
	YAML Language = "yaml"
)

// SDKLanguages lists the languages that have an SDK.
func SDKLanguages() []Language { return []Language{CSharp, Go, Java, NodeJS, Python} }

var languageNames = map[Language]string{
	CSharp: "C#",
	Go:     "Go",
	Java:   "Java",
	NodeJS: "Node.js",
	Python: "Python",
	YAML:   "YAML",
}

// Name returns what people call the language: "C#" for csharp. One that is not known here keeps the schema's spelling.
func (l Language) Name() string {
	if name, known := languageNames[l]; known {
		return name
	}
	return string(l)
}
