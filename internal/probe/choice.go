package probe

import "github.com/schemarelease/schemarelease/internal/config"

// Choice is the value of --probe, and empty where that is not given.
type Choice string

// The flag can turn the probe on or off for every provider. Without it, each schema's entry in the config decides.
const (
	AsConfigured Choice = ""
	Always       Choice = "true"
	Never        Choice = "false"
)

// Covers reports whether a schema of the config is to be probed. Only one that has a provider's binary can be.
func (c Choice) Covers(entry config.Schema) bool {
	isWanted := c == Always || c == AsConfigured && entry.Probe
	return isWanted && entry.Binary() != ""
}
