package k8sversions

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Release is a minor release of Kubernetes: 32 is 1.32. Zero stands for none.
type Release int

// lastRelease is the highest release that a set can hold.
const lastRelease Release = 127

var releasePattern = regexp.MustCompile(`^v?1\.(\d{1,3})(?:\.(?:x|\d+(?:[-+][\w.+-]+)?))?$`)

// ParseRelease reads "1.32", or a version as a cluster reports it, such as "v1.32.3-eks-4096722".
func ParseRelease(version string) (Release, error) {
	if match := releasePattern.FindStringSubmatch(strings.TrimSpace(version)); match != nil {
		if minor, _ := strconv.Atoi(match[1]); minor > 0 && Release(minor) <= lastRelease {
			return Release(minor), nil
		}
	}
	return 0, fmt.Errorf("%q is not a Kubernetes release such as 1.32", version)
}

// String is "1.32".
func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// MarshalText writes "1.32".
func (r Release) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what ParseRelease does.
func (r *Release) UnmarshalText(raw []byte) (err error) {
	*r, err = ParseRelease(string(raw))
	return err
}

// Releases is a set of releases. The zero value is empty.
type Releases struct{ bits [2]uint64 }

// Only is the set of the given releases.
func Only(releases ...Release) Releases {
	var set Releases
	for _, r := range releases {
		set.bits[r/64] |= 1 << (r % 64)
	}
	return set
}

// Between is the releases from first to last, both included.
func Between(first, last Release) Releases { return below(last + 1).Without(below(max(first, 1))) }

// below is the bits under r.
func below(r Release) Releases {
	r = max(r, 0)
	return Releases{[2]uint64{1<<r - 1, 1<<max(r-64, 0) - 1}}
}

// From is a release and all that follow it.
func From(first Release) Releases { return Between(first, lastRelease) }

var rangePattern = regexp.MustCompile(`^(v?1\.[\d.x]*[\dx])\s*(?:-|–|\.\.)\s*(v?1\.[\d.x]+)$`)

// ParseReleases reads releases and ranges of them, with commas between: "1.28,1.32-1.34".
func ParseReleases(list string) (Releases, error) {
	var set Releases
	for part := range strings.SplitSeq(list, ",") {
		from, to := part, part
		if match := rangePattern.FindStringSubmatch(strings.TrimSpace(part)); match != nil {
			from, to = match[1], match[2]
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

// Or is the union.
func (s Releases) Or(other Releases) Releases {
	return Releases{[2]uint64{s.bits[0] | other.bits[0], s.bits[1] | other.bits[1]}}
}

// And is the intersection.
func (s Releases) And(other Releases) Releases {
	return Releases{[2]uint64{s.bits[0] & other.bits[0], s.bits[1] & other.bits[1]}}
}

// Without is the difference.
func (s Releases) Without(other Releases) Releases {
	return Releases{[2]uint64{s.bits[0] &^ other.bits[0], s.bits[1] &^ other.bits[1]}}
}

// List gives the releases, oldest first.
func (s Releases) List() []Release {
	var list []Release
	for r := Release(1); r <= lastRelease; r++ {
		if s.Has(r) {
			list = append(list, r)
		}
	}
	return list
}

// First is the oldest release, or zero.
func (s Releases) First() Release {
	for i, word := range s.bits {
		if word != 0 {
			return Release(64*i + bits.TrailingZeros64(word))
		}
	}
	return 0
}

// Last is the newest release, or zero.
func (s Releases) Last() Release {
	if s.bits[1] != 0 {
		return Release(63 + bits.Len64(s.bits[1]))
	}
	return Release(max(bits.Len64(s.bits[0])-1, 0))
}

// IsOpen reports whether the set has no end.
func (s Releases) IsOpen() bool { return s.Has(lastRelease) }

// runs words each unbroken run: a range is joined by through, and one with no end is followed by onward.
func (s Releases) runs(through, onward string) []string {
	var runs []string
	for rest := s; !rest.IsEmpty(); {
		first := rest.First()
		last := first
		for rest.Has(last + 1) {
			last++
		}
		switch last {
		case lastRelease:
			runs = append(runs, first.String()+onward)
		case first:
			runs = append(runs, first.String())
		default:
			runs = append(runs, first.String()+through+last.String())
		}
		rest = rest.Without(Between(first, last))
	}
	return runs
}

// String words the set for a sentence: "1.16 and 1.18 to 1.21".
func (s Releases) String() string { return text.List(s.runs(" to ", " and later"), "and") }

// MarshalText writes "1.16,1.18-1.21,1.30+".
func (s Releases) MarshalText() ([]byte, error) {
	return []byte(strings.Join(s.runs("-", "+"), ",")), nil
}

// UnmarshalText reads what MarshalText writes.
func (s *Releases) UnmarshalText(raw []byte) (err error) {
	list, open := strings.CutSuffix(string(raw), "+")
	if *s, err = ParseReleases(list); open && err == nil {
		*s = s.Or(From(s.Last()))
	}
	return err
}
