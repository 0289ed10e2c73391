package finding

import "github.com/schemarelease/schemarelease/internal/schema"

// The rules for Kubernetes OpenAPI specs and CRDs.
const (
	KindAdded              RuleID = "kind-added"
	KindRemoved            RuleID = "kind-removed"
	CRDRemoved             RuleID = "crd-removed"
	CRDRefused             RuleID = "crd-refused"
	CRDTooLarge            RuleID = "crd-too-large"
	KubernetesUnsupported  RuleID = "kubernetes-version-refuses"
	KubernetesNarrowed     RuleID = "kubernetes-range-narrowed"
	UnservedVersionRemoved RuleID = "unserved-version-removed"
	StorageVersionRemoved  RuleID = "storage-version-removed"
	StorageVersionNew      RuleID = "storage-version-new"
	StorageVersionMoved    RuleID = "storage-version-moved"
	ConversionMissing      RuleID = "conversion-missing"
	NamesChanged           RuleID = "names-changed"
	ScopeChanged           RuleID = "scope-changed"
	SubresourceRemoved     RuleID = "subresource-removed"
	ShortNameRemoved       RuleID = "short-name-removed"
	CategoryRemoved        RuleID = "category-removed"
	KubectlNameAdded       RuleID = "kubectl-name-added"
	SelectableFieldRemoved RuleID = "selectable-field-removed"
	FeatureAdded           RuleID = "feature-added"
	PropertyUndeclared     RuleID = "property-undeclared"
	PruningEnabled         RuleID = "pruning-enabled"
	EnumDeclared           RuleID = "enum-declared"
	RequiredDeclared       RuleID = "required-declared"
	PatternChanged         RuleID = "pattern-changed"
	ValidationChanged      RuleID = "validation-changed"
	BecameImmutable        RuleID = "became-immutable"
	MergeChanged           RuleID = "merge-changed"
)

var kubernetesRules = []Rule{
	{
		ID:       KindAdded,
		Formats:  kubernetesAll,
		Input:    Safe,
		Output:   Safe,
		Marks:    Addition | Feature,
		Concerns: WhoUsesIt,
		Says:     "is now served",
		Guidance: Guidance{
			Title:  "New kinds and versions",
			Effect: "The API serves a new kind, or a new version of one.",
		},
	},
	{
		ID:        KindRemoved,
		Formats:   kubernetesAll,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Removal | Gone | Announced,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: VersionUnserved},
		Says:      "is no longer served",
		Guidance: Guidance{
			Title:  "API versions no longer served",
			Effect: "Manifests and clients that name this `apiVersion` are refused.",
			Advice: "Move users to a served version first; mark this one deprecated and keep serving it until the next major version.",
			Remedy: "Move your manifests and clients to a served version.",
		},
		Event: "No longer served from",
	},
	{
		ID:        CRDRemoved,
		Formats:   onlyCRDs,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Removal | Gone | HarmsState,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: KindRefused},
		Guidance: Guidance{
			Title:  "CRDs removed",
			Effect: "Manifests of the kind are refused, and pruning the CRD deletes every stored object.",
			Advice: "Mark its versions deprecated, and keep it until the next major version.",
			Remedy: "Back up and remove its objects before upgrading.",
		},
	},
	{
		ID:        CRDRefused,
		Formats:   onlyCRDs,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Defect,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: KindRefused},
		Says:      "is refused by the API server",
		Guidance: Guidance{
			Title:  "CRDs that the API server refuses",
			Effect: "No cluster installs the CRD, so the upgrade fails.",
			Advice: "Correct what the server names.",
			Remedy: awaitFix,
		},
	},
	{
		ID:        CRDTooLarge,
		Formats:   onlyCRDs,
		Input:     Risky,
		Output:    Risky,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "has grown too large for kubectl apply",
		Guidance: Guidance{
			Title:  "CRDs too large for kubectl apply",
			Effect: "Client-side `kubectl apply`, which Argo CD also uses by default, fails: its copy of the CRD no longer fits in an annotation.",
			Advice: "Shorten the descriptions, or tell users to apply it with `--server-side`.",
			Remedy: "Apply the CRD with `--server-side`.",
		},
	},
	{
		ID:        KubernetesUnsupported,
		Formats:   onlyCRDs,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Defect | Announced,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "does not install on the supported Kubernetes {new}",
		Guidance: Guidance{
			Title:  "Supported Kubernetes versions that refuse the release",
			Effect: "The upgrade fails on clusters that `kubernetes.versions` says are supported.",
			Advice: "Do without what those versions lack, or take them out of `kubernetes.versions`.",
			Remedy: "Stay on the old release while your cluster runs such a version.",
		},
		Unproved: unprovedInstallation,
	},
	{
		ID:        KubernetesNarrowed,
		Formats:   onlyCRDs,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "makes the release need Kubernetes {new} instead of {old}",
		Guidance: Guidance{
			Title:  "Clusters that no longer install the release",
			Effect: "The upgrade fails on clusters that took the last release.",
			Advice: "Do without what they lack, or tell users in a release that is no patch.",
			Remedy: "Check your cluster before upgrading.",
		},
		Unproved: unprovedInstallation,
	},
	{
		ID:        UnservedVersionRemoved,
		Formats:   onlyCRDs,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable | HarmsState,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: VersionDropped},
		Says:      "was dropped; it was already not served",
		Guidance: Guidance{
			Title:  "Unserved versions dropped",
			Effect: "A cluster that ever stored this version refuses the CRD until its objects are migrated.",
			Advice: "Ship a storage migration first, and say that this release cannot be skipped to.",
			Remedy: "Migrate any objects that are still stored in it before upgrading.",
		},
		Event: "Dropped from the CRD in",
	},
	{
		ID:        StorageVersionRemoved,
		Formats:   onlyCRDs,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     Removal | AboutStorage | HarmsState,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: VersionDropped},
		Says:      "was removed while it was the storage version",
		Guidance: Guidance{
			Title:  "Storage versions dropped",
			Effect: "Every cluster stores objects in this version, so each refuses the new CRD.",
			Advice: "Move storage in one release, migrate the objects, and drop the version in a later one.",
			Remedy: "Migrate stored objects to a newer version before upgrading.",
		},
		Event: "Dropped from the CRD in",
	},
	{
		ID:        StorageVersionNew,
		Formats:   onlyCRDs,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "stores objects as {new}, which is new in this release",
		Guidance: Guidance{
			Title:  "New versions stored at once",
			Effect: "The old release cannot read what the new one stores, so there is no rollback.",
			Advice: "Serve the version for one release before storing it.",
			Remedy: "Back up the objects first, since an earlier release cannot read them afterwards.",
		},
	},
	{
		ID:       StorageVersionMoved,
		Formats:  onlyCRDs,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Says:     "stores objects as {new} instead of {old}",
		Guidance: Guidance{
			Title:  "Storage versions moved",
			Effect: "Objects are stored in a version that the old release can read too.",
		},
	},
	{
		ID:        ConversionMissing,
		Formats:   onlyCRDs,
		Input:     Risky,
		Output:    Risky,
		Marks:     HarmsState,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "has no conversion, but {old} and {new} differ at {about}",
		Guidance: Guidance{
			Title:  "Versions differ without conversion",
			Effect: "Reading or writing through one version loses the fields that only the other has.",
			Advice: "Add a conversion webhook, or give the versions the same shape.",
			Remedy: "Read and write each object through one version only.",
		},
	},
	{
		ID:       NamesChanged,
		Formats:  kubernetesAll,
		Input:    Breaking,
		Output:   Breaking,
		Concerns: WhoUsesIt,
		// Most names are in no manifest. A finding that renames the kind has the new kind as its Replacement.
		Admission: Admission{Outcome: Inconclusive},
		Guidance: Guidance{
			Title:  "Names changed",
			Effect: "Manifests, clients, RBAC rules or kubectl commands that use the old name fail.",
			Advice: "Keep the names, and add a new CRD for the new ones.",
			Remedy: useNewName,
		},
	},
	{
		ID:        ScopeChanged,
		Formats:   kubernetesAll,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     HarmsState,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: KindRefused},
		Guidance: Guidance{
			Title:  "Scope changed",
			Effect: "The server refuses to update the CRD, and every object has another address.",
			Advice: "Add a new kind with the new scope.",
			Remedy: "Back up the objects, and create them again under the new CRD.",
		},
	},
	{
		ID:        SubresourceRemoved,
		Formats:   kubernetesAll,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Guidance: Guidance{
			Title:  "Subresources removed",
			Effect: "Controllers and tools that use the subresource get a 404.",
			Advice: "Keep it until the next major version.",
			Remedy: stopUsing,
		},
	},
	{
		ID:        ShortNameRemoved,
		Formats:   onlyCRDs,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Guidance: Guidance{
			Title:  "Short names removed",
			Effect: "kubectl commands and scripts that use it fail.",
			Advice: "Keep it beside any new one.",
			Remedy: stopUsing,
		},
	},
	{
		ID:        CategoryRemoved,
		Formats:   onlyCRDs,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "is no longer listed under {old}",
		Guidance: Guidance{
			Title:  "Categories left",
			Effect: "`kubectl get` on the category no longer lists these objects.",
			Advice: "Keep it beside any new one.",
			Remedy: "Update the scripts that list it by that category.",
		},
	},
	{
		ID:        SelectableFieldRemoved,
		Formats:   onlyCRDs,
		Input:     Breaking,
		Output:    Breaking,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Inconclusive},
		Guidance: Guidance{
			Title:  "Selectable fields removed",
			Effect: "Lists and watches that select by the field are refused.",
			Advice: "Keep it until the next major version.",
			Remedy: stopUsing,
		},
	},
	{
		ID:       KubectlNameAdded,
		Formats:  onlyCRDs,
		Input:    Safe,
		Output:   Safe,
		Marks:    FitsPatch,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New short names and categories",
			Effect: "kubectl finds the objects under another name too. No manifest or client can do more than before.",
		},
	},
	{
		ID:       FeatureAdded,
		Formats:  kubernetesAll,
		Input:    Safe,
		Output:   Safe,
		Concerns: WhoUsesIt,
		Guidance: Guidance{
			Title:  "New subresources and selectors",
			Effect: "There is a new way to reach the objects.",
		},
	},
	{
		ID:        PropertyUndeclared,
		Formats:   kubernetesAll,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable,
		Concerns:  WhoSetsIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "left the schema, and is now kept as an unknown field",
		Guidance: Guidance{
			Title:  "Fields left to pass unchecked",
			Effect: "The server still stores the field, but typed clients lose it and the controller may ignore it.",
			Advice: "Keep it in the schema while the controller reads it.",
			Remedy: "Check that it still has an effect.",
		},
	},
	{
		ID:        PruningEnabled,
		Formats:   kubernetesAll,
		Input:     Breaking,
		Output:    Breaking,
		Marks:     HarmsState,
		Concerns:  WhoUsesIt,
		Admission: Admission{Outcome: Conclusive, Usually: objections{schema.Pruned}},
		Says:      "no longer keeps unknown fields",
		Guidance: Guidance{
			Title:  "Unknown fields now pruned",
			Effect: "The server drops undeclared fields, also from stored objects.",
			Advice: "Keep `x-kubernetes-preserve-unknown-fields`, or declare every field that is in use.",
			Remedy: "Move what you keep in undeclared fields elsewhere.",
		},
	},
	{
		ID:       EnumDeclared,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Concerns: WhoCompiles,
		Says:     "now lists its values: {new}",
		Guidance: Guidance{
			Title:  "Enums now shown in the spec",
			Effect: "The server most likely checked these values already; generated clients may now check them too.",
			Advice: "Check how your generator treats enums.",
			Remedy: "Generate your clients again, and check the values that they send.",
		},
		Unproved: unprovedSpec,
	},
	{
		ID:       RequiredDeclared,
		Formats:  onlySpecs,
		Input:    Risky,
		Output:   Risky,
		Concerns: WhoCompiles,
		Says:     "is now marked required",
		Guidance: Guidance{
			Title:  "Fields now marked required in the spec",
			Effect: "The server most likely required these already; generated clients may now require them too.",
			Advice: "Check how your generator treats required fields.",
			Remedy: "Generate your clients again, and set it wherever they now need it.",
		},
		Unproved: unprovedSpec,
	},
	{
		ID:        PatternChanged,
		Formats:   kubernetesAll,
		Input:     Risky,
		Output:    Risky,
		Marks:     AnyName | Provable,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByConstraint,
		Admission: Admission{Outcome: Conclusive, Usually: objections{schema.Invalid}},
		Says:      "has an edited pattern",
		Guidance: Guidance{
			Title:  "Patterns edited",
			Effect: "Values that matched the old pattern may not match the new one.",
			Advice: "Keep matching everything that the old pattern did, until the next major version.",
			Remedy: checkValues,
		},
	},
	{
		ID:        ValidationChanged,
		Formats:   kubernetesAll,
		Input:     Risky,
		Output:    Risky,
		Marks:     AnyName | Provable,
		Concerns:  WhoHasAnOldValue,
		DecidedBy: ByValidator,
		Admission: Admission{
			Outcome:   Conclusive,
			Usually:   objections{schema.BreaksRule, schema.Invalid},
			Sometimes: objections{schema.Missing, schema.Mistyped},
		},
		Guidance: Guidance{
			Title:  "Validation rules added or edited",
			Effect: "Objects that were valid may be refused.",
			Advice: "Keep accepting what was valid until the next major version, and have the controller warn of it.",
			Remedy: checkValues,
		},
	},
	{
		ID:        BecameImmutable,
		Formats:   kubernetesAll,
		Input:     Risky,
		Output:    Risky,
		Marks:     Notable | Provable,
		Concerns:  WhoSetsIt,
		Admission: Admission{Outcome: Inconclusive},
		Says:      "became immutable",
		Guidance: Guidance{
			Title:  "Fields now immutable",
			Effect: "Updates that change the field are refused, so the object has to be recreated.",
			Advice: "Keep taking such updates until the next major version.",
			Remedy: "Recreate the object to change it.",
		},
		OnceProved: Guidance{
			Effect: "Updates that change the field are refused, so the object has to be recreated.",
			Advice: "Let it be changed until the next major version.",
			Remedy: "Recreate the object to change it.",
		},
	},
	{
		ID:        MergeChanged,
		Formats:   kubernetesAll,
		Input:     Risky,
		Output:    Risky,
		Marks:     AnyName | Notable | Provable,
		Concerns:  WhoSetsIt,
		Admission: Admission{Outcome: Inconclusive, Usually: objections{schema.Repeated}},
		Guidance: Guidance{
			Title:  "Merge behaviour changed",
			Effect: "Server-side apply and patches merge the value differently, which can drop entries or cause conflicts. A set or a map also refuses duplicates.",
			Advice: "Check it with two field managers, and mention it in the changelog.",
			Remedy: "Check the patches and server-side applies that touch it.",
		},
		OnceProved: Guidance{
			Effect: "Lists with duplicates are now refused, and server-side apply and patches merge the value differently.",
			Advice: "Keep the old list type until the next major version.",
			Remedy: "Remove any duplicates, and check the patches and server-side applies that touch it.",
		},
	},
}
