package finding

// The rules for what a Terraform provider's code does, and its schema does not show.
const (
	// A probe of the binaries raises these.
	StateUpgradeFails RuleID = "state-upgrade-fails"
	ReplacedOnUpgrade RuleID = "replaced-on-upgrade"
	ValueRefused      RuleID = "value-refused"
	IDRewritten       RuleID = "id-rewritten"

	// The declarations in its Go source raise these.
	ImporterRemoved        RuleID = "importer-removed"
	UpgraderMissing        RuleID = "upgrader-missing"
	DiffSuppressionRemoved RuleID = "diff-suppression-removed"
	UnknownOnUpdate        RuleID = "unknown-on-update"
	StateFuncAdded         RuleID = "state-func-added"
	TimeoutShortened       RuleID = "timeout-shortened"

	// Any two binaries show this one.
	ProtocolRaised RuleID = "protocol-raised"
)

var terraformCodeRules = []Rule{
	{
		ID:        StateUpgradeFails,
		Formats:   onlyTerraform,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     OnUpgrade | Defect | HarmsState,
		Concerns:  WhoStoresIt,
		DecidedBy: ByUpgrader,
		Says:      "fails to upgrade its state",
		Guidance: Guidance{
			Title:  "State no longer upgrades",
			Effect: "Every plan fails for users who have such a resource in state, until they go back to the old release.",
			Advice: "Mend the state upgrader, or add one, and test it on the state that was tried. If no real state is like that, give real values under `probe.seeds`.",
			Remedy: reimport,
		},
		Event: "State fails to upgrade to",
	},
	{
		ID:       ReplacedOnUpgrade,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    OnUpgrade | HarmsState,
		Concerns: WhoLeavesItOut,
		Says:     "replaces the resource after the upgrade, with no change to its configuration",
		Guidance: Guidance{
			Title:  "Resources replaced by the upgrade",
			Effect: "The first apply after the upgrade destroys and recreates the resource, though its configuration is the same.",
			Advice: "Plan the value that is in state, or have a state upgrader store the new one.",
			Remedy: "Read the plan before you apply. Setting the attribute to its stored value, or `ignore_changes`, keeps the resource.",
		},
		Event: "Replaced by the upgrade to",
	},
	{
		ID:        ValueRefused,
		Formats:   onlyTerraform,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByValidator,
		Says:      "no longer takes {old}",
		Guidance: Guidance{
			Title:  "Values now refused",
			Effect: "Configurations that hold such a value fail validation. The service may have refused it all along.",
			Advice: "If the value ever worked, warn about it until the next major version.",
			Remedy: checkValues,
		},
	},
	{
		ID:       IDRewritten,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoReadsIt,
		Says:     "is rewritten by the state upgrade, from {old} to {new}",
		Guidance: Guidance{
			Title:  "IDs rewritten by the upgrade",
			Effect: "Whatever refers to the `id` gets another value, and may be refused or replaced. Imports are likely to need the new form too.",
			Advice: "Keep the old value in another attribute, and show both forms in the upgrade guide.",
			Remedy: "Check what refers to the `id`, and read the plan before you apply.",
		},
	},
	{
		ID:       ImporterRemoved,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoUsesIt,
		Says:     "can no longer be imported",
		Guidance: Guidance{
			Title:  "Importers removed",
			Effect: "`terraform import` fails, and so does an `import` block for a resource that is not yet in state.",
			Advice: "Keep the importer until the next major version.",
			Remedy: "Finish your imports before upgrading.",
		},
	},
	{
		ID:        UpgraderMissing,
		Formats:   onlyTerraform,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     OnUpgrade | Defect | HarmsState,
		Concerns:  WhoStoresIt,
		DecidedBy: ByEarlierVersion,
		Says:      "has no upgrader from version {old}, which the old release stores",
		Guidance: Guidance{
			Title: "Versions raised without an upgrader",
			Effect: "On the plugin framework, every plan fails for users who have the resource in state. " +
				"SDKv2 gives a state the new version as it is, so that an upgrader in a later release never runs.",
			Advice: "Add an upgrader from the old version, or do not raise the version.",
			Remedy: awaitFix,
		},
	},
	{
		ID:       DiffSuppressionRemoved,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoUsesIt,
		Says:     "lost its diff suppression",
		Guidance: Guidance{
			Title:  "Diff suppression removed",
			Effect: "A difference that plans used to hide now shows as a change, perhaps in every plan.",
			Advice: "Keep it, or say in the changelog how the value has to be written.",
			Remedy: "Read the plan, and write the value as the provider stores it.",
		},
	},
	{
		ID:       UnknownOnUpdate,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoReadsIt,
		Says:     "is now unknown in the plan of any update",
		Guidance: Guidance{
			Title:  "Values now unknown during updates",
			Effect: "Whatever refers to the value is updated or replaced along with the resource, and a `count` or `for_each` that needs it fails.",
			Advice: "Keep `UseStateForUnknown`, unless an update can change the value.",
			Remedy: "When you update the resource, read what the plan does to those that refer to it.",
		},
	},
	{
		ID:       StateFuncAdded,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoSetsIt,
		Says:     "is now converted before it is stored",
		Guidance: Guidance{
			Title:  "Values now stored in another form",
			Effect: "What is in state may differ from the converted value, so the first plan shows a change, and what reads the value gets the new form.",
			Advice: "Have a state upgrader store the new form, or suppress the difference in place of a `StateFunc`.",
			Remedy: "Read the plan before you apply.",
		},
	},
	{
		ID:       TimeoutShortened,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoUsesIt,
		Says:     "has a {about} timeout of {new} instead of {old}",
		Guidance: Guidance{
			Title:  "Timeouts shortened",
			Effect: "An operation that used to finish in time may now be cut off.",
			Advice: "Keep the old timeout, or name the new one in the changelog.",
			Remedy: "If the operation takes longer, give it more time in a `timeouts` block.",
		},
	},
	{
		ID:       ProtocolRaised,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoRunsAnOldEngine,
		Says:     "now speaks version {new} of the plugin protocol instead of {old}",
		Guidance: Guidance{
			Title:  "Plugin protocol raised",
			Effect: "Version 6 needs Terraform 1.0 or later, and tools that drive the provider by version 5 fail.",
			Advice: "Say so in the changelog, and update the `protocol_versions` that the registry is given.",
			Remedy: "Use OpenTofu, or Terraform 1.0 or later.",
		},
	},
}
