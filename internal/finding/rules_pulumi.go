package finding

// The rules for Pulumi package schemas.
const (
	DependencyBumped        RuleID = "dependency-bumped"
	DependencyIncompatible  RuleID = "dependency-incompatible"
	PackageRenamed          RuleID = "package-renamed"
	ImportPathChanged       RuleID = "import-path-changed"
	ImportPathDeclared      RuleID = "import-path-declared"
	GoModuleMismatched      RuleID = "go-module-mismatched"
	GoModuleWrongMajor      RuleID = "go-module-wrong-major"
	GoNameChanged           RuleID = "go-name-changed"
	TokenRespelt            RuleID = "token-respelt"
	ModuleFormatChanged     RuleID = "module-format-changed"
	SDKNameChanged          RuleID = "sdk-name-changed"
	SDKTypeChanged          RuleID = "sdk-type-changed"
	LanguageDropped         RuleID = "language-dropped"
	TypeAdded               RuleID = "type-added"
	TypeRemoved             RuleID = "type-removed"
	TypeRenamed             RuleID = "type-renamed"
	OutputOptional          RuleID = "output-optional"
	OutputRequired          RuleID = "output-required"
	EnumNameChanged         RuleID = "enum-name-changed"
	ConstChanged            RuleID = "const-changed"
	DiscriminatorChanged    RuleID = "discriminator-changed"
	PlainEnabled            RuleID = "plain-enabled"
	MethodAdded             RuleID = "method-added"
	MethodRemoved           RuleID = "method-removed"
	ComponentChanged        RuleID = "component-changed"
	AliasAdded              RuleID = "alias-added"
	AliasRemoved            RuleID = "alias-removed"
	ReplacementDeclared     RuleID = "replacement-declared"
	SecretAdded             RuleID = "secret-added"
	EnvironmentDefaultAdded RuleID = "environment-default-added"
)

const unprovedGoModule = "The rule judges a repository's go.mod, not a change to a schema, so it has no witness. " +
	"Instead, a test has the go command fetch sample releases, and compares its answers with the rule's."

var pulumiRules = []Rule{
	{
		ID:       DependencyBumped,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Marks:    FitsPatch,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Dependencies bumped",
			Effect: "References lead to a compatible version of another package.",
		},
	},
	{
		ID:       DependencyIncompatible,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "Dependencies on another major version",
			Effect: "Values from the other package's old SDK no longer fit, so users have to upgrade both together.",
			Advice: "Move to it in a major version, and say so in the upgrade guide.",
			Remedy: "Upgrade that package in your program too.",
		},
	},
	{
		ID:       PackageRenamed,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Package renamed",
			Effect: "Every import and every token changes.",
			Advice: "Publish the new name as a new package, with aliases to the old tokens.",
			Remedy: newImports,
		},
	},
	{
		ID:       ImportPathChanged,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "Import paths changed",
			Effect: "Programs in that language have to change their imports.",
			Advice: "Change it only in a major version.",
			Remedy: newImports,
		},
	},
	{
		ID:       ImportPathDeclared,
		Formats:  onlyPulumi,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "Import paths set for another language",
			Effect: "The schema had settings only for other languages. If this one had an SDK all the same, its programs have to change their imports.",
			Advice: "If that SDK was published, keep its name until the next major version.",
			Remedy: newImports,
		},
	},
	{
		ID:       GoModuleMismatched,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Defect,
		Concerns: WhoCompiles,
		Says:     "has the Go import path {new}, but {about} declares the module {old}",
		Guidance: Guidance{
			Title:  "Go modules that disagree with the import path",
			Effect: "Go programs cannot fetch the SDK by its import path.",
			Advice: "Change the `module` line of the SDK's `go.mod` and `language.go.importBasePath` together.",
			Remedy: awaitFix,
		},
		Unproved: unprovedGoModule,
	},
	{
		ID:       GoModuleWrongMajor,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Defect,
		Concerns: WhoCompiles,
		Says:     "needs the Go module {new} for this major version, but {about} declares {old}",
		Guidance: Guidance{
			Title:  "Go modules of another major version",
			Effect: "Go programs cannot fetch the release, since from v2 on a module's path has to end in its major version.",
			Advice: "Give the `module` line of the SDK's `go.mod`, and `language.go.importBasePath`, the release's major version.",
			Remedy: awaitFix,
		},
		Unproved: unprovedGoModule,
	},
	{
		ID:       GoNameChanged,
		Formats:  onlyPulumi,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoCompiles,
		Says:     "is named {new} in Go instead of {old}",
		Guidance: Guidance{
			Title:  "Go names taken over",
			Effect: "Two members want one name in Go, and the generator renames the older one. Go programs that use it stop compiling.",
			Advice: "Give the new member another name, or tell Go users in the changelog.",
			Remedy: useNewName,
		},
	},
	{
		ID:       TokenRespelt,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Marks:    FitsPatch,
		Concerns: WhoUsesIt,
		Says:     "is now spelt {new}, and keeps its name in every SDK",
		Guidance: Guidance{
			Title:  "Tokens respelt",
			Effect: "The token differs only in a part that the SDKs drop. A resource also has an alias to the old one.",
		},
	},
	{
		ID:       ModuleFormatChanged,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoCompiles,
		Says:     "changed, which moves {new} member{s} to another module in every language",
		Guidance: Guidance{
			Title:  "Module format changed",
			Effect: "Members move to other SDK modules, though their tokens stay.",
			Advice: "Keep the old format until the next major version.",
			Remedy: newImports,
		},
	},
	{
		ID:       SDKNameChanged,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoCompiles,
		Says:     "is named {new} in C# instead of {old}",
		Guidance: Guidance{
			Title:  "SDK names changed",
			Effect: "Programs in that language that use the old name stop compiling.",
			Advice: "Keep the old name until the next major version.",
			Remedy: useNewName,
		},
		Unproved: "Only the C# SDK takes its names from the schema, and none of the engines compiles C#.",
	},
	{
		ID:       SDKTypeChanged,
		Formats:  onlyPulumi,
		Input:    Risky,
		Output:   Breaking,
		Marks:    AnyName,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "SDK types changed",
			Effect: "The provider still takes every old input, but programs that build one may need an edit. Code that reads an output as the old type stops compiling.",
			Advice: "For an input, mention it in the changelog. For an output, keep the type; an enum can gain values.",
			Remedy: "Update the code that builds or reads it, where that no longer compiles.",
		},
	},
	{
		ID:       LanguageDropped,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoUsesIt,
		Says:     "is no longer offered in {old}",
		Guidance: Guidance{
			Title:  "Languages dropped",
			Effect: "Programs in that language lose the member.",
			Advice: "Keep it in every language until the next major version.",
			Remedy: stopUsing,
		},
		Unproved: "An overlay is written by hand for each language, so no generated SDK holds it.",
	},
	{
		ID:       TypeAdded,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Marks:    Addition,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New types",
			Effect: "The SDKs export a new type.",
		},
	},
	{
		ID:       TypeRemoved,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Gone,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "Types removed",
			Effect: "Programs that name the type stop compiling.",
			Advice: "Keep the type until the next major version.",
			Remedy: stopUsing,
		},
	},
	{
		ID:       TypeRenamed,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Rename,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "Types renamed",
			Effect: "Programs that name the old type stop compiling.",
			Advice: "Keep the old token until the next major version.",
			Remedy: useNewName,
		},
	},
	{
		ID:       OutputOptional,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoCompiles,
		Says:     "may now be absent",
		Guidance: Guidance{
			Title:  "Outputs now optional",
			Effect: "Typed programs that read the output stop compiling until they handle its absence.",
			Advice: "Keep it required, with a zero value.",
			Remedy: "Handle its absence where you read it.",
		},
		Lenience: "A bridged provider takes optional outputs from upstream, in any release.",
	},
	{
		ID:       OutputRequired,
		Formats:  onlyPulumi,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoCompiles,
		Guidance: Guidance{
			Title:  "Outputs now always present",
			Effect: "The output is no longer a pointer, a nullable or an Optional, so code that treats it as one has to change.",
			Advice: "Mention it in the changelog for the users of those languages.",
			Remedy: "Update the code that handles its absence.",
		},
	},
	{
		ID:       EnumNameChanged,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoCompiles,
		Says:     "names the value {about} {new} instead of {old}",
		Guidance: Guidance{
			Title:  "Enum members renamed",
			Effect: "Programs that name the old constant stop compiling.",
			Advice: "Keep the old member, deprecated, beside one with the new name and the same value.",
			Remedy: useNewName,
		},
	},
	{
		ID:        ConstChanged,
		Formats:   onlyPulumi,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByConstraint,
		Says:      "is now fixed at {new} instead of {old}",
		Guidance: Guidance{
			Title:  "Constants changed",
			Effect: "Programs that write or expect the old value no longer match.",
			Advice: "Add a new type or property for the new value.",
			Remedy: useNewShape,
		},
		Unproved: "The Go SDK overwrites the value, and the YAML host does not check it. The TypeScript SDK has it as a literal type, but none of the engines compiles TypeScript.",
	},
	{
		ID:        DiscriminatorChanged,
		Formats:   onlyPulumi,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByConstraint,
		Guidance: Guidance{
			Title:  "Discriminators changed",
			Effect: "Values of the union are taken for another member, or for none.",
			Advice: "Keep the property and its mapping, and only add to them.",
			Remedy: useNewShape,
		},
		Unproved: "Neither the Go SDK nor the YAML host reads a discriminator. Its meaning lies in the provider.",
	},
	{
		ID:        PlainEnabled,
		Formats:   onlyPulumi,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByBeingLiteral,
		Says:      "now takes only plain values",
		Guidance: Guidance{
			Title:  "Inputs now plain",
			Effect: "Programs that pass another resource's output stop compiling.",
			Advice: "Keep taking outputs, or add a plain input beside this one.",
			Remedy: "Pass a plain value, not another resource's output.",
		},
	},
	{
		ID:       MethodAdded,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Marks:    Addition | Feature,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New methods",
			Effect: "Users can call something new on the resource.",
		},
	},
	{
		ID:       MethodRemoved,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Methods removed",
			Effect: "Programs that call it fail.",
			Advice: "Keep it and mark it deprecated until the next major version.",
			Remedy: stopUsing,
		},
	},
	{
		ID:       ComponentChanged,
		Formats:  onlyPulumi,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    HarmsState,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Components and custom resources swapped",
			Effect: "The resource has another base class, and its state does not carry over.",
			Advice: "Add the new form under a new token.",
			Remedy: "Read the preview before you deploy: the resource is created again.",
		},
	},
	{
		ID:       AliasAdded,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "is now an alias of {new}",
		Guidance: Guidance{
			Title:  "New aliases",
			Effect: "State stored under another token carries over.",
		},
	},
	{
		ID:        AliasRemoved,
		Formats:   onlyPulumi,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable | HarmsState,
		Concerns:  WhoStoresIt,
		DecidedBy: ByAlias,
		Says:      "is no longer an alias of {old}",
		Guidance: Guidance{
			Title:  "Aliases dropped",
			Effect: "A stack that still stores the old token recreates the resource.",
			Advice: "Keep the alias: it costs nothing.",
			Remedy: "Upgrade through a release that has the alias, or the resource is recreated.",
		},
	},
	{
		ID:       ReplacementDeclared,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Marks:    FitsPatch,
		Concerns: WhoUsesIt,
		Says:     "now says which inputs force replacement, and marks {new} existing ones",
		Guidance: Guidance{
			Title:  "First replacement marks",
			Effect: "The schema had no `willReplaceOnChanges`, and has begun to say what the provider does. An input that newly forces replacement cannot be told from the rest.",
		},
	},
	{
		ID:       SecretAdded,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "is now secret",
		Guidance: Guidance{
			Title:  "New secrets",
			Effect: "The value is encrypted in state and hidden in output.",
		},
	},
	{
		ID:       EnvironmentDefaultAdded,
		Formats:  onlyPulumi,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "now takes a default from the environment variable{s} {new}",
		Guidance: Guidance{
			Title:  "New environment defaults",
			Effect: "Users can supply the value through the environment.",
		},
	},
}
