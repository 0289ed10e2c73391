package diff

// The rules that several formats share.
const (
	SchemaAdded       RuleID = "schema-added"
	SchemaRemoved     RuleID = "schema-removed"
	ResourceAdded     RuleID = "resource-added"
	ResourceRemoved   RuleID = "resource-removed"
	ResourceRenamed   RuleID = "resource-renamed"
	FunctionAdded     RuleID = "function-added"
	FunctionRemoved   RuleID = "function-removed"
	FunctionRenamed   RuleID = "function-renamed"
	KindAdded         RuleID = "kind-added"
	KindRemoved       RuleID = "kind-removed"
	PropertyAdded     RuleID = "property-added"
	PropertyRemoved   RuleID = "property-removed"
	PropertyRenamed   RuleID = "property-renamed"
	Deprecated        RuleID = "deprecated"
	DeprecationLifted RuleID = "deprecation-lifted"
	DependencyBumped  RuleID = "dependency-bumped"
)

var commonRules = []Rule{
	{
		ID: SchemaAdded, Title: "New schemas", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect: "The repository has a schema that the baseline lacks.",
	},
	{
		ID: SchemaRemoved, Title: "Schemas removed", Formats: everyFormat, Input: Breaking, Output: Breaking,
		Effect: "Everything that the schema declared is gone.",
		Advice: "Restore it. If it only moved, give its new path the old name in the config.",
	},
	{
		ID: ResourceAdded, Title: "New resources", Formats: providers, Input: Safe, Output: Safe,
		Effect: "Users can declare something new.",
	},
	{
		ID: ResourceRemoved, Title: "Resources removed", Formats: providers, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Programs that declare it fail, and what is in state can no longer be managed.",
		Advice: "Keep it and mark it deprecated until the next major version.",
	},
	{
		ID: ResourceRenamed, Title: "Resources renamed", Formats: providers, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Programs that use the old name fail. Without an alias or a state move, the resource is recreated.",
		Advice: "Keep the old name, deprecated, beside the new one, and carry state over with an alias or a state mover.",
	},
	{
		ID: FunctionAdded, Title: "New functions", Formats: providers, Input: Safe, Output: Safe,
		Effect: "Users can call something new.",
	},
	{
		ID: FunctionRemoved, Title: "Functions removed", Formats: providers, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Programs that call it fail.",
		Advice: "Keep it and mark it deprecated until the next major version.",
	},
	{
		ID: FunctionRenamed, Title: "Functions renamed", Formats: providers, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Programs that call the old name fail.",
		Advice: "Keep the old name, deprecated, beside the new one.",
	},
	{
		ID: KindAdded, Title: "New kinds and versions", Formats: kubernetesAll, Input: Safe, Output: Safe,
		Effect: "The API serves a new kind, or a new version of one.",
	},
	{
		ID: KindRemoved, Title: "API versions no longer served", Formats: kubernetesAll, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Manifests and clients that name this apiVersion are refused.",
		Advice: "Move users to a served version first; mark this one deprecated and keep serving it until the next major version.",
	},
	{
		ID: PropertyAdded, Title: "New properties", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect: "There is a new optional input or a new output.",
	},
	{
		ID: PropertyRemoved, Title: "Properties removed", Formats: everyFormat, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Whatever sets or reads the property fails, or loses its value.",
		Advice: "Keep it and mark it deprecated until the next major version.",
	},
	{
		ID: PropertyRenamed, Title: "Properties renamed", Formats: everyFormat, Input: Breaking, Output: Breaking, Removal: true,
		Effect: "Whatever uses the old name fails, or loses its value.",
		Advice: "Accept both names, and mark the old one deprecated until the next major version.",
	},
	{
		ID: Deprecated, Title: "Deprecations", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect: "It still works, and users are warned.",
		Advice: "Name the replacement in the deprecation message and in the changelog.",
	},
	{
		ID: DeprecationLifted, Title: "No longer deprecated", Formats: everyFormat, Input: Safe, Output: Safe,
		Effect: "Users are no longer warned.",
	},
	{
		ID: DependencyBumped, Title: "Dependencies bumped", Formats: onlyPulumi, Input: Safe, Output: Safe, Patch: true,
		Effect: "References lead to a compatible version of another package.",
	},
}
