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

// candidatesAmong returns a function that gives the indexes of the findings which a waiver may match. If the config has
// few waivers, that is simply all findings. Otherwise it builds a text index to narrow them down, so that matching
// thousands of waivers against thousands of findings does not take quadratic time.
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

// newFindingIndex builds a substring index over the texts by which waivers select findings: subject, path, cause, file
// and address. It lets a waiver find its few candidates without testing every finding. The texts are written one
// finding after another, and ends records where each finding stops, so that a match can be traced back to it.
// A finding is written once for each ID of its cause, with each of its paths.
func newFindingIndex(findings []finding.Finding, cfg config.Config) findingIndex {
	var text []byte
	ends := make([]int, len(findings))
	for i := range findings {
		f := &findings[i]
		for _, own := range identifiersOf(f) {
			if f.InUsersFile() {
				// A waiver may write the file from the repository's root, or as the report shows it, so both are indexed.
				own.address = f.Hit.Address
				own.file = cfg.FromRoot(f.File)
				text = append(text, own.joined()...)
				own.file = f.File
			}
			text = append(text, own.joined()...)
		}
		ends[i] = len(text) - 1
	}
	return findingIndex{text: suffixarray.New(text), ends: ends}
}

// identifiersOf lists each combination of subject, path and cause ID by which a waiver may name a finding, for looking
// up its waivers in the index. A finding may have two paths, and keeps the IDs of causes that were joined with its own.
func identifiersOf(f *finding.Finding) []identifiers {
	var all []identifiers
	for _, path := range f.Paths() {
		for _, cause := range f.CauseIDs() {
			all = append(all, identifiers{subject: f.Subject.Name, path: path.String(), cause: cause})
		}
	}
	return all
}

// candidates returns the indexes of the findings that a waiver may match. A glob such as "acme_*_queue" can only match
// a finding that contains both "acme_" and "_queue", so it looks up the rarest such literal. isNarrowed is false if
// every literal is so common that the caller should test all findings instead.
func (x findingIndex) candidates(waiver config.Waiver) (positions []int, isNarrowed bool) {
	maxUsefulMatches := 2 * len(x.ends) // Most findings are indexed once or twice. Beyond that, testing them all costs no more.
	for _, glob := range joinedGlobsOf(waiver) {
		offsets, found := rarest(x.text, literalsOf(glob), maxUsefulMatches)
		if !found {
			return nil, false
		}
		for _, offset := range offsets {
			position, _ := slices.BinarySearch(x.ends, offset) // This is the finding whose text holds the offset.
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions), true
}

// joined concatenates a finding's texts, or a waiver's globs, for the substring index that matches the two. A different
// control character separates each pair of fields. So a search for the path "size" looks for "\x01size\x02", and finds
// neither the path "max_size" nor a subject named "size".
func (n identifiers) joined() string {
	return "\x00" + n.subject + "\x01" + n.path + endOfPath + n.cause + "\x03" + n.file + "\x04" + n.address + "\x05"
}

// endOfPath is the mark that follows the path in joined identifiers.
const endOfPath = "\x02"

// joinedGlobsOf returns the patterns to look up in the substring index of findings, to find a waiver's candidates.
// Usually that is one: all the waiver's globs, joined in the same way as a finding's texts. A waiver with a "fields"
// list gets one for each field, which also requires a path that ends in that field.
func joinedGlobsOf(w config.Waiver) []string {
	whole := globsOf(w).joined()
	if len(w.Fields) == 0 {
		return []string{whole}
	}
	return lists.Map(w.Fields, func(field string) string { return whole + "*" + field + endOfPath })
}

// literalsOf returns the parts of a glob between its wildcards: "acme_" and "_queue" for "acme_*_queue". Any text that
// matches the glob contains them all, so they can be looked up in a substring index.
func literalsOf(glob string) []string {
	// U+FFFD acts as a wildcard, since it matches any invalid byte. Splitting at a backslash only makes the parts shorter.
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' || r == '\\' || r == utf8.RuneError })
}

// rarest returns all the offsets in the index of whichever text occurs least often, to within a factor of two. The
// rarest literal of a waiver's glob leaves the fewest findings to test. It doubles a limit on the number of matches
// until one text stays under it, so that a common text is never listed in full. found is false if every text occurs
// more than about maxMatches times.
func rarest(index *suffixarray.Index, texts []string, maxMatches int) (offsets []int, found bool) {
	for limit := 2; limit <= 2*maxMatches+2; limit *= 2 {
		for _, text := range texts {
			if offsets := index.Lookup([]byte(text), limit); len(offsets) < limit {
				return offsets, true
			}
		}
	}
	return nil, false
}
