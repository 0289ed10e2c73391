package policy

import (
	"index/suffixarray"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// fewWaivers is how many can be held against every finding in less time than an index takes to build.
const fewWaivers = 32

// candidatesAmong gives the positions of the findings that a waiver may match, so that thousands of each take linear time.
// Those are the findings that hold the rarest of the waiver's literal texts.
func candidatesAmong(findings []finding.Finding, cfg config.Config) func(config.Waiver) []int {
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
	var text []byte
	ends := make([]int, len(findings))
	for i := range findings {
		f := &findings[i]
		names := naming{f.Subject.Name, f.Path.String(), f.Cause, "", ""}
		if f.InUsersFile() {
			// A waiver may write the file from the repository's root, or as the report shows it.
			names.file, names.address = cfg.FromRoot(f.File), f.Hit.Address
			text = append(text, names.joined()...)
			names.file = f.File
		}
		text = append(text, names.joined()...)
		ends[i] = len(text) - 1
	}
	index := suffixarray.New(text)
	return func(w config.Waiver) []int {
		var offsets []int
		for _, glob := range joinedGlobsOf(w) {
			some, found := rarest(index, literalsOf(glob), 2*len(findings))
			if !found {
				return all
			}
			offsets = append(offsets, some...)
		}
		for i, offset := range offsets {
			offsets[i], _ = slices.BinarySearch(ends, offset)
		}
		slices.Sort(offsets)
		return slices.Compact(offsets)
	}
}

// joined puts each text between marks of its own, which anchor the ends of a glob.
func (n naming) joined() string {
	return "\x00" + n.subject + "\x01" + n.path + "\x02" + n.cause + "\x03" + n.file + "\x04" + n.address + "\x05"
}

// joinedGlobsOf gives a waiver's globs as one text, or as one for each of the fields that a path may end in.
func joinedGlobsOf(w config.Waiver) (globs []string) {
	whole := globsOf(w).joined()
	for _, field := range w.Fields {
		globs = append(globs, whole+"*"+field+"\x02")
	}
	if globs == nil {
		return []string{whole}
	}
	return globs
}

// literalsOf lists the runs of a glob that stand for themselves.
func literalsOf(glob string) []string {
	// A match for the replacement character may be any byte that is not UTF-8, and an escape is rare enough to end a run too.
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '*' || r == '?' || r == '\\' || r == utf8.RuneError })
}

// rarest gives the offsets of about the rarest of some texts, unless each stands more than most times.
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
