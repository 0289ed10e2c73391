package finding

// Form is a sort of statement about a change, such as "a limit was added". Package phrase has the words for each.
//
// A form's value is its key, which nobody reads. Users' waivers hold hashes of the keys, so a released key
// is frozen: never edit one, and reword the form in package phrase instead. The first keys were sentences, which
// is why they look like English. A new one may be any text with a slot for each fact that tells two edits apart.
type Form string

// The forms for what comes, goes and takes another name.
const (
	Added             Form = "was added"
	Removed           Form = "was removed"
	Renamed           Form = "was renamed to {new}"
	RenamedAndRewrite Form = "was renamed: write {new} instead of {old}"
	AspectChanged     Form = "changed its {about} from {old} to {new}"
	ItemsLost         Form = "lost the {about}{s} {old}"
	ItemsGained       Form = "gained the {about}{s} {new}"

	EnumValueDeprecated   Form = "has a newly deprecated value, {about}"
	EnumValueUndeprecated Form = "has a value that is no longer deprecated, {about}"
	KeywordChanged        Form = "changed its {about}"
)

// The forms for whether a field has to be there.
const (
	AddedAsRequired     Form = "is new and required"
	AddedUnderOpenField Form = "was added where unknown fields are kept, so its values are now checked"
	NowRequired         Form = "is now required"
	NowAlwaysRequired   Form = "is now always required"
	NowPointer          Form = "is no longer required, so it is now a pointer"
	NowAlwaysPresent    Form = "is now always present"
	ExceptionsChanged   Form = "is required with other exceptions"
	ExceptionsAdded     Form = "is required with more exceptions"
)

// The forms for types.
const (
	Retyped         Form = "changed type from {old} to {new}"
	Widened         Form = "was widened from {old} to {new}"
	Narrowed        Form = "was narrowed from {old} to {new}"
	Redeclared      Form = "is now declared as {new}, which takes the same values as {old}"
	SingleToList    Form = "changed from a single value to a list"
	ListToObject    Form = "changed from a list to an object"
	ListToSingle    Form = "changed from a list to a single value"
	NoLongerPlain   Form = "is no longer plain"
	NoLongerEnum    Form = "is no longer an enum"
	ConstantAdded   Form = "is now fixed at {new}"
	ConstantRemoved Form = "is no longer fixed at {old}"

	DiscriminatorAdded    Form = "is now told apart by {new}"
	DiscriminatorRemoved  Form = "is no longer told apart by {old}"
	DiscriminatorReplaced Form = "is now told apart by {new} instead of {old}"
	DiscriminatorRemapped Form = "maps {about} to {new} instead of {old}"
	DiscriminatorUnmapped Form = "maps {about} to nothing instead of {old}"
)

// The forms for defaults, secrets and replacement.
const (
	DefaultAdded         Form = "now defaults to {new}"
	DefaultRemoved       Form = "lost its default of {old}"
	DefaultReplaced      Form = "now defaults to {new} instead of {old}"
	EnvironmentDropped   Form = "no longer takes its default from the environment variable{s} {old}"
	EnvironmentReordered Form = "reads the environment variable{s} {new} in another order"
	NoLongerSensitive    Form = "is no longer sensitive"
	NoLongerReplaces     Form = "no longer forces replacement"
)

// The forms for validation.
const (
	LimitAdded      Form = "now has a {about} of {new}"
	LimitRemoved    Form = "lost its {about} of {old}"
	LimitRaised     Form = "raised its {about} from {old} to {new}"
	LimitLowered    Form = "lowered its {about} from {old} to {new}"
	MultipleAdded   Form = "must now be a multiple of {new}"
	MultipleRemoved Form = "need no longer be a multiple of {old}"
	FormatAdded     Form = "must now have the format {new}"
	FormatRemoved   Form = "need no longer have the format {old}"
	PatternAdded    Form = "must now match a pattern"
	PatternRemoved  Form = "need no longer match a pattern"

	NullRefused      Form = "no longer takes null"
	NullAccepted     Form = "now takes null"
	RepeatsRefused   Form = "must now hold unique items"
	RepeatsAccepted  Form = "may now hold repeated items"
	NowKeepsUnknown  Form = "now keeps unknown fields"
	NowEmbedded      Form = "must now be a whole resource, with an apiVersion and a kind"
	NoLongerEmbedded Form = "is no longer marked as an embedded resource"

	BranchesEdited      Form = "has an edited {about}"
	BranchesAdded       Form = "must satisfy a new {about}"
	BranchesFewer       Form = "has fewer choices in its {about}"
	BranchesOverlapping Form = "has a new choice in its {about}, and a value that fits two is refused"
	BranchesLoosened    Form = "has a looser {about}"

	CELRuleAdded   Form = "has a new CEL rule"
	CELRuleEdited  Form = "has an edited CEL rule"
	CELRuleRemoved Form = "lost a CEL rule"
)

// The forms for Pulumi's resources and functions.
const (
	NowListable       Form = "can now be listed"
	NowComponent      Form = "is now a component"
	NoLongerComponent Form = "is no longer a component"
	OverlayToggled    Form = "moved between generated and hand-written SDK code"
	LanguagesAdded    Form = "is now offered in {new} too"
	DependencyMoved   Form = "moved from v{old} to v{new}"
	ImportMoved       Form = "moves the {about} from {old} to {new}"

	ArgumentsAdded         Form = "took no arguments, and now takes {new}"
	ArgumentsRemoved       Form = "took {old}, and now takes no arguments"
	ArgumentsNowPositional Form = "now takes its arguments one by one"
	ArgumentsNowObject     Form = "now takes its arguments as one object"
	ArgumentsReordered     Form = "now takes ({new}) instead of ({old})"
	PlainFormRemoved       Form = "lost the form that returns a plain result"
	PlainFormAdded         Form = "gained a form that returns a plain result"
	ResultAdded            Form = "now returns a result"
	ResultRemoved          Form = "no longer returns a result"
	ResultRetyped          Form = "now returns {new} instead of {old}"
	ResultPlainToggled     Form = "changed whether its result is plain"
)

// The forms for Terraform's attributes, blocks and functions.
const (
	NowSettable       Form = "can now be set"
	NowAttribute      Form = "is now an attribute: write {new} instead of {old}"
	NowBlock          Form = "is now a block: write {new} instead of {old}"
	ParametersChanged Form = "takes {new} parameter{s} instead of {old}"
	VariadicRemoved   Form = "lost its variadic parameter {old}"
	VariadicAdded     Form = "gained the variadic parameter {new}"
)

// The forms for Kubernetes' kinds and CRDs.
const (
	NowNamespaced        Form = "is now namespaced instead of cluster-scoped"
	NowClusterScoped     Form = "is now cluster-scoped instead of namespaced"
	CategoriesAdded      Form = "is now listed under {new} too"
	BackToBeta           Form = "went back to {new}, which no server since Kubernetes 1.22 takes"
	FieldRefusesCRD      Form = "makes the API server refuse the CRD"
	ScaleSettingAdded    Form = "gained a {about} in its scale subresource"
	ScaleSettingChanged  Form = "changed the {about} of its scale subresource"
	KubernetesLost       Form = "lost Kubernetes {new}"
	NeedsAPITurnedOn     Form = "needs {new} turned on"
	ConnectionKeysLost   Form = "no longer publishes the connection secret key{s} {old}"
	ConnectionKeysListed Form = "now publishes only the connection secret key{s} {new}"
)

// The forms for what a probed provider, or the API server's code, has shown.
const (
	UpgraderCrashes      Form = "crashes the provider when its state is upgraded"
	IdentityUpgradeFails Form = "fails to upgrade its identity"
	DefaultReplaces      Form = "is new, and its default replaces existing resources unless a refresh stores that value"
	CombinationRefused   Form = "is now refused where it was accepted"
	NowConflicts         Form = "can no longer be set together with {new}"
	NowNeeds             Form = "now needs {new}"
	ItemsRefused         Form = "no longer takes {old} item{s}"
	LengthRefused        Form = "no longer takes a text of {old} character{s}"
	LikeValuesRefused    Form = "no longer takes values such as {old}"
	OwnValueRefused      Form = "no longer takes what is written"
	NowRefused           Form = "is now refused"
	NowDropped           Form = "is now dropped"
)

// The forms for what a Terraform provider's validators demand.
const (
	ChoicesRequired  Form = "choices {new}"
	ChoicesLost      Form = "choices lost {old}"
	NowCaseSensitive Form = "case-sensitive {new}"
	LengthLimited    Form = "length at most {new}"
	LengthRequired   Form = "length at least {new}"
	NumberLimited    Form = "number at most {new}"
	NumberRequired   Form = "number at least {new}"
	ItemsLimited     Form = "items at most {new}"
	ItemsRequired    Form = "items at least {new}"
	EmptyRefused     Form = "not empty"
	OtherDemand      Form = "must {new}"
	NewlyValidated   Form = "validated"
)

// The forms of a manifest scan. Their facts are Kubernetes releases.
const (
	Arrives            Form = "arrives in {new}"
	ArrivalPlanned     Form = "is planned to arrive in {new}"
	RemovedIn          Form = "was removed in {new}"
	RemovalPlanned     Form = "is planned to be removed in {new}"
	DeprecatedIn       Form = "was deprecated in {new}"
	DeprecationPlanned Form = "is planned to be deprecated in {new}"
	NeverExisted       Form = "exists in no release up to {about}"
	ExistsOnlyIn       Form = "exists only in {about}"

	OffOn           Form = "off on {about}"
	ValueOffOn      Form = "value off on {about}"
	UnusableOn      Form = "unusable on {about}"
	ValueUnusableOn Form = "value unusable on {about}"

	NeedsKubernetes Form = "needs {new}"
	RefusedAfter    Form = "refused after {new}"
	TakenOnlyBy     Form = "taken only by {new}"
	RefusedByAll    Form = "refused by all"

	ReferentArrives        Form = "referent {about} arrives in {new}"
	ReferentArrivalPlanned Form = "referent {about} planned to arrive in {new}"
	ReferentRemoved        Form = "referent {about} removed in {new}"
	ReferentRemovalPlanned Form = "referent {about} planned to be removed in {new}"
)

// The forms of remarks, which go on from the end of a statement.
const (
	AfterDeprecation  Form = ", after being deprecated"
	ByCELRule         Form = ", by a CEL rule"
	AsInputIsOptional Form = ", as the input is no longer required"
	UnderNewName      Form = ", named {new}"
	WithAlias         Form = " with an alias, so state carries over and only code breaks"
	WithoutAlias      Form = " with no alias, so existing resources are recreated"
	InReferences      Form = " in {new} reference{s}"
	GoNameTaken       Form = ", as the {about} {new} takes that name"
	GoNameFreed       Form = ", as the {about} {old} no longer takes that name"
	ReadDifferently   Form = ": refer to it as {new} instead of {old}"
	RefusesDuplicates Form = ", so duplicates are now refused"
	RefusesSameKeys   Form = ", so duplicates by {new} are now refused"

	IfStateHas       Form = ", if that has {about}"
	WhenOtherChanges Form = " when another attribute changes"
	WhenFirstSet     Form = " when it is first set"
	WhenAdded        Form = " when it is added"
	ForSomeChanges   Form = " for some changes"
	WhenRemoved      Form = " when it is removed"
	UnlessRefreshed  Form = ", unless refreshed"
	PerhapsFromCode  Form = ", perhaps from code"
	WithMinimum      Form = ", minimum {new}"
	InEachItem       Form = ", each item"
	ButFromVariables Form = ", but from {new}"
	StateMoves       Form = ", state moves"
	StateStays       Form = ", state stays"
	StateMayMove     Form = ", state may move"

	AndRemovedIn            Form = " and is removed in {new}"
	AndRemovalPlanned       Form = " and is planned to be removed in {new}"
	AndOffByDefault         Form = " and is off by default"
	AndRemovedInAndOff      Form = ", is removed in {new} and is off by default"
	AndRemovalPlannedAndOff Form = ", is planned to be removed in {new} and is off by default"
	AndNoOtherVersion       Form = ", and {about} serves no other version of it"
	UseInstead              Form = ", use {new}"
	ServedOnlyOn            Form = " (only on {about})"
	ServedOnlyOnAndOff      Form = " (only on {about}; off by default)"
	ServedButOff            Form = " (off by default)"
	NearestName             Form = "; the nearest is {new}"
	BehindGates             Form = ", gates {new}"
	WorksFrom               Form = ", works from {new}"
	WorksNowhere            Form = ", works nowhere up to {about}"

	// These say why a Kubernetes release refuses a manifest. The new fact is its answer.
	BecauseOfAPIVersion Form = ", for apiVersion {about}"
	BecauseOfField      Form = ", for field {about}"
	BecauseOfRule       Form = ", for a rule: {new}"
	BecauseOfRuleOn     Form = ", for a rule on {about}: {new}"
	BecauseOfSetting    Form = ", for setting {about}: {new}"
)

// The forms of qualifiers.
const (
	InAlpha         Form = "(alpha)"
	BetweenVersions Form = "({old} → {new})"
	OfProvider      Form = "(provider {about})"
	TheManifest     Form = "{about}"
	OfManifest      Form = "of {about}"
)

// The forms of what is common to a whole cause.
const (
	ModuleMoved       Form = "members of the module {old} moved to {new}"
	TokensRespelt     Form = "tokens were respelt, and keep their names in every SDK"
	FieldsRequired    Form = "fields are now marked required"
	FieldsListValues  Form = "fields now list their values"
	ObjectEmptied     Form = "{about} emptied"
	ObjectSchemaless  Form = "{about} schemaless"
	FollowsKubernetes Form = "follows Kubernetes {new}"
)

// releasedKeys has the frozen key of each rule's usual statement, for the rules whose keys began as sentences.
// A new rule needs no entry: its key is made of its facts.
var releasedKeys = map[RuleID]string{
	InputOptional:       "is no longer required",
	EnumValueAdded:      "gained the value{s} {new}",
	EnumValueRemoved:    "lost the value{s} {old}",
	EnumIntroduced:      "now takes only the value{s} {new}",
	EnumLifted:          "is no longer limited to a list of values",
	ReplacementForced:   "now forces replacement",
	ReplacingInputAdded: "is new, defaults to {new} and forces replacement",
	SecretRemoved:       "is no longer secret",
	Deprecated:          "was deprecated",
	DeprecationLifted:   "is no longer deprecated",
	ReferenceBroken:     "is referred to, but not defined",

	GoNameChanged:           "is named {new} in Go instead of {old}",
	TokenRespelt:            "is now spelt {new}, and keeps its name in every SDK",
	ModuleFormatChanged:     "changed, which moves {new} member{s} to another module in every language",
	SDKNameChanged:          "is named {new} in C# instead of {old}",
	LanguageDropped:         "is no longer offered in {old}",
	OutputOptional:          "may now be absent",
	EnumNameChanged:         "names the value {about} {new} instead of {old}",
	ConstChanged:            "is now fixed at {new} instead of {old}",
	PlainEnabled:            "now takes only plain values",
	AliasAdded:              "is now an alias of {new}",
	AliasRemoved:            "is no longer an alias of {old}",
	ReplacementDeclared:     "now says which inputs force replacement, and marks {new} existing ones",
	SecretAdded:             "is now secret",
	EnvironmentDefaultAdded: "now takes a default from the environment variable{s} {new}",

	SectionVanished:       "is gone from the dump, with its whole section",
	BecameReadOnly:        "can no longer be set",
	ComputedAdded:         "is now computed when it is left out",
	ComputedRemoved:       "is no longer computed when it is left out",
	SingleItemLimitLifted: "is no longer limited to one item",
	SensitiveAdded:        "is now sensitive",
	WriteOnlyAdded:        "is now write-only",
	WriteOnlyRemoved:      "is no longer write-only",
	StateVersionLowered:   "lowered its state version from {old} to {new}",
	StateVersionRaised:    "raised its state version from {old} to {new}",
	StoredTypeChanged:     "stores {about} in another type, but its state version is still {new}",
	StateUpgradeFails:     "fails to upgrade its state",
	ReplacedOnUpgrade:     "replaces the resource after the upgrade, with no change to its configuration",
	ValueRefused:          "no longer takes {old}",

	KindAdded:              "is now served",
	KindRemoved:            "is no longer served",
	CRDRefused:             "is refused by the API server",
	CRDTooLarge:            "has grown too large for kubectl apply",
	UnservedVersionRemoved: "was dropped; it was already not served",
	StorageVersionRemoved:  "was removed while it was the storage version",
	StorageVersionNew:      "stores objects as {new}, which is new in this release",
	StorageVersionMoved:    "stores objects as {new} instead of {old}",
	ConversionMissing:      "has no conversion, but {old} and {new} differ at {about}",
	CategoryRemoved:        "is no longer listed under {old}",
	PropertyUndeclared:     "left the schema, and is now kept as an unknown field",
	PruningEnabled:         "no longer keeps unknown fields",
	EnumDeclared:           "now lists its values: {new}",
	RequiredDeclared:       "is now marked required",
	PatternChanged:         "has an edited pattern",
	BecameImmutable:        "became immutable",

	ManifestAPIUnknown:      "is served by no release from {about}",
	ManifestAPIOffByDefault: "is off by default",
}
