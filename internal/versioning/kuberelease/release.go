// Package kuberelease has the minor releases of Kubernetes, such as 1.32, and sets of them.
package kuberelease

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Release is a minor release of Kubernetes: 32 is 1.32. Zero stands for none.
type Release int

// lastRelease is the highest release that a set can hold.
const lastRelease Release = 127

// releasePattern matches "1.32", "1.32.x" or "v1.32.3-eks-4096722", and captures the minor version.
var releasePattern = lazyregexp.New(`^v?1\.(\d{1,3})(?:\.(?:x|\d+(?:[-+][\w.+-]+)?))?$`)

// ParseRelease reads "1.32", or a version as a cluster reports it, such as "v1.32.3-eks-4096722".
func ParseRelease(version string) (Release, error) {
	match := releasePattern.FindStringSubmatch(strings.TrimSpace(version))
	if match != nil {
		minor, _ := strconv.Atoi(match[1]) // The pattern allows only digits.
		if minor > 0 && Release(minor) <= lastRelease {
			return Release(minor), nil
		}
	}
	return 0, fmt.Errorf("%q is not a Kubernetes release such as 1.32", version)
}

// OfLibrary returns the release that a version of k8s.io/client-go or its siblings belongs to: v0.31.2 is that of 1.31.
func OfLibrary(version string) (Release, error) {
	minorAndPatch, isOfRelease := strings.CutPrefix(version, "v0.")
	release, err := ParseRelease("1." + minorAndPatch)
	if !isOfRelease || err != nil {
		return 0, fmt.Errorf("the library version %q belongs to no Kubernetes release", version)
	}
	return release, nil
}

// String returns the release as "1.32".
func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// MarshalText writes "1.32".
func (r Release) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a release such as "1.32", in any form that ParseRelease takes.
func (r *Release) UnmarshalText(raw []byte) (err error) {
	*r, err = ParseRelease(string(raw))
	return err
}

// Releases is a set of releases, kept as 128 bits in which bit 32 stands for 1.32. The zero value is empty.
type Releases struct{ bits [2]uint64 }

// Only returns the set of exactly the given Kubernetes releases. The set is two words of 64 bits, with bit 32 for 1.32.
func Only(releases ...Release) Releases {
	var set Releases
	for _, r := range releases {
		set.bits[r/64] |= 1 << (r % 64)
	}
	return set
}

// Between returns the set of Kubernetes releases from first to last, both included. Bit 0 of a set stands for no
// release, so a first below 1 counts as 1.
func Between(first, last Release) Releases {
	return bitsBelow(last + 1).Without(bitsBelow(max(first, 1)))
}

// bitsBelow returns the set of Kubernetes releases in which every bit lower than limit is set, including bit 0, which
// stands for no release. Between subtracts one such set from another to make a range without a loop.
func bitsBelow(limit Release) Releases {
	// A shift by 64 or more gives 0, and subtracting 1 then fills the whole word.
	low := uint64(1)<<max(limit, 0) - 1
	high := uint64(1)<<max(limit-64, 0) - 1
	return Releases{[2]uint64{low, high}}
}

// From returns the set of a release and all that follow it.
func From(first Release) Releases { return Between(first, lastRelease) }

// rangePattern matches "1.32-1.34", also with an en dash or "..", and captures the two ends.
var rangePattern = lazyregexp.New(`^(v?1\.[\d.x]*[\dx])\s*(?:-|–|\.\.)\s*(v?1\.[\d.x]+)$`)

// ParseReleases reads releases and ranges of them, with commas between: "1.28,1.32-1.34".
func ParseReleases(list string) (Releases, error) {
	var set Releases
	for part := range strings.SplitSeq(list, ",") {
		from, to := part, part
		if match := rangePattern.FindStringSubmatch(strings.TrimSpace(part)); match != nil {
			from = match[1]
			to = match[2]
		}

		first, firstErr := ParseRelease(from)
		last, lastErr := ParseRelease(to)
		if firstErr != nil || lastErr != nil {
			return Releases{}, fmt.Errorf("%q is not a Kubernetes release such as 1.32, or a range such as 1.32-1.34", part)
		}
		if first > last {
			return Releases{}, fmt.Errorf("the range %q runs backwards: write %s-%s", part, last, first)
		}
		set = set.Or(Between(first, last))
	}
	return set, nil
}

// Has reports whether r is in the set.
func (s Releases) Has(r Release) bool {
	return r > 0 && r <= lastRelease && s.bits[r/64]&(1<<(r%64)) != 0
}

// IsEmpty reports whether the set holds no release.
func (s Releases) IsEmpty() bool { return s == Releases{} }

// Or returns the releases that are in either set.
func (s Releases) Or(other Releases) Releases {
	return Releases{[2]uint64{s.bits[0] | other.bits[0], s.bits[1] | other.bits[1]}}
}

// And returns the releases that are in both sets.
func (s Releases) And(other Releases) Releases {
	return Releases{[2]uint64{s.bits[0] & other.bits[0], s.bits[1] & other.bits[1]}}
}

// Without returns the releases of s that are not in other.
func (s Releases) Without(other Releases) Releases {
	return Releases{[2]uint64{s.bits[0] &^ other.bits[0], s.bits[1] &^ other.bits[1]}}
}

// List returns the releases, oldest first.
func (s Releases) List() []Release {
	var list []Release
	for r := Release(1); r <= lastRelease; r++ {
		if s.Has(r) {
			list = append(list, r)
		}
	}
	return list
}

// First returns the oldest release in the set, which is its lowest bit. It is zero for an empty set.
func (s Releases) First() Release {
	for i, word := range s.bits {
		if word != 0 {
			return Release(64*i + bits.TrailingZeros64(word))
		}
	}
	return 0
}

// Last returns the newest release in the set, which is its highest bit. It is zero for an empty set.
func (s Releases) Last() Release {
	for i := len(s.bits) - 1; i >= 0; i-- {
		if s.bits[i] != 0 {
			return Release(64*i + bits.Len64(s.bits[i]) - 1)
		}
	}
	return 0
}

// IsOpen reports whether the set has no end, as in "1.30 and later".
func (s Releases) IsOpen() bool { return s.Has(lastRelease) }

// formatRanges writes each unbroken run of releases in the set. The separator joins the two ends of a range, and
// openSuffix follows the start of one that has no end. With "-" and "+", it returns "1.16", "1.18-1.21" and "1.30+".
func (s Releases) formatRanges(separator, openSuffix string) []string {
	var ranges []string
	for rest := s; !rest.IsEmpty(); {
		first := rest.First()
		last := first
		for rest.Has(last + 1) {
			last++
		}

		switch last {
		case lastRelease:
			ranges = append(ranges, first.String()+openSuffix)
		case first:
			ranges = append(ranges, first.String())
		default:
			ranges = append(ranges, first.String()+separator+last.String())
		}
		rest = rest.Without(Between(first, last))
	}
	return ranges
}

// String words the set for a sentence: "1.16 and 1.18 to 1.21".
func (s Releases) String() string { return text.List(s.formatRanges(" to ", " and later"), "and") }

// MarshalText writes the set as "1.16,1.18-1.21,1.30+".
func (s Releases) MarshalText() ([]byte, error) {
	return []byte(strings.Join(s.formatRanges("-", "+"), ",")), nil
}

// UnmarshalText reads a set such as "1.16,1.18-1.21,1.30+", in which a final plus stands for all later releases.
func (s *Releases) UnmarshalText(raw []byte) (err error) {
	list, isOpen := strings.CutSuffix(string(raw), "+")
	*s, err = ParseReleases(list)
	if err == nil && isOpen {
		*s = s.Or(From(s.Last()))
	}
	return err
}
