package finding

// The rules for what the schemas of Terraform providers show.
const (
	ProviderAdded         RuleID = "provider-added"
	ProviderRemoved       RuleID = "provider-removed"
	SectionVanished       RuleID = "section-vanished"
	BecameReadOnly        RuleID = "became-read-only"
	ComputedAdded         RuleID = "computed-added"
	ComputedRemoved       RuleID = "computed-removed"
	SyntaxChanged         RuleID = "syntax-changed"
	NestingChanged        RuleID = "nesting-changed"
	SingleItemLimitLifted RuleID = "single-item-limit-lifted"
	SensitiveAdded        RuleID = "sensitive-added"
	WriteOnlyAdded        RuleID = "write-only-added"
	WriteOnlyRemoved      RuleID = "write-only-removed"
	StateVersionLowered   RuleID = "state-version-lowered"
	StateVersionRaised    RuleID = "state-version-raised"
	StoredTypeChanged     RuleID = "stored-type-changed"
)

var terraformRules = []Rule{
	{
		ID:       ProviderAdded,
		Formats:  onlyTerraform,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New providers",
			Effect: "The dump holds a provider that it lacked.",
		},
	},
	{
		ID:       ProviderRemoved,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "Providers removed",
			Effect: "Everything that the provider declared is gone from the dump.",
			Advice: "Check that both dumps were made for the same providers.",
			Remedy: "Stop using the provider before upgrading.",
		},
	},
	{
		ID:       SectionVanished,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Gone,
		Concerns: WhoUsesIt,
		Says:     "is gone from the dump, with its whole section",
		Guidance: Guidance{
			Title:  "Sections gone from the dump",
			Effect: "Either the provider lost its last function, action or the like, and configurations that use it fail, or an older Terraform or OpenTofu made the new dump.",
			Advice: "If it was removed, treat that as breaking. Otherwise make both dumps with one version of Terraform or OpenTofu.",
			Remedy: stopUsing,
		},
	},
	{
		ID:       BecameReadOnly,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Marks:    Removal,
		Concerns: WhoSetsIt,
		Says:     "can no longer be set",
		Guidance: Guidance{
			Title:  "Attributes now read-only",
			Effect: "Configurations that set it are refused.",
			Advice: "Keep it optional, and mark it deprecated until the next major version.",
			Remedy: "Stop setting it.",
		},
		Unproved: "tofu leaves this check to the provider, so a schema alone cannot show it. Providers built on SDKv2 and on the plugin framework both refuse the value.",
	},
	{
		ID:       ComputedAdded,
		Formats:  onlyTerraform,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "is now computed when it is left out",
		Guidance: Guidance{
			Title:  "Attributes now computed",
			Effect: "The provider supplies a value when the configuration has none.",
		},
	},
	{
		ID:       ComputedRemoved,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Marks:    Notable,
		Concerns: WhoLeavesItOut,
		Says:     "is no longer computed when it is left out",
		Guidance: Guidance{
			Title:  "Attributes no longer computed",
			Effect: "Configurations that leave it out may plan to clear the value that is in state.",
			Advice: "Keep it computed, or say in the changelog that it has to be set.",
			Remedy: "Set it to keep the value that is in state.",
		},
	},
	{
		ID:        SyntaxChanged,
		Formats:   onlyTerraform,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoHasItsOldShape,
		DecidedBy: BySyntax,
		Guidance: Guidance{
			Title:  "Blocks and attributes swapped",
			Effect: "Configurations written in the old syntax are refused.",
			Advice: "Keep the old syntax until the next major version, and show both in the upgrade guide.",
			Remedy: useNewShape,
		},
	},
	{
		ID:        NestingChanged,
		Formats:   onlyTerraform,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoHasItsOldShape,
		DecidedBy: ByType,
		Guidance: Guidance{
			Title:  "Block nesting changed",
			Effect: "Expressions that read or index the block fail, and repeated blocks may be refused.",
			Advice: "Keep the nesting mode until the next major version.",
			Remedy: useNewShape,
		},
	},
	{
		ID:       SingleItemLimitLifted,
		Formats:  onlyTerraform,
		Input:    Risky,
		Output:   Risky,
		Concerns: WhoCompiles,
		Says:     "is no longer limited to one item",
		Guidance: Guidance{
			Title:  "One-item limits lifted",
			Effect: "Harmless in Terraform, but bridged Pulumi and Crossplane APIs turn the object into a list.",
			Advice: "Tell the maintainers of the providers that are built on this one.",
			Remedy: "Only a provider that is built on this one has to change.",
		},
	},
	{
		ID:       SensitiveAdded,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoExposesIt,
		Says:     "is now sensitive",
		Guidance: Guidance{
			Title:  "Attributes now sensitive",
			Effect: "Root outputs that expose the value, and `for_each` over it, fail.",
			Advice: "Hold it for a major version, or tell users to mark their outputs sensitive.",
			Remedy: "Mark the outputs that use it as sensitive.",
		},
	},
	{
		ID:       WriteOnlyAdded,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoReadsIt,
		Says:     "is now write-only",
		Guidance: Guidance{
			Title:  "Attributes now write-only",
			Effect: "The value is null in plans and state, so whatever reads it fails.",
			Advice: "Add a write-only attribute beside this one.",
			Remedy: "Stop reading it: it is no longer kept in state.",
		},
	},
	{
		ID:       WriteOnlyRemoved,
		Formats:  onlyTerraform,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoSetsIt,
		Says:     "is no longer write-only",
		Guidance: Guidance{
			Title:  "Attributes no longer write-only",
			Effect: "Configurations that pass it an ephemeral value are refused, and any other value is now stored in state.",
			Advice: "Keep it write-only, and add an ordinary attribute beside it.",
			Remedy: "Pass it no ephemeral value, and expect it in state.",
		},
	},
	{
		ID:        StateVersionLowered,
		Formats:   onlyTerraform,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Defect | HarmsState,
		Concerns:  WhoStoresIt,
		DecidedBy: ByLaterVersion,
		Says:      "lowered its state version from {old} to {new}",
		Guidance: Guidance{
			Title:  "State versions lowered",
			Effect: "State written by the old release is refused as coming from a newer provider.",
			Advice: "Restore the version; it may only rise.",
			Remedy: reimport,
		},
	},
	{
		ID:        StateVersionRaised,
		Formats:   onlyTerraform,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable,
		Concerns:  WhoStoresIt,
		DecidedBy: ByEarlierVersion,
		Says:      "raised its state version from {old} to {new}",
		Guidance: Guidance{
			Title:  "State versions raised",
			Effect: "Once upgraded, state cannot go back to the old release.",
			Advice: "Check that an upgrader covers each earlier version, and mention it in the changelog.",
			Remedy: "Back up your state first, since an earlier release cannot read it afterwards.",
		},
	},
	{
		ID:        StoredTypeChanged,
		Formats:   onlyTerraform,
		Input:     Risky,
		Output:    Risky,
		Marks:     HarmsState,
		Concerns:  WhoStoresIt,
		DecidedBy: ByStoredType,
		Says:      "stores {about} in another type, but its state version is still {new}",
		Guidance: Guidance{
			Title:  "Stored types changed without an upgrade",
			Effect: "State written by the old release may no longer be readable.",
			Advice: "Raise the state version, and add an upgrader.",
			Remedy: "Back up your state, and run a plan before you apply.",
		},
	},
}
