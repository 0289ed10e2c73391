package finding

import "github.com/schemarelease/schemarelease/internal/schema"

// Gap is something that was not checked. A report names each, since silence would say that it is safe.
// It has one of the types in this file, and package phrase has a sentence for each.
type Gap interface{ implementsGap() }

// IsGap reports whether a gap has the type G. It is a function so that it can be a filter, as in
// lists.Reject(gaps, IsGap[NotProbed]).
func IsGap[G Gap](gap Gap) bool {
	_, is := gap.(G)
	return is
}

// Side is one of the two schemas of a comparison.
type Side string

// The sides.
const (
	OldSide Side = "old"
	NewSide Side = "new"
)

// The gaps in a comparison of two schemas.
type (
	// OtherDocuments stood beside a schema, and are not of its format. Side is empty where there is only one schema.
	OtherDocuments struct {
		Count  int
		Side   Side
		Format schema.Format
	}
	// NotProbed says that a Terraform dump shows no defaults or validators, and that no probe asked for them.
	NotProbed struct{}
	// SectionUnshown is the subjects of one kind that only one dump has, as OpenTofu made the one on Side.
	SectionUnshown struct {
		Side     Side
		Kind     schema.SubjectKind
		Subjects []string
	}
	// SpecsDiffer is what only one of two Kubernetes specs can show, as they were made in different ways.
	SpecsDiffer struct {
		Enums, Defaults bool
		Groups          []string
	}
	// KindsInferred says that a Kubernetes spec has no paths, which tell what is served and how.
	KindsInferred struct{}
	// ConversionUndeclared is the CRDs whose versions newly differ in shape, and that name no conversion.
	ConversionUndeclared struct{ CRDs []string }
	// SuccessorMissing is a successor that the config states, and that the new schema lacks.
	SuccessorMissing struct {
		File string
		Line int
		Of   Place
		Name string
	}
	// SingleVersion is the CRDs that have no two versions to compare.
	SingleVersion struct{ CRDs []string }
)

// The gaps in a repository.
type (
	// SubmoduleUnread holds a schema, and is at the same commit on both sides.
	SubmoduleUnread struct{ Path string }
	// FolderUnsearched is a submodule or a linked folder, which may hold schemas.
	FolderUnsearched struct{ Path string }
	// GoModuleUnread is a go.mod that may hold the SDK of a Pulumi schema, and has a fault.
	GoModuleUnread struct {
		Schema  string
		Problem error
	}
	// OtherProjects are those of the repository that the run was not about.
	OtherProjects struct {
		Checked string
		Others  []string
	}
	// StorageUnknown is the releases whose CRDs could not be read, so that their storage versions are not known.
	StorageUnknown struct{ Releases []string }
	// InRelease is a gap in the comparison of one release, in a review of several.
	InRelease struct {
		Release string
		Gap     Gap
	}
)

// The gaps in a user's files.
type (
	// Unreadable is input with a fault.
	Unreadable struct{ Problem error }
	// NoManifests is the files with documents that are empty, or have no apiVersion or no kind.
	NoManifests struct{ Files []string }
	// PlacesUnrendered is the placeholders, patches and templates that leave a change undecided, each as "FILE:LINE".
	PlacesUnrendered struct{ Places []string }
	// FilesUnread is Terraform's test and query files, and Terragrunt's.
	FilesUnread struct{ Files []string }
	// ProgramUnread is a Pulumi project in a language other than YAML.
	ProgramUnread struct{ File, Runtime string }
	// TokensUnknown is the tokens in a user's files that are of the Pulumi package, and that neither of its schemas has.
	TokensUnknown struct{ Tokens []string }
	// ModuleUnread is a remote Terraform module that is not installed, with the module blocks that call it.
	ModuleUnread struct {
		Source string
		Calls  []ModuleCall
		// Roots are the folders of the root modules that lack it. Each installs its modules for itself.
		Roots []string
	}
	// PartlyValidated is the objects that only the new release serves, and of which some values were not tried, each as "FILE:LINE".
	PartlyValidated struct {
		Places []string
		Format schema.Format
	}
	// VersionNeverServed is the objects of a kind in a version that neither release serves, each as "FILE:LINE".
	VersionNeverServed struct {
		Kind   string
		Places []string
	}
	// OldFaults is the fields of manifests that both releases refuse or drop.
	OldFaults struct{ Fields []FieldAt }
	// NothingUsed says that no object in the files is of the schema.
	NothingUsed struct{ Schema string }
	// Undecided is a change that may concern the user, though the files cannot tell.
	Undecided struct {
		Why    Indecision
		Change *Finding
		// File and Line are where the user's code leaves it open. File is empty if no one place does.
		File string
		Line int
	}
	// MoreUndecided counts the undecided changes that are only among a result's details.
	MoreUndecided struct {
		Why   Indecision
		Count int
	}
)

// ModuleCall is a module block in a user's files, such as module.billing.
type ModuleCall struct {
	Address, File string
	Line          int
}

// FieldAt is a field of a manifest in a user's files. Path is empty for the object as a whole.
type FieldAt struct {
	Path Path
	File string
	Line int
}

// Indecision is why a user's files cannot tell whether a change concerns them.
type Indecision int

// The reasons.
const (
	// NeedsState is for a change to what is stored, where only code was given. NeedsCode is the reverse.
	NeedsState Indecision = iota + 1
	NeedsCode
	// BeyondValidation is for a change to a CRD that creating an object does not try.
	BeyondValidation
	// CELNotRun is for a CEL rule that the API server did not come to, as it refused the object earlier.
	CELNotRun
	// HasPlaceholder is for a change that turns on what a placeholder in a manifest, such as ${APP}, stands for.
	HasPlaceholder
	// NotRendered is for a change that a patch, a template or a manifest inside something else could touch.
	NotRendered
	// InUnreadProgram is for a change that a Pulumi program could touch which is not in YAML, or was not given.
	InUnreadProgram
	// CallsNotStored is for a change to a Pulumi function, or to a type that needs no resource, where a stack stands for its program.
	CallsNotStored
	// UnknownToken is for a change that may be to what a Pulumi type token was meant to name.
	UnknownToken
	// HandedOnWhole is for a change inside an object that code passes on to where it cannot be followed.
	HandedOnWhole
	// ConfiguredElsewhere is for a change to the settings of a provider that the files only use.
	ConfiguredElsewhere
	// AudienceUnknown is for a change to a schema as a whole.
	AudienceUnknown
	// EngineUnknown is for a change that concerns only some versions of Terraform.
	EngineUnknown
	// InUnreadFile is for a change that a file could touch which has a fault, or was passed over.
	InUnreadFile
	// InUnreadModule is for a change that a Terraform module could touch which is not installed.
	InUnreadModule
	// InPartOfModule is for a change that files could touch through other files of their module, which were not given.
	InPartOfModule
	// AfterFailure is for a change that an expression would meet only after a step that fails for another change.
	AfterFailure
	// MoveNotTried is for a resource that a moved block takes to another type, where no provider was there to ask.
	MoveNotTried
	// PassedToArgument is for a value that has become sensitive, and makes the argument of another resource so.
	PassedToArgument
)

// The gaps in a scan of manifests. Releases are written as people write them: "1.36", or "1.37 to 1.40".
type (
	// PastTheTable is the targets that are later than the newest release with a spec.
	PastTheTable struct{ Newest, Targets string }
	// TooNew is the kinds and fields that no release with a spec has, though a later target might.
	TooNew struct {
		Newest string
		Names  []string
	}
	// ForeignKinds counts the manifests whose kinds Kubernetes does not serve by itself.
	ForeignKinds struct {
		Count int
		Kinds []string
	}
)

// The gaps in what a Terraform provider's source and its probe tell.
type (
	// SourceCoverage counts the attributes that both releases have, and those of them whose declarations were compared.
	SourceCoverage struct {
		Provider             string
		Compared, Attributes int
		// Undeclared names the subjects whose declarations one release lacks.
		Undeclared []string
	}
	// SourceUnread says why a provider that a command built did not tell its declarations.
	SourceUnread struct {
		Provider string
		Side     Side
		Why      string
	}
	// CodeNotRun says that a provider's declarations were compared, and that no probe ran its code.
	CodeNotRun struct{}
	// OperationsUnseen is what neither declarations nor plans show, such as what Read does.
	OperationsUnseen struct{}
	// ProbeCoverage counts, for each topic, the resources or attributes that a probe asked about and got an answer for.
	ProbeCoverage struct {
		Provider          string
		Determined, Asked [ProbeTopics]int
		// IsBeyondSource says that the probe left out what the provider's declarations had settled.
		IsBeyondSource bool
		// HasDetails says that the result's details name what was not determined.
		HasDetails bool
	}
	// Undetermined is a topic that a probe could not settle for a subject, or for some of its attributes.
	Undetermined struct {
		Subject schema.Key
		Topic   ProbeTopic
		Paths   []string
		// Reason is often the provider's own error.
		Reason string
	}
	// UpgradeDoubted is the resources whose invented state did not upgrade, perhaps through the probe's fault.
	UpgradeDoubted struct{ Resources []string }
	// PlannedOnlyByOld is the resources that the new release would not plan.
	PlannedOnlyByOld struct{ Resources []FailedPlan }
	// Unplanned counts the resources that no plan could be had for.
	Unplanned struct {
		Count        int
		IsConfigured bool
	}
	// NotIsolated says that the provider could not be kept from the network, and so was not configured.
	NotIsolated struct{ Why error }
	// SeedUnused is a setting of the probe for a resource or a provider that there is none of.
	SeedUnused struct {
		File     string
		Line     int
		Provider string
		Subject  schema.Key
		// Nearest is the valid name that is spelt most like the subject's, if there is any.
		Nearest string
	}
)

// FailedPlan is a resource, and the error that its plan ended in.
type FailedPlan struct{ Resource, Error string }

// ProbeTopic is one of the things that a probe determines.
type ProbeTopic int

// The first two topics are about resources, and the others about attributes. ProbeTopics counts them.
const (
	OfUpgrade ProbeTopic = iota
	OfReplay
	OfReplacement
	OfDefaults
	OfValues
	ProbeTopics
)

// SavedGap is a gap as a saved report has it, which is only its sentence.
type SavedGap string

// These empty methods mark the types that are a Gap, so that no other value can be listed as not checked.
func (OtherDocuments) implementsGap()       {}
func (NotProbed) implementsGap()            {}
func (SectionUnshown) implementsGap()       {}
func (SpecsDiffer) implementsGap()          {}
func (KindsInferred) implementsGap()        {}
func (ConversionUndeclared) implementsGap() {}
func (SuccessorMissing) implementsGap()     {}
func (SingleVersion) implementsGap()        {}
func (SubmoduleUnread) implementsGap()      {}
func (FolderUnsearched) implementsGap()     {}
func (GoModuleUnread) implementsGap()       {}
func (OtherProjects) implementsGap()        {}
func (StorageUnknown) implementsGap()       {}
func (InRelease) implementsGap()            {}
func (Unreadable) implementsGap()           {}
func (NoManifests) implementsGap()          {}
func (PlacesUnrendered) implementsGap()     {}
func (FilesUnread) implementsGap()          {}
func (ProgramUnread) implementsGap()        {}
func (TokensUnknown) implementsGap()        {}
func (ModuleUnread) implementsGap()         {}
func (PartlyValidated) implementsGap()      {}
func (VersionNeverServed) implementsGap()   {}
func (OldFaults) implementsGap()            {}
func (NothingUsed) implementsGap()          {}
func (Undecided) implementsGap()            {}
func (MoreUndecided) implementsGap()        {}
func (PastTheTable) implementsGap()         {}
func (TooNew) implementsGap()               {}
func (ForeignKinds) implementsGap()         {}
func (SourceCoverage) implementsGap()       {}
func (SourceUnread) implementsGap()         {}
func (CodeNotRun) implementsGap()           {}
func (OperationsUnseen) implementsGap()     {}
func (ProbeCoverage) implementsGap()        {}
func (Undetermined) implementsGap()         {}
func (UpgradeDoubted) implementsGap()       {}
func (PlannedOnlyByOld) implementsGap()     {}
func (Unplanned) implementsGap()            {}
func (NotIsolated) implementsGap()          {}
func (SeedUnused) implementsGap()           {}
func (SavedGap) implementsGap()             {}
