package finding

// The rules of the manifest scan.
const (
	ManifestAPIRemoved        RuleID = "manifest-api-removed"
	ManifestAPINotIntroduced  RuleID = "manifest-api-not-introduced"
	ManifestAPIUnknown        RuleID = "manifest-api-unknown"
	ManifestAPIDeprecated     RuleID = "manifest-api-deprecated"
	ManifestAPIOffByDefault   RuleID = "manifest-api-off-by-default"
	ManifestFieldMissing      RuleID = "manifest-field-missing"
	ManifestFieldOffByDefault RuleID = "manifest-field-off-by-default"
	ManifestReferenceUnserved RuleID = "manifest-reference-unserved"
	ManifestCRDRefused        RuleID = "manifest-crd-refused"
	ManifestFormatUnchecked   RuleID = "manifest-format-unchecked"
)

// manifestRules judge a manifest against a Kubernetes release.
var manifestRules = []Rule{
	{
		ID:       ManifestAPIRemoved,
		Formats:  onlySpecs,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Manifests with a removed apiVersion",
			Effect: "The cluster refuses the manifest.",
			Advice: "Move to a version that the target serves, and scan again: its fields may differ.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestAPINotIntroduced,
		Formats:  onlySpecs,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Manifests with an apiVersion that is too new",
			Effect: "The cluster refuses the manifest.",
			Advice: "Use a version that the target serves, or raise the oldest release that you support.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestAPIUnknown,
		Formats:  onlySpecs,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Says:     "is served by no release from {about}",
		Guidance: Guidance{
			Title:  "Manifests that no release serves",
			Effect: "The group is built into Kubernetes but has no such version or kind, so the cluster refuses the manifest.",
			Advice: "Check the `apiVersion` and the kind, including their case.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestAPIDeprecated,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Manifests with a deprecated apiVersion",
			Effect: "The cluster takes the manifest with a warning, and a later release may refuse it.",
			Advice: "Move to the replacement before upgrading.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestAPIOffByDefault,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Says:     "is off by default",
		Guidance: Guidance{
			Title:  "Manifests with an apiVersion that is off by default",
			Effect: "Only a cluster that turns this API on takes the manifest.",
			Advice: "Use a version that is on by default, or waive this where your clusters turn it on.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestFieldMissing,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Fields that the target lacks",
			Effect: "The cluster drops the field, or refuses the manifest under strict validation, which kubectl asks for. The finding is breaking where no release accepts the manifest.",
			Advice: "Remove or correct the field, or target the releases that have it.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestFieldOffByDefault,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Fields that are off by default on the target",
			Effect: "Unless the cluster turns the feature gate on, it drops the field without a warning, or refuses the manifest.",
			Advice: "Remove the field, target the releases on which it works, or waive this where your clusters turn the gate on.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestReferenceUnserved,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "References to an apiVersion that the target does not serve",
			Effect: "The cluster takes the manifest, but cannot find what it refers to. An autoscaler then scales nothing, and an owned object is never collected.",
			Advice: "Refer to a version that the target serves.",
		},
		Unproved: unprovedReference,
	},
	{
		ID:       ManifestCRDRefused,
		Formats:  onlySpecs,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "CRDs that the target does not install",
			Effect: "The cluster refuses the whole CRD.",
			Advice: "Do without what the target lacks, limit the sizes in a rule that costs too much, or target other releases.",
		},
		Unproved: unprovedManifest,
	},
	{
		ID:       ManifestFormatUnchecked,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Marks:    AboutManifests,
		Concerns: WhoUsesIt,
		Says:     "has the format {about}, which is not checked before {new}",
		Guidance: Guidance{
			Title:  "Formats that the target does not check",
			Effect: "The cluster installs the CRD, and takes any string in the field.",
			Advice: "Add a pattern that says the same, or target the releases that check the format.",
		},
		Unproved: unprovedManifest,
	},
}
