package history

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Range is the releases from one to another, with both. Either may be the zero Tag, which leaves that end open.
type Range struct{ From, To versioning.Tag }

// ParseRange reads the value of --tags, which is FROM..TO. Either version may be left out, and "" means all releases.
func ParseRange(written string) (Range, error) {
	first, second, isRange := strings.Cut(written, "..")
	if !isRange && written != "" {
		return Range{}, fmt.Errorf("--tags takes a range such as v3.0.0..v4.1.0, v3.0.0.. or ..v4.1.0, not %q", written)
	}

	from, err := parseRangeEnd(first)
	if err != nil {
		return Range{}, err
	}
	to, err := parseRangeEnd(second)
	if err != nil {
		return Range{}, err
	}
	return Range{From: from, To: to}, nil
}

// parseRangeEnd reads one end of the range that --tags gives. An end that is left out is the zero Tag.
func parseRangeEnd(written string) (versioning.Tag, error) {
	if written == "" {
		return versioning.Tag{}, nil
	}
	version, err := versioning.ParseVersion(written)
	if err != nil {
		return versioning.Tag{}, fmt.Errorf("--tags: %w", err)
	}
	return version, nil
}

// Prefixed is the end of the range whose prefix chooses the tags to review,
// as sdk/v4.0.0 chooses those that begin with "sdk/". It is the zero Tag if both ends are open.
func (r Range) Prefixed() versioning.Tag {
	if r.From.Prefix != "" {
		return r.From
	}
	return cmp.Or(r.To, r.From)
}

// Holds reports whether a release is in the range. A pre-release is only if it is one of the ends.
func (r Range) Holds(release versioning.Release) bool {
	if release.Is(r.From) || release.Is(r.To) {
		return true
	}
	afterStart := !release.Before(r.From)
	beforeEnd := !r.To.Exists() || release.Before(r.To)
	return afterStart && beforeEnd && !release.IsPrerelease()
}
