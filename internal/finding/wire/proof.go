package wire

import "github.com/schemarelease/schemarelease/internal/finding"

// Proof is how a change to a CRD's validation was decided.
type Proof struct {
	Result string `json:"result"`
	// Obstacle and Expression say why the result is "undecided".
	Obstacle   string `json:"obstacle,omitempty"`
	Expression string `json:"expression,omitempty"`
}

// resultNames has the name in JSON of each result. A finding without a proof has none.
var resultNames = map[finding.ProofResult]string{
	finding.ProvedBreaking: "breaking",
	finding.ProvedSafe:     "safe",
	finding.ProofOpen:      "undecided",
}

// obstacleNames has the name in JSON of each sort of obstacle.
var obstacleNames = map[finding.ObstacleKind]string{
	finding.CasesUnknown:     "cases-unknown",
	finding.TooManyCases:     "too-many-cases",
	finding.NoValidObject:    "no-valid-object",
	finding.SchemaUnreadable: "schema-unreadable",
}

// encodeProof converts a finding's proof into the form that a JSON report holds, with names in place of its constants.
func encodeProof(proof finding.Proof) Proof {
	return Proof{
		Result:     resultNames[proof.Result],
		Obstacle:   obstacleNames[proof.Obstacle.Kind],
		Expression: proof.Obstacle.Expression,
	}
}

// decode converts a proof from a saved JSON report back into a finding's. A name that is unknown here gives a zero
// value.
func (p Proof) decode() finding.Proof {
	return finding.Proof{
		Result:   valueNamed(resultNames, p.Result),
		Obstacle: finding.Obstacle{Kind: valueNamed(obstacleNames, p.Obstacle), Expression: p.Expression},
	}
}

// valueNamed returns the value that has a name. It returns the zero value for an unknown name, since a later release may
// have saved the report.
func valueNamed[Value comparable](names map[Value]string, name string) Value {
	for value, itsName := range names {
		if itsName == name {
			return value
		}
	}
	var unknown Value
	return unknown
}
