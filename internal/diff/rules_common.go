package diff

// The rules that several formats share.
const (
	SchemaAdded         RuleID = "schema-added"
	SchemaRemoved       RuleID = "schema-removed"
	ResourceAdded       RuleID = "resource-added"
	ResourceRemoved     RuleID = "resource-removed"
	ResourceRenamed     RuleID = "resource-renamed"
	FunctionAdded       RuleID = "function-added"
	FunctionRemoved     RuleID = "function-removed"
	FunctionRenamed     RuleID = "function-renamed"
	SignatureChanged    RuleID = "signature-changed"
	PropertyAdded       RuleID = "property-added"
	PropertyRemoved     RuleID = "property-removed"
	PropertyRenamed     RuleID = "property-renamed"
	RequiredInputAdded  RuleID = "required-input-added"
	InputRequired       RuleID = "input-required"
	InputOptional       RuleID = "input-optional"
	TypeChanged         RuleID = "type-changed"
	TypeWidened         RuleID = "type-widened"
	TypeNarrowed        RuleID = "type-narrowed"
	CardinalityChanged  RuleID = "cardinality-changed"
	EnumValueAdded      RuleID = "enum-value-added"
	EnumValueRemoved    RuleID = "enum-value-removed"
	EnumIntroduced      RuleID = "enum-introduced"
	EnumLifted          RuleID = "enum-lifted"
	ConstraintTightened RuleID = "constraint-tightened"
	ConstraintLoosened  RuleID = "constraint-loosened"
	DefaultChanged      RuleID = "default-changed"
	ReplacementForced   RuleID = "replacement-forced"
	ReplacingInputAdded RuleID = "replacing-input-added"
	SecretRemoved       RuleID = "secret-removed"
	Deprecated          RuleID = "deprecated"
	DeprecationLifted   RuleID = "deprecation-lifted"
	ReferenceBroken     RuleID = "reference-broken"
	UnexplainedChange   RuleID = "unexplained-change"
)

var commonRules = []Rule{
	{
		ID: SchemaAdded, Title: "New schemas", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect:   "The repository has a schema that the baseline lacks.",
		Unproved: "There is no old schema, so nothing was written against one.",
	},
	{
		ID: SchemaRemoved, Title: "Schemas removed", Formats: everyFormat, Input: Breaking, Output: Breaking,
		Effect:   "Everything that the schema declared is gone.",
		Advice:   "Restore it. If it only moved, give its new path the old name in the config.",
		Remedy:   "Stop using what it declared before upgrading.",
		Event:    "Removed in",
		Unproved: "There is no new schema for an engine to load. The witnesses of resource-removed and crd-removed show what happens to each member.",
	},
	{
		ID: ResourceAdded, Title: "New resources", Formats: providers, Input: Safe, Output: Safe, Marks: Addition | Feature,
		Effect: "Users can declare something new.",
	},
	{
		ID: ResourceRemoved, Title: "Resources removed", Formats: providers, Input: Breaking, Output: Breaking, Marks: Removal | Gone,
		Effect: "Programs that declare it fail, and what is in state can no longer be managed.",
		Advice: "Keep it and mark it deprecated until the next major version.",
		Remedy: "Remove it from your code and your state before upgrading.",
	},
	{
		ID: ResourceRenamed, Title: "Resources renamed", Formats: providers, Input: Breaking, Output: Breaking, Marks: Removal | Rename,
		Effect: "Programs that use the old name fail. Without an alias or a state move, the resource is recreated.",
		Advice: "Keep the old name, deprecated, beside the new one, and carry state over with an alias or a state mover.",
		Remedy: useNewName,
	},
	{
		ID: FunctionAdded, Title: "New functions", Formats: providers, Input: Safe, Output: Safe, Marks: Addition | Feature,
		Effect: "Users can call something new.",
	},
	{
		ID: FunctionRemoved, Title: "Functions removed", Formats: providers, Input: Breaking, Output: Breaking, Marks: Removal | Gone,
		Effect: "Programs that call it fail.",
		Advice: "Keep it and mark it deprecated until the next major version.",
		Remedy: stopUsing,
	},
	{
		ID: FunctionRenamed, Title: "Functions renamed", Formats: providers, Input: Breaking, Output: Breaking, Marks: Removal | Rename,
		Effect: "Programs that call the old name fail.",
		Advice: "Keep the old name, deprecated, beside the new one.",
		Remedy: useNewName,
	},
	{
		ID: SignatureChanged, Title: "Function signatures changed", Formats: providers, Input: Breaking, Output: Breaking,
		Effect: "Existing calls no longer fit the function's arguments or its result.",
		Advice: "Add a new function, and deprecate this one.",
		Remedy: "Update each call.",
	},
	{
		ID: PropertyAdded, Title: "New properties", Formats: everyFormat, Input: Safe, Output: Safe, Marks: Addition | Optional,
		Effect: "There is a new optional input or a new output.",
	},
	{
		ID: PropertyRemoved, Title: "Properties removed", Formats: everyFormat, Input: Breaking, Output: Breaking, Marks: Removal | Gone,
		Effect: "Whatever sets or reads the property fails, or loses its value.",
		Advice: "Keep it and mark it deprecated until the next major version.",
		Remedy: stopUsing,
	},
	{
		ID: PropertyRenamed, Title: "Properties renamed", Formats: everyFormat, Input: Breaking, Output: Breaking, Marks: Removal | Rename,
		Effect: "Whatever uses the old name fails, or loses its value.",
		Advice: "Accept both names, and mark the old one deprecated until the next major version.",
		Remedy: useNewName,
	},
	{
		ID: RequiredInputAdded, Title: "New required inputs", Formats: everyFormat, Input: Breaking, Output: Breaking, Marks: Addition, Concerns: WhoLeavesItOut,
		Effect: "Everything written before lacks the input, and is refused.",
		Advice: "Make it optional, with a default that keeps the old behaviour.",
		Remedy: nowSet,
	},
	{
		ID: InputRequired, Title: "Inputs now required", Formats: everyFormat, Input: Breaking, Output: Breaking, Concerns: WhoLeavesItOut,
		Effect: "Whatever leaves the input out is refused.",
		Advice: "Keep it optional and warn when it is missing, until the next major version.",
		Remedy: nowSet,
	},
	{
		ID: InputOptional, Title: "Inputs no longer required", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect: "Users may leave the input out.",
	},
	{
		ID: TypeChanged, Title: "Types changed", Formats: everyFormat, Input: Breaking, Output: Breaking, Marks: AnyName, Concerns: WhoHasItsOldShape,
		Effect: "Values and expressions written for the old type are refused, or mean something else.",
		Advice: "Add a property with the new type, and deprecate this one.",
		Remedy: useNewShape,
	},
	{
		ID: TypeWidened, Title: "Types widened", Formats: everyFormat, Input: Safe, Output: Breaking, Marks: AnyName, Concerns: WhoHasItsOldShape,
		Effect: "An input takes more than before. Code that reads an output meets values that it cannot handle.",
		Advice: "For an output, add a property with the wider type.",
		Remedy: "Handle the new types where you read it.",
	},
	{
		ID: TypeNarrowed, Title: "Types narrowed", Formats: everyFormat, Input: Breaking, Output: Safe, Marks: AnyName, Concerns: WhoHasItsOldShape,
		Effect: "Some values that an input took are refused. An output only becomes more precise, though Pulumi's typed SDKs give it another type.",
		Advice: "For an input, keep taking the old values until the next major version.",
		Remedy: checkValues,
	},
	{
		ID: CardinalityChanged, Title: "Lists and single values swapped", Formats: everyFormat, Input: Breaking, Output: Breaking, Concerns: WhoHasItsOldShape,
		Effect: "Whatever sets or reads the property has to add or drop the list.",
		Advice: "Keep the old shape, and add a property for the new one. In a bridged provider, pin MaxItemsOne.",
		Remedy: useNewShape,
	},
	{
		ID: EnumValueAdded, Title: "New enum values", Formats: withValues, Input: Safe, Output: Safe, Marks: AnyName,
		Effect: "There is a new value.",
	},
	{
		ID: EnumValueRemoved, Title: "Enum values removed", Formats: withValues, Input: Breaking, Output: Risky, Marks: Removal, Concerns: WhoHasAnOldValue,
		Effect: "An input that holds the value is refused. An output only becomes more precise, but code that names the value's constant stops compiling.",
		Advice: "Keep the value, deprecated, until the next major version.",
		Remedy: checkValues,
	},
	{
		ID: EnumIntroduced, Title: "Free values limited to an enum", Formats: withValues, Input: Breaking, Output: Breaking, Marks: AnyName, Concerns: WhoHasAnOldValue,
		Effect: "An input that holds any other value is refused. A Pulumi output gets another type, so code that reads it stops compiling.",
		Advice: "Keep taking other values; in Pulumi, offer the enum in a union with its base type.",
		Remedy: checkValues,
	},
	{
		ID: EnumLifted, Title: "Enums lifted", Formats: kubernetesAll, Input: Safe, Output: Safe,
		Effect: "Any value of the base type is allowed. In Pulumi, where an enum is a type, this is sdk-type-changed.",
	},
	{
		ID: ConstraintTightened, Title: "Constraints tightened", Formats: everyFormat, Input: Breaking, Output: Safe, Marks: AnyName, Concerns: WhoHasAnOldValue,
		Effect: "Some values that were accepted are refused.",
		Advice: "Keep the old limit and warn about values beyond the new one, until the next major version.",
		Remedy: checkValues,
	},
	{
		ID: ConstraintLoosened, Title: "Constraints loosened", Formats: everyFormat, Input: Safe, Output: Safe, Marks: AnyName,
		Effect: "Everything that was accepted still is.",
	},
	{
		ID: DefaultChanged, Title: "Defaults changed", Formats: everyFormat, Input: Risky, Output: Risky, Marks: Notable, Concerns: WhoLeavesItOut,
		Effect: "Users who leave the value out may get other behaviour, or see a diff that they did not cause.",
		Advice: "Keep the old default, or say in the changelog how to get the old behaviour.",
		Remedy: "Set it yourself to keep the old behaviour.",
	},
	{
		ID: ReplacementForced, Title: "Changes now force replacement", Formats: providers, Input: Risky, Output: Risky, Marks: Notable, Concerns: WhoSetsIt,
		Effect: "Editing the property deletes and recreates the resource.",
		Advice: "Say so in the changelog.",
		Remedy: "Read the preview or plan before you deploy a change to it.",
	},
	{
		ID: ReplacingInputAdded, Title: "New defaults that force replacement", Formats: providers, Input: Risky, Output: Risky, Marks: Addition | Notable, Concerns: WhoLeavesItOut,
		Effect: "Existing resources lack the input and get its default, so the upgrade alone can delete and recreate them.",
		Advice: "Drop the default, or check that the provider takes a missing value for it.",
		Remedy: "Read the preview or plan before you deploy.",
	},
	{
		ID: SecretRemoved, Title: "Secrets exposed", Formats: providers, Input: Risky, Output: Risky, Marks: Notable,
		Effect: "The value can now show in plain text in plans, logs or state.",
		Advice: "Keep it secret unless it can never hold anything confidential.",
		Remedy: "Check where plans, logs and state can show it.",
	},
	{
		ID: Deprecated, Title: "Deprecations", Formats: everyFormat, Input: Safe, Output: Safe, Marks: Deprecation,
		Effect: "It still works, and users are warned.",
		Advice: "Name the replacement in the deprecation message and in the changelog.",
		Remedy: "Move away from it before a later release removes it.",
	},
	{
		ID: DeprecationLifted, Title: "No longer deprecated", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect: "Users are no longer warned.",
	},
	{
		ID: ReferenceBroken, Title: "Broken references", Formats: withReferences, Input: Breaking, Output: Breaking, Marks: Defect,
		Effect: "SDKs and clients cannot be generated from the schema.",
		Advice: "Restore the definition, or correct the references to it.",
		Remedy: awaitFix,
	},
	{
		ID: UnexplainedChange, Title: "Changes that no rule explains", Formats: everyFormat, Input: Risky, Output: Risky,
		Effect:   "The effect on users is not known.",
		Advice:   "Read the change, and waive it if it is harmless.",
		Remedy:   "Try the upgrade on a copy first.",
		Unproved: "It stands for any change that no other rule knows.",
	},
}
