package probe

import "github.com/schemarelease/schemarelease/internal/config"

// Choice is the value of --probe, and empty where that is not given.
type Choice string

// The choices.
const (
	AsConfigured Choice = ""
	Always       Choice = "true"
	Never        Choice = "false"
)

// Covers reports whether a schema of the config is to be probed.
func (c Choice) Covers(entry config.Schema) bool {
	return entry.Binary() != "" && (c == Always || c == AsConfigured && entry.Probe)
}
