package policy

// Release is the gate's answer to "may this ship under this version number?".
type Release struct {
	Passed bool `json:"passed"`
	// Decision is the answer as one sentence, which opens the report.
	Decision string `json:"decision"`
	// Failures gives each reason that the gate is closed.
	Failures []string `json:"failures,omitempty"`
	// Baseline is the tag or commit compared with, and empty for a first release.
	Baseline       string `json:"baseline"`
	BaselineReason string `json:"baselineReason"`
	// Version is the version that was asked about, if any.
	Version string `json:"version,omitempty"`
	// NextVersion is the least version that the findings allow.
	NextVersion string `json:"nextVersion,omitempty"`
}
