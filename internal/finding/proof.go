package finding

// Proof is how a change to a CRD's validation was decided. The question is always the same:
// is there an object that the old CRD accepts and the new one refuses?
type Proof struct {
	Result ProofResult
	// Obstacle says why the question stayed open. It is set only when the result is ProofOpen.
	Obstacle Obstacle
}

// ProofResult is the answer to the question of a Proof.
type ProofResult uint8

// The answers.
const (
	// NoProof is for the findings of which the question was not asked.
	NoProof ProofResult = iota
	// ProvedBreaking says that there is such an object. The finding's Evidence holds it, with the server's answer.
	ProvedBreaking
	// ProvedSafe says that every case was tried, and that there is no such object.
	ProvedSafe
	// ProofOpen says that neither an object nor a proof was found.
	ProofOpen
)

// Obstacle is what kept a change of validation from being decided.
type Obstacle struct {
	Kind ObstacleKind
	// Expression is the CEL function or operator, or the schema's keyword, that is in the way: "duration" or "format".
	// It is set only for CasesUnknown, and may be empty there too.
	Expression string
}

// ObstacleKind is a sort of obstacle.
type ObstacleKind uint8

// The sorts of obstacle.
const (
	// CasesUnknown says that the cases which an expression tells apart cannot be listed. Those that were tried passed.
	CasesUnknown ObstacleKind = iota + 1
	// TooManyCases says that the search reached its limit of steps.
	TooManyCases
	// NoValidObject says that some value would be refused, but that no whole object with that value was found
	// which the old CRD accepts.
	NoValidObject
	// SchemaUnreadable says that the API server's code cannot read the schema or the rule.
	SchemaUnreadable
)

// Request is what the API server was asked to do with the object in a finding's evidence.
type Request string

// The requests. The JSON report holds these values.
const (
	// CreateRequest creates the object.
	CreateRequest Request = "create"
	// UpdateRequest replaces the evidence's stored object with the object.
	UpdateRequest Request = "update"
	// StatusRequest writes the object's status to the status subresource of the evidence's stored object.
	StatusRequest Request = "update-status"
)
