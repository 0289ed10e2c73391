package finding

import "github.com/schemarelease/schemarelease/internal/schema"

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
		ID:       SchemaAdded,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New schemas",
			Effect: "The repository has a schema that the baseline lacks.",
		},
		Unproved: "There is no old schema, so nothing was written against one.",
	},
	{
		ID:        SchemaRemoved,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Guidance: Guidance{
			Title:  "Schemas removed",
			Effect: "Everything that the schema declared is gone.",
			Advice: "Restore it. If it only moved, give its new path the old name in the config.",
			Remedy: "Stop using what it declared before upgrading.",
		},
		Event:    "Removed in",
		Unproved: "There is no new schema for an engine to load. The witnesses of resource-removed and crd-removed show what happens to each member.",
	},
	{
		ID:       ResourceAdded,
		Formats:  providers,
		Input:    Safe,
		Output:   Safe,
		Marks:    Addition | Feature,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New resources",
			Effect: "Users can declare something new.",
		},
	},
	{
		ID:       ResourceRemoved,
		Formats:  providers,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal | Gone,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Resources removed",
			Effect: "Code that declares it fails, and what is in state can no longer be managed.",
			Advice: "Keep it and mark it deprecated until the next major version.",
			Remedy: "Remove it from your code and your state before upgrading.",
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "Programs that declare it fail, and what is in state can no longer be managed.",
			},
			schema.Terraform: {
				Effect: "Configurations that declare it fail, and a resource that is in state can no longer be managed.",
				Remedy: "Remove it from your configuration and your state before upgrading.",
			},
		},
	},
	{
		ID:       ResourceRenamed,
		Formats:  providers,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal | Rename,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Resources renamed",
			Effect: "Code that uses the old name fails, and the resource is recreated unless its state is carried over.",
			Advice: "Keep the old name, deprecated, beside the new one, and carry state over.",
			Remedy: useNewName,
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "Programs that use the old name fail. Without an alias, the resource is recreated.",
				Advice: "Keep the old name, deprecated, beside the new one, and carry state over with an alias.",
			},
			schema.Terraform: {
				Effect: "Configurations that use the old name fail. Unless its state is moved, the resource is recreated.",
				Advice: "Keep the old name, deprecated, beside the new one, and add a state mover so that `moved` blocks work.",
			},
		},
	},
	{
		ID:       FunctionAdded,
		Formats:  providers,
		Input:    Safe,
		Output:   Safe,
		Marks:    Addition | Feature,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New functions",
			Effect: "Users can call something new.",
		},
	},
	{
		ID:       FunctionRemoved,
		Formats:  providers,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal | Gone,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Functions removed",
			Effect: "Code that calls it fails.",
			Advice: "Keep it and mark it deprecated until the next major version.",
			Remedy: stopUsing,
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "Programs that call it fail.",
			},
			schema.Terraform: {
				Effect: "Configurations that call it fail.",
			},
		},
	},
	{
		ID:       FunctionRenamed,
		Formats:  providers,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal | Rename,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Functions renamed",
			Effect: "Code that calls the old name fails.",
			Advice: "Keep the old name, deprecated, beside the new one.",
			Remedy: useNewName,
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "Programs that call the old name fail.",
			},
			schema.Terraform: {
				Effect: "Configurations that call the old name fail.",
			},
		},
	},
	{
		ID:       SignatureChanged,
		Formats:  providers,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Function signatures changed",
			Effect: "Existing calls no longer fit the function's arguments or its result.",
			Advice: "Add a new function, and deprecate this one.",
			Remedy: "Update each call.",
		},
	},
	{
		ID:       PropertyAdded,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Marks:    Addition | Optional,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New properties",
			Effect: "There is a new optional input or a new output.",
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "New attributes and blocks",
				Effect: "There is a new optional argument, or a new attribute to read.",
			},
			schema.Kubernetes: {
				Title:  "New fields",
				Effect: "Objects may have a new optional field.",
			},
		},
	},
	{
		ID:        PropertyRemoved,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Removal | Gone,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive, Usually: objections{schema.Pruned}},
		Guidance: Guidance{
			Title:  "Properties removed",
			Effect: "Whatever sets or reads the property fails, or loses its value.",
			Advice: "Keep it and mark it deprecated until the next major version.",
			Remedy: stopUsing,
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "Attributes and blocks removed",
				Effect: "Configurations that set or read it fail.",
			},
			schema.Kubernetes: {
				Title:  "Fields removed",
				Effect: "The server drops the field or refuses it, and clients that read it find nothing.",
			},
		},
	},
	{
		ID:       PropertyRenamed,
		Formats:  everyFormat,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal | Rename,
		Concerns: WhoUsesIt,
		Admission: Admission{
			Outcome:   Inconclusive,
			Usually:   objections{schema.Pruned},
			Sometimes: objections{schema.Missing},
		},
		Guidance: Guidance{
			Title:  "Properties renamed",
			Effect: "Whatever uses the old name fails, or loses its value.",
			Advice: "Accept both names, and mark the old one deprecated until the next major version.",
			Remedy: useNewName,
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "Attributes and blocks renamed",
				Effect: "Configurations that use the old name fail.",
			},
			schema.Kubernetes: {
				Title:  "Fields renamed",
				Effect: "The server drops the old name or refuses it, and clients that read it find nothing.",
			},
		},
	},
	{
		ID:       RequiredInputAdded,
		Formats:  everyFormat,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Addition,
		Concerns: WhoLeavesItOut,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.Missing},
			Sometimes: objections{schema.BreaksRule},
		},
		Guidance: Guidance{
			Title:  "New required inputs",
			Effect: "Everything written before lacks the input, and is refused.",
			Advice: "Make it optional, with a default that keeps the old behaviour.",
			Remedy: nowSet,
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "New required arguments",
				Effect: "Every existing configuration lacks the argument, and is refused.",
			},
			schema.Kubernetes: {
				Title:  "New required fields",
				Effect: "Every existing manifest lacks the field, and is refused.",
			},
		},
	},
	{
		ID:       InputRequired,
		Formats:  everyFormat,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Provable,
		Concerns: WhoLeavesItOut,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.Missing},
			Sometimes: objections{schema.BreaksRule},
		},
		Guidance: Guidance{
			Title:  "Inputs now required",
			Effect: "Whatever leaves the input out is refused.",
			Advice: "Keep it optional and warn when it is missing, until the next major version.",
			Remedy: nowSet,
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "Arguments now required",
				Effect: "Configurations that leave the argument out are refused.",
			},
			schema.Kubernetes: {
				Title:  "Fields now required",
				Effect: "Objects that leave the field out are refused.",
			},
		},
	},
	{
		ID:       InputOptional,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "is no longer required",
		Guidance: Guidance{
			Title:  "Inputs no longer required",
			Effect: "Users may leave the input out.",
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "Arguments no longer required",
				Effect: "Configurations may leave the argument out.",
			},
			schema.Kubernetes: {
				Title:  "Fields no longer required",
				Effect: "Manifests may leave the field out.",
			},
		},
	},
	{
		ID:        TypeChanged,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     AnyName,
		Concerns:  WhoHasItsOldShape,
		DecidedBy: ByType,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.Mistyped},
			Sometimes: objections{schema.Pruned, schema.Invalid},
		},
		Guidance: Guidance{
			Title:  "Types changed",
			Effect: "Values and expressions written for the old type are refused, or mean something else.",
			Advice: "Add a property with the new type, and deprecate this one.",
			Remedy: useNewShape,
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Advice: "Add an attribute with the new type, and deprecate this one.",
			},
			schema.Kubernetes: {
				Effect: "Manifests and stored objects that hold the old type are refused.",
				Advice: "Add a field with the new type, and deprecate this one.",
			},
		},
	},
	{
		ID:        TypeWidened,
		Formats:   everyFormat,
		Input:     Safe,
		Output:    Breaking,
		Marks:     AnyName,
		Concerns:  WhoHasItsOldShape,
		DecidedBy: ByType,
		Admission: Admission{Outcome: Conclusive},
		Guidance: Guidance{
			Title:  "Types widened",
			Effect: "An input takes more than before. Code that reads an output meets values that it cannot handle.",
			Advice: "For an output, add a property with the wider type.",
			Remedy: "Handle the new types where you read it.",
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Effect: "An argument takes more than before. Expressions that read an attribute meet values that they cannot handle.",
				Advice: "For a computed attribute, add another with the wider type.",
			},
			schema.Kubernetes: {
				Effect: "A field takes more than before. Clients that read it meet values that they cannot handle.",
				Advice: "For a field that clients read, add another with the wider type.",
			},
		},
	},
	{
		ID:        TypeNarrowed,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Safe,
		Marks:     AnyName,
		Concerns:  WhoHasItsOldShape,
		DecidedBy: ByType,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.Mistyped},
			Sometimes: objections{schema.Invalid},
		},
		Guidance: Guidance{
			Title:  "Types narrowed",
			Effect: "Some values that an input took are refused. An output only becomes more precise.",
			Advice: "For an input, keep taking the old values until the next major version.",
			Remedy: checkValues,
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "Some values that an input took are refused. An output only becomes more precise, though the typed SDKs give it another type.",
			},
			schema.Terraform: {
				Effect: "Some values that an argument took are refused. A computed attribute only becomes more precise.",
				Advice: "For an argument, keep taking the old values until the next major version.",
			},
			schema.Kubernetes: {
				Effect: "Objects that hold a value of the old type may be refused.",
				Advice: "Keep taking the old values until the next major version.",
			},
		},
	},
	{
		ID:        CardinalityChanged,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoHasItsOldShape,
		DecidedBy: ByType,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.Mistyped, schema.Pruned},
			Sometimes: objections{schema.Missing},
		},
		Guidance: Guidance{
			Title:  "Lists and single values swapped",
			Effect: "Whatever sets or reads the property has to add or drop the list.",
			Advice: "Keep the old shape, and add a property for the new one.",
			Remedy: useNewShape,
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Advice: "Keep the old shape, and add a property for the new one. In a bridged provider, pin `MaxItemsOne`.",
			},
			schema.Terraform: {
				Effect: "Configurations that set or read it have to add or drop the list.",
				Advice: "Keep the old shape, and add an attribute for the new one.",
			},
			schema.Kubernetes: {
				Effect: "Manifests and clients that set or read the field have to add or drop the list.",
				Advice: "Keep the old shape, and add a field for the new one.",
			},
		},
	},
	{
		ID:       EnumValueAdded,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Marks:    AnyName,
		Concerns: WhoUsesIt,
		Says:     "gained the value{s} {new}",
		Guidance: Guidance{
			Title:  "New enum values",
			Effect: "There is a new value.",
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {Title: "New choices"},
		},
	},
	{
		ID:        EnumValueRemoved,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Risky,
		Marks:     Removal | Provable,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByEnum,
		Admission: Admission{Outcome: Conclusive, Usually: objections{schema.NotInEnum}},
		Says:      "lost the value{s} {old}",
		Guidance: Guidance{
			Title:  "Enum values removed",
			Effect: "An input that holds the value is refused. An output only becomes more precise, but code that names the value's constant stops compiling.",
			Advice: "Keep the value, deprecated, until the next major version.",
			Remedy: checkValues,
		},
		In: map[schema.Format]Guidance{
			schema.Terraform: {
				Title:  "Choices removed",
				Effect: "Configurations that hold the value are refused.",
				Advice: "Keep taking the value, with a warning, until the next major version.",
			},
			schema.Kubernetes: {
				Effect: "Objects that hold the value are refused, and clients that expect it no longer get it.",
			},
		},
	},
	{
		ID:        EnumIntroduced,
		Formats:   withValues,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     AnyName | Provable,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByEnum,
		Admission: Admission{Outcome: Conclusive, Usually: objections{schema.NotInEnum}},
		Says:      "now takes only the value{s} {new}",
		Guidance: Guidance{
			Title:  "Free values limited to an enum",
			Effect: "An input that holds any other value is refused.",
			Advice: "Keep taking other values until the next major version.",
			Remedy: checkValues,
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "An input that holds any other value is refused. An output gets another type, so code that reads it stops compiling.",
				Advice: "Offer the enum in a union with its base type, so that other values are still taken.",
			},
			schema.Kubernetes: {
				Effect: "Objects that hold any other value are refused.",
			},
		},
	},
	{
		ID:       EnumLifted,
		Formats:  kubernetesAll,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "is no longer limited to a list of values",
		Guidance: Guidance{
			Title:  "Enums lifted",
			Effect: "Any value of the base type is allowed.",
		},
	},
	{
		ID:        ConstraintTightened,
		Formats:   everyFormat,
		Input:     Breaking,
		Output:    Safe,
		Marks:     AnyName | Provable,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByConstraint,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.Invalid},
			Sometimes: objections{schema.Missing, schema.Mistyped, schema.Repeated},
		},
		Guidance: Guidance{
			Title:  "Constraints tightened",
			Effect: "Some values that were accepted are refused.",
			Advice: "Keep the old limit and warn about values beyond the new one, until the next major version.",
			Remedy: checkValues,
		},
	},
	{
		ID:       ConstraintLoosened,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Marks:    AnyName,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Constraints loosened",
			Effect: "Everything that was accepted still is.",
		},
	},
	{
		ID:       DefaultChanged,
		Formats:  everyFormat,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable | Provable,
		Concerns: WhoLeavesItOut,
		Admission: Admission{
			Outcome:   Inconclusive,
			Sometimes: objections{schema.NotInEnum, schema.BreaksRule, schema.Invalid},
		},
		Guidance: Guidance{
			Title:  "Defaults changed",
			Effect: "Users who leave the value out may get other behaviour, or see a diff that they did not cause.",
			Advice: "Keep the old default, or say in the changelog how to get the old behaviour.",
			Remedy: "Set it yourself to keep the old behaviour.",
		},
		OnceProved: Guidance{
			Effect: "Some objects that leave the value out are now refused.",
			Advice: "Keep the old default until the next major version.",
			Remedy: "Set it yourself wherever it is missing.",
		},
	},
	{
		ID:       ReplacementForced,
		Formats:  providers,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoSetsIt,
		Says:     "now forces replacement",
		Guidance: Guidance{
			Title:  "Changes now force replacement",
			Effect: "Editing the property deletes and recreates the resource.",
			Advice: "Say so in the changelog.",
			Remedy: "Read the preview or plan before you deploy a change to it.",
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Remedy: "Read the preview before you deploy a change to it.",
			},
			schema.Terraform: {
				Effect: "Editing the attribute destroys and recreates the resource.",
				Remedy: "Read the plan before you apply a change to it.",
			},
		},
	},
	{
		ID:       ReplacingInputAdded,
		Formats:  providers,
		Input:    Risky,
		Output:   Risky,
		Marks:    Addition | Notable | HarmsState,
		Concerns: WhoLeavesItOut,
		Says:     "is new, defaults to {new} and forces replacement",
		Guidance: Guidance{
			Title:  "New defaults that force replacement",
			Effect: "Existing resources lack the input and get its default, so the upgrade alone can delete and recreate them.",
			Advice: "Drop the default, or check that the provider takes a missing value for it.",
			Remedy: "Read the preview or plan before you deploy.",
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Remedy: "Read the preview before you deploy.",
			},
			schema.Terraform: {
				Effect: "Existing resources lack the attribute and get its default, so the upgrade alone can destroy and recreate them.",
				Remedy: "Read the plan before you apply.",
			},
		},
	},
	{
		ID:       SecretRemoved,
		Formats:  providers,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoUsesIt,
		Says:     "is no longer secret",
		Guidance: Guidance{
			Title:  "Secrets exposed",
			Effect: "The value can now show in plain text in plans, logs or state.",
			Advice: "Keep it secret unless it can never hold anything confidential.",
			Remedy: "Check where plans, logs and state can show it.",
		},
		In: map[schema.Format]Guidance{
			schema.Pulumi: {
				Effect: "The value can now show in plain text in previews, logs or state.",
				Remedy: "Check where previews, logs and state can show it.",
			},
			schema.Terraform: {
				Title:  "Attributes no longer sensitive",
				Effect: "The value can now show in plain text in plans and logs.",
				Advice: "Keep it sensitive unless it can never hold anything confidential.",
				Remedy: "Check where plans and logs can show it.",
			},
		},
	},
	{
		ID:       Deprecated,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Marks:    Deprecation,
		Concerns: WhoUsesIt,
		Says:     "was deprecated",
		Guidance: Guidance{
			Title:  "Deprecations",
			Effect: "It still works, and users are warned.",
			Advice: "Name the replacement in the deprecation message and in the changelog.",
			Remedy: "Move away from it before a later release removes it.",
		},
	},
	{
		ID:       DeprecationLifted,
		Formats:  everyFormat,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "is no longer deprecated",
		Guidance: Guidance{
			Title:  "No longer deprecated",
			Effect: "Users are no longer warned.",
		},
	},
	{
		ID:       ReferenceBroken,
		Formats:  withReferences,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Defect,
		Concerns: WhoUsesIt,
		Says:     "is referred to, but not defined",
		Guidance: Guidance{
			Title:  "Broken references",
			Effect: "SDKs and clients cannot be generated from the schema.",
			Advice: "Restore the definition, or correct the references to it.",
			Remedy: awaitFix,
		},
	},
	{
		ID:        UnexplainedChange,
		Formats:   everyFormat,
		Input:     Risky,
		Output:    Risky,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Guidance: Guidance{
			Title:  "Changes that no rule explains",
			Effect: "The effect on users is not known.",
			Advice: "Read the change, and waive it if it is harmless.",
			Remedy: "Try the upgrade on a copy first.",
		},
		Unproved: "It stands for any change that no other rule knows.",
	},
}
