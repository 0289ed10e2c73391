package schema

// Validation is what the API server checks and how it merges, beyond a type's shape.
type Validation struct {
	// Bounds maps keywords such as maxLength to their values.
	Bounds                             map[string]float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MultipleOf                         float64
	Pattern, Format                    string
	Nullable, UniqueItems              bool
	PreserveUnknown, EmbeddedResource  bool
	// ElementDefault is the canonical JSON of the default for the items of a list or the values of a map.
	ElementDefault string
	// Branches maps allOf, anyOf, oneOf and not to the canonical JSON of their branches.
	Branches map[string][]string
	Rules    []CELRule
	Merge    Merge
}

// CELRule is one of x-kubernetes-validations.
type CELRule struct {
	Rule            string `json:"rule"`
	Message         string `json:"message"`
	OptionalOldSelf bool   `json:"optionalOldSelf"`
}

// Merge holds the effective settings for server-side apply and strategic merge.
type Merge struct {
	ListType, MapKeys, MapType, PatchStrategy, PatchKey string
}
