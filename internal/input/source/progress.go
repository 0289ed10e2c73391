package source

import "github.com/schemarelease/schemarelease/internal/base/progress"

// downloadMeter shows on a terminal how much of a download has been written to it.
type downloadMeter struct {
	step  *progress.Step
	name  string
	total int
}

// Write counts bytes that have arrived.
func (m *downloadMeter) Write(data []byte) (int, error) {
	m.total += len(data)
	m.step.Set("Downloading %.1f MB of %s", float64(m.total)/1e6, m.name)
	return len(data), nil
}
