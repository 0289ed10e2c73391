package diff

// The rules of the manifest scan.
const (
	ManifestAPIRemoved       RuleID = "manifest-api-removed"
	ManifestAPINotIntroduced RuleID = "manifest-api-not-introduced"
	ManifestAPIUnknown       RuleID = "manifest-api-unknown"
	ManifestAPIDeprecated    RuleID = "manifest-api-deprecated"
	ManifestAPIOffByDefault  RuleID = "manifest-api-off-by-default"
	ManifestFieldMissing     RuleID = "manifest-field-missing"
)

// manifestRules judge a manifest against a Kubernetes release.
var manifestRules = []Rule{
	{
		ID: ManifestAPIRemoved, Title: "Manifests with a removed apiVersion", Formats: onlySpecs, Input: Breaking, Output: Breaking, Marks: AboutManifests,
		Effect:   "The cluster refuses the manifest.",
		Advice:   "Move to a version that the target serves, and scan again: its fields may differ.",
		Unproved: unprovedManifest,
	},
	{
		ID: ManifestAPINotIntroduced, Title: "Manifests with an apiVersion that is too new", Formats: onlySpecs, Input: Breaking, Output: Breaking, Marks: AboutManifests,
		Effect:   "The cluster refuses the manifest.",
		Advice:   "Use a version that the target serves, or raise the oldest release that you support.",
		Unproved: unprovedManifest,
	},
	{
		ID: ManifestAPIUnknown, Title: "Manifests that no release serves", Formats: onlySpecs, Input: Breaking, Output: Breaking, Marks: AboutManifests,
		Effect:   "The group is built into Kubernetes but has no such version or kind, so the cluster refuses the manifest.",
		Advice:   "Check the apiVersion and the kind, including their case.",
		Unproved: unprovedManifest,
	},
	{
		ID: ManifestAPIDeprecated, Title: "Manifests with a deprecated apiVersion", Formats: onlySpecs, Input: Risky, Output: Risky, Marks: AboutManifests,
		Effect:   "The cluster takes the manifest with a warning, and a later release may refuse it.",
		Advice:   "Move to the replacement before upgrading.",
		Unproved: unprovedManifest,
	},
	{
		ID: ManifestAPIOffByDefault, Title: "Manifests with an apiVersion that is off by default", Formats: onlySpecs, Input: Risky, Output: Risky, Marks: AboutManifests,
		Effect:   "Only a cluster that turns this API on takes the manifest.",
		Advice:   "Use a version that is on by default, or waive this where your clusters turn it on.",
		Unproved: unprovedManifest,
	},
	{
		ID: ManifestFieldMissing, Title: "Fields that the target lacks", Formats: onlySpecs, Input: Risky, Output: Risky, Marks: AboutManifests,
		Effect:   "The cluster drops the field, or refuses the manifest under strict validation, which kubectl asks for. The finding is breaking where no release accepts the manifest.",
		Advice:   "Remove or correct the field, or target the releases that have it.",
		Unproved: unprovedManifest,
	},
}
