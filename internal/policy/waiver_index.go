package policy

import (
	"index/suffixarray"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// fewWaivers is how many can be held against every finding in less time than an index takes to build.
const fewWaivers = 32

// candidateFinder gives the positions of the findings that a waiver may match, in order.
// It may offer too many, since a matcher then decides, but it never leaves one out.
type candidateFinder func(config.Waiver) []int

// candidatesAmong makes the finder for a config's waivers. A few waivers are offered every finding.
// Many get an index, so that thousands of waivers and thousands of findings take linear time.
func candidatesAmong(findings []finding.Finding, cfg config.Config) candidateFinder {
	all := make([]int, len(findings))
	for i := range all {
		all[i] = i
	}

	places := 0
	for _, waiver := range cfg.Waivers {
		places += max(len(waiver.Places), 1)
	}
	if places <= fewWaivers {
		return func(config.Waiver) []int { return all }
	}

	index := newFindingIndex(findings, cfg)
	return func(waiver config.Waiver) []int {
		if positions, isNarrowed := index.candidates(waiver); isNarrowed {
			return positions
		}
		return all
	}
}

// findingIndex is a full-text index of the findings' identifiers, written one finding after another.
// A glob such as "acme_*_queue" can only match a finding whose text holds "_queue", which the index finds at once.
type findingIndex struct {
	text *suffixarray.Index
	// ends has the offset of each finding's last byte in the text.
	ends []int
}

// newFindingIndex indexes the identifiers of findings.
func newFindingIndex(findings []finding.Finding, cfg config.Config) findingIndex {
	var text []byte
	ends := make([]int, len(findings))
	for i := range findings {
		f := &findings[i]
		own := identifiers{subject: f.Subject.Name, path: f.Path.String(), cause: f.Cause}
		if f.InUsersFile() {
			// A waiver may write the file from the repository's root, or as the report shows it, so both are indexed.
			own.address = f.Hit.Address
			own.file = cfg.FromRoot(f.File)
			text = append(text, own.joined()...)
			own.file = f.File
		}
		text = append(text, own.joined()...)
		ends[i] = len(text) - 1
	}
	return findingIndex{text: suffixarray.New(text), ends: ends}
}

// candidates lists the positions of the findings that hold the rarest literal text of a waiver's globs.
// isNarrowed is false if each of those texts is so common that the index would save nothing.
func (x findingIndex) candidates(waiver config.Waiver) (positions []int, isNarrowed bool) {
	for _, glob := range joinedGlobsOf(waiver) {
		offsets, found := rarest(x.text, literalsOf(glob), 2*len(x.ends))
		if !found {
			return nil, false
		}
		for _, offset := range offsets {
			position, _ := slices.BinarySearch(x.ends, offset)
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions), true
}

// joined writes the identifiers as one text, with another control character before and after each. Joined globs
// get the same marks, so a literal such as "size" becomes "\x01size\x02", which is only found where it is a whole path.
func (n identifiers) joined() string {
	return "\x00" + n.subject + "\x01" + n.path + endOfPath + n.cause + "\x03" + n.file + "\x04" + n.address + "\x05"
}

// endOfPath is the mark that follows the path in joined identifiers.
const endOfPath = "\x02"

// joinedGlobsOf gives a waiver's globs as one text to search the index by. A waiver
// with a list of fields gets one text for each, which adds that the path ends in that field.
func joinedGlobsOf(w config.Waiver) []string {
	whole := globsOf(w).joined()
	if len(w.Fields) == 0 {
		return []string{whole}
	}
	return lists.Map(w.Fields, func(field string) string { return whole + "*" + field + endOfPath })
}

// literalsOf lists the runs of a glob that stand for themselves: "acme_" and "_queue" for "acme_*_queue".
func literalsOf(glob string) []string {
	// The replacement character may match any byte that is not UTF-8, and an escape is rare enough to end a run too.
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' || r == '\\' || r == utf8.RuneError })
}

// rarest gives every offset of whichever of the texts occurs least often in the index, to within a factor of two. It doubles
// a limit until one text stays under it, so a common text costs no more than the rare one. It gives up at about most offsets.
func rarest(index *suffixarray.Index, texts []string, most int) (offsets []int, found bool) {
	for limit := 2; limit <= 2*most+2; limit *= 2 {
		for _, text := range texts {
			if offsets := index.Lookup([]byte(text), limit); len(offsets) < limit {
				return offsets, true
			}
		}
	}
	return nil, false
}
