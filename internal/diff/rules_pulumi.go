package diff

// The rules for Pulumi package schemas.
const (
	DependencyBumped        RuleID = "dependency-bumped"
	DependencyIncompatible  RuleID = "dependency-incompatible"
	PackageRenamed          RuleID = "package-renamed"
	ImportPathChanged       RuleID = "import-path-changed"
	ImportPathDeclared      RuleID = "import-path-declared"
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

var pulumiRules = []Rule{
	{
		ID: DependencyBumped, Title: "Dependencies bumped", Formats: onlyPulumi, Input: Safe, Output: Safe, Marks: FitsPatch,
		Effect: "References lead to a compatible version of another package.",
	},
	{
		ID: DependencyIncompatible, Title: "Dependencies on another major version", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoCompiles,
		Effect: "Values from the other package's old SDK no longer fit, so users have to upgrade both together.",
		Advice: "Move to it in a major version, and say so in the upgrade guide.",
		Remedy: "Upgrade that package in your program too.",
	},
	{
		ID: PackageRenamed, Title: "Package renamed", Formats: onlyPulumi, Input: Breaking, Output: Breaking,
		Effect: "Every import and every token changes.",
		Advice: "Publish the new name as a new package, with aliases to the old tokens.",
		Remedy: newImports,
	},
	{
		ID: ImportPathChanged, Title: "Import paths changed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoCompiles,
		Effect: "Programs in that language have to change their imports.",
		Advice: "Change it only in a major version.",
		Remedy: newImports,
	},
	{
		ID: ImportPathDeclared, Title: "Import paths set for another language", Formats: onlyPulumi, Input: Risky, Output: Risky, Marks: Notable, Concerns: WhoCompiles,
		Effect: "The schema had settings only for other languages. If this one had an SDK all the same, its programs have to change their imports.",
		Advice: "If that SDK was published, keep its name until the next major version.",
		Remedy: newImports,
	},
	{
		ID: GoNameChanged, Title: "Go names taken over", Formats: onlyPulumi, Input: Risky, Output: Risky, Marks: Notable, Concerns: WhoCompiles,
		Effect: "Two members want one name in Go, and the generator renames the older one. Go programs that use it stop compiling.",
		Advice: "Give the new member another name, or tell Go users in the changelog.",
		Remedy: useNewName,
	},
	{
		ID: TokenRespelt, Title: "Tokens respelt", Formats: onlyPulumi, Input: Safe, Output: Safe, Marks: FitsPatch,
		Effect: "The token differs only in a part that the SDKs drop. A resource also has an alias to the old one.",
	},
	{
		ID: ModuleFormatChanged, Title: "Module format changed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoCompiles,
		Effect: "Members move to other SDK modules, though their tokens stay.",
		Advice: "Keep the old format until the next major version.",
		Remedy: newImports,
	},
	{
		ID: SDKNameChanged, Title: "SDK names changed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoCompiles,
		Effect:   "Programs in that language that use the old name stop compiling.",
		Advice:   "Keep the old name until the next major version.",
		Remedy:   useNewName,
		Unproved: "Only the C# SDK takes its names from the schema, and none of the engines compiles C#.",
	},
	{
		ID: SDKTypeChanged, Title: "SDK types changed", Formats: onlyPulumi, Input: Risky, Output: Breaking, Marks: AnyName, Concerns: WhoCompiles,
		Effect: "The provider still takes every old input, but programs that build one may need an edit. Code that reads an output as the old type stops compiling.",
		Advice: "For an input, mention it in the changelog. For an output, keep the type; an enum can gain values.",
		Remedy: "Update the code that builds or reads it, where that no longer compiles.",
	},
	{
		ID: LanguageDropped, Title: "Languages dropped", Formats: onlyPulumi, Input: Breaking, Output: Breaking,
		Effect:   "Programs in that language lose the member.",
		Advice:   "Keep it in every language until the next major version.",
		Remedy:   stopUsing,
		Unproved: "An overlay is written by hand for each language, so no generated SDK holds it.",
	},
	{
		ID: TypeAdded, Title: "New types", Formats: onlyPulumi, Input: Safe, Output: Safe, Marks: Addition,
		Effect: "The SDKs export a new type.",
	},
	{
		ID: TypeRemoved, Title: "Types removed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Marks: Gone, Concerns: WhoCompiles,
		Effect: "Programs that name the type stop compiling.",
		Advice: "Keep the type until the next major version.",
		Remedy: stopUsing,
	},
	{
		ID: TypeRenamed, Title: "Types renamed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Marks: Rename, Concerns: WhoCompiles,
		Effect: "Programs that name the old type stop compiling.",
		Advice: "Keep the old token until the next major version.",
		Remedy: useNewName,
	},
	{
		ID: OutputOptional, Title: "Outputs now optional", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoCompiles,
		Effect:   "Typed programs that read the output stop compiling until they handle its absence.",
		Advice:   "Keep it required, with a zero value.",
		Lenience: "A bridged provider takes optional outputs from upstream, in any release.",
		Remedy:   "Handle its absence where you read it.",
	},
	{
		ID: OutputRequired, Title: "Outputs now always present", Formats: onlyPulumi, Input: Risky, Output: Risky, Marks: Notable, Concerns: WhoCompiles,
		Effect: "The output is no longer a pointer, a nullable or an Optional, so code that treats it as one has to change.",
		Advice: "Mention it in the changelog for the users of those languages.",
		Remedy: "Update the code that handles its absence.",
	},
	{
		ID: EnumNameChanged, Title: "Enum members renamed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoCompiles,
		Effect: "Programs that name the old constant stop compiling.",
		Advice: "Keep the old member, deprecated, beside one with the new name and the same value.",
		Remedy: useNewName,
	},
	{
		ID: ConstChanged, Title: "Constants changed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoHasAnOldValue,
		Effect:   "Programs that write or expect the old value no longer match.",
		Advice:   "Add a new type or property for the new value.",
		Remedy:   useNewShape,
		Unproved: "The Go SDK overwrites the value, and the YAML host does not check it. The TypeScript SDK has it as a literal type, but none of the engines compiles TypeScript.",
	},
	{
		ID: DiscriminatorChanged, Title: "Discriminators changed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoHasAnOldValue,
		Effect:   "Values of the union are taken for another member, or for none.",
		Advice:   "Keep the property and its mapping, and only add to them.",
		Remedy:   useNewShape,
		Unproved: "Neither the Go SDK nor the YAML host reads a discriminator. Its meaning lies in the provider.",
	},
	{
		ID: PlainEnabled, Title: "Inputs now plain", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Concerns: WhoHasAnOldValue,
		Effect: "Programs that pass another resource's output stop compiling.",
		Advice: "Keep taking outputs, or add a plain input beside this one.",
		Remedy: "Pass a plain value, not another resource's output.",
	},
	{
		ID: MethodAdded, Title: "New methods", Formats: onlyPulumi, Input: Safe, Output: Safe, Marks: Addition | Feature,
		Effect: "Users can call something new on the resource.",
	},
	{
		ID: MethodRemoved, Title: "Methods removed", Formats: onlyPulumi, Input: Breaking, Output: Breaking, Marks: Removal,
		Effect: "Programs that call it fail.",
		Advice: "Keep it and mark it deprecated until the next major version.",
		Remedy: stopUsing,
	},
	{
		ID: ComponentChanged, Title: "Components and custom resources swapped", Formats: onlyPulumi, Input: Breaking, Output: Breaking,
		Effect: "The resource has another base class, and its state does not carry over.",
		Advice: "Add the new form under a new token.",
		Remedy: "Read the preview before you deploy: the resource is created again.",
	},
	{
		ID: AliasAdded, Title: "New aliases", Formats: onlyPulumi, Input: Safe, Output: Safe,
		Effect: "State stored under another token carries over.",
	},
	{
		ID: AliasRemoved, Title: "Aliases dropped", Formats: onlyPulumi, Input: Risky, Output: Risky, Marks: Notable, Concerns: WhoStoresIt,
		Effect: "A stack that still stores the old token recreates the resource.",
		Advice: "Keep the alias: it costs nothing.",
		Remedy: "Upgrade through a release that has the alias, or the resource is recreated.",
	},
	{
		ID: ReplacementDeclared, Title: "First replacement marks", Formats: onlyPulumi, Input: Safe, Output: Safe, Marks: FitsPatch,
		Effect: "The schema had no willReplaceOnChanges, and has begun to say what the provider does. An input that newly forces replacement cannot be told from the rest.",
	},
	{
		ID: SecretAdded, Title: "New secrets", Formats: onlyPulumi, Input: Safe, Output: Safe,
		Effect: "The value is encrypted in state and hidden in output.",
	},
	{
		ID: EnvironmentDefaultAdded, Title: "New environment defaults", Formats: onlyPulumi, Input: Safe, Output: Safe,
		Effect: "Users can supply the value through the environment.",
	},
}
