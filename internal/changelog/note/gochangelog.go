package note

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
)

// DefaultDir is where go-changelog fragments are kept.
const DefaultDir = ".changelog"

// FragmentDir returns the folder of the fragments in go-changelog's format: the configured one, or else .changelog.
func (r Reader) FragmentDir() string { return path.Clean(cmp.Or(r.Dir, DefaultDir)) }

// goChangelogForm describes go-changelog's fragments: text files of release-note blocks, which stay after a release.
func (r Reader) goChangelogForm() Form {
	return Form{
		Source:     FromFragment,
		Dir:        r.FragmentDir(),
		TakesMany:  true,
		Language:   "text",
		extensions: []string{".txt"},
		Holds:      func(file string) bool { return !IsHousekeeping(file) },
		types:      r.blockTypes,
		decode:     r.goChangelogRecords,
		encode: func(n Note, typeName string, answers Answers) (newFragment, error) {
			return newFragment{stem: answers.Name, ending: ".txt", content: Fragment(typeName, n.Text)}, nil
		},
	}
}

// AsBlocks writes notes as release-note blocks, which serve in a pull request's description.
func (r Reader) AsBlocks(notes []Note) string {
	form := r.goChangelogForm()
	blocks := lists.Map(notes, func(n Note) string { return Fragment(form.typeToDraft(n), n.Text) })
	return strings.Join(blocks, "\n")
}

// builtInTypes are the types of a release-note block that need no configuration.
var builtInTypes = []Type{
	{"breaking-change", Breaking},
	{"breaking", Breaking},
	{"security", Security},
	{"note", Notice},
	{"feature", Feature},
	{"new-resource", Feature},
	{"new-data-source", Feature},
	{"new-datasource", Feature},
	{"new-ephemeral", Feature},
	{"new-function", Feature},
	{"new-action", Feature},
	{"new-list-resource", Feature},
	{"new-guide", Feature},
	{"enhancement", Enhancement},
	{"improvement", Enhancement},
	{"deprecation", Deprecation},
	{"bug", Bug},
	{"hotfix", Hotfix},
	{"docs", Docs},
	{"doc", Docs},
	{"dependency", Dependency},
	{"dependencies", Dependency},
	{"none", None},
}

// blockTypes lists the types that a release-note block may have: the built-in ones, and those from the config.
func (r Reader) blockTypes() []Type {
	// The config may give a built-in type another kind. This applies that, and adds no type.
	types := r.withConfiguredTypes(builtInTypes)
	// The config's new types follow. Union skips the built-in ones, which are in the list already.
	for _, name := range slices.Sorted(maps.Keys(r.Types)) {
		types = lists.Union(types, Type{name, r.Types[name]})
	}
	return types
}

// goChangelogRecords reads the blocks of a fragment. A file name such as 123.txt gives each note its pull request's
// number. Text outside the blocks is reported as a fault, but also becomes a note, so that it is not lost.
func (r Reader) goChangelogRecords(file, content string) ([]record, []Problem) {
	// stray has the numbers of the lines outside the blocks, and outside is their text without comments and fences.
	blocks, stray := Blocks(content)
	outside := textOutsideBlocks(content, stray)
	switch {
	case len(blocks) > 0:
		// The other cases are the ways in which a file without any block fails.
	case path.Ext(file) != ".txt":
		return nil, []Problem{{File: file, Message: "this is not a fragment: it needs the extension .txt and a release-note block"}}
	case len(stray) == 0:
		const message = "the fragment is empty; for a change that needs no entry, write a release-note:none block"
		return nil, []Problem{{File: file, Message: message}}
	case outside == "":
		const message = "the fragment has no block that starts with ```release-note:TYPE"
		return nil, []Problem{{File: file, Line: stray[0], Message: message}}
	}

	records := r.recordsOfBlocks(blocks, FromFragment)
	if outside != "" {
		salvaged := record{Note: New(Notice, FromFragment, outside)}
		salvaged.Line = stray[0]
		salvaged.faults = []string{"this text is outside a block; put it between ```release-note:TYPE and ```"}
		records = append(records, salvaged)
	}
	for i := range records {
		records[i].Numbers = numbersIn(file)
	}
	return records, nil
}

var htmlComment = lazyregexp.New(`(?s)<!--.*?-->`)

// textOutsideBlocks returns the text of a fragment that is outside its release-note blocks, so that it can be rescued as
// a note. stray holds the numbers of those lines, counted from 1. What cannot be meant as a note is left out: HTML
// comments, and lines that are only a fence, such as "```" or "```bug".
func textOutsideBlocks(content string, stray []int) string {
	lines := splitLines(content)
	var kept []string
	for _, number := range stray {
		line := lines[number-1]
		_, afterFence, isFence := markdown.CutLeadingFence(strings.TrimSpace(line))
		if !isFence || strings.Contains(afterFence, " ") {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(htmlComment.ReplaceAllString(strings.Join(kept, "\n"), ""))
}

// ReadBody reads the release-note blocks in a pull request's description or a commit's message, except those that it
// quotes or shows as examples. name says where the text is from, for problem reports.
//
// A repository may be set up to take no notes from descriptions. ReadBody then reports no problems, and returns only
// the breaking notes, since a declared break must never be lost.
func (r Reader) ReadBody(name, body string) ([]Note, []Problem) {
	if markdown.CountBacktickFences(body) == 0 {
		return nil, nil
	}

	blocks, _ := Blocks(withoutExampleBlocks(withoutQuotedText(body)))
	// An empty block is a template that nobody filled in.
	blocks = lists.Filter(blocks, func(block Block) bool {
		return block.Body != "" || strings.EqualFold(block.Type, string(None))
	})

	const isConsumed = false
	notes, problems := notesOfRecords(r.recordsOfBlocks(blocks, FromBody), name, isConsumed)
	// name is not a path, so the notes keep no position in a file.
	for i := range notes {
		notes[i].File = ""
		notes[i].Line = 0
	}
	if !r.Uses(FromBody) {
		problems = nil
	}
	return r.withoutUnusedSources(notes), problems
}

// recordsOfBlocks converts release-note blocks to notes, with their faults: an unknown type, no closing fence, or no text.
func (r Reader) recordsOfBlocks(blocks []Block, from Source) []record {
	return lists.Map(blocks, func(block Block) record {
		n, err := r.noteOfBlock(block, from)
		rec := record{Note: n}
		rec.Type = block.Type
		rec.Line = block.Line

		rec.addFault(err)
		if block.Unclosed {
			rec.faults = append(rec.faults, "the block is not closed with ```")
		}
		if n.Text == "" && n.Kind != None {
			rec.faults = append(rec.faults, "the block has no text")
		}
		return rec
	})
}

var (
	// saysNone matches a text that is only "NONE", "No" or "N/A", with any punctuation.
	saysNone = lazyregexp.New(`(?i)^\W*(none|no|n/?a)\W*$`)
	// actionRequiredPrefix matches the words with which Kubernetes projects mark a break, where they open a note:
	// "ACTION REQUIRED: " or "[action required] ".
	actionRequiredPrefix = lazyregexp.New(`(?i)^[\[*(]*action required[\])*:!.\s-]*`)
)

// noteOfBlock works out the kind and the text of a release-note block. A text such as "NONE" means that no entry is
// needed, whatever the type. A block with no type, as Kubernetes projects write them, gets its kind from its wording.
// One with an unknown type becomes a plain notice, which is returned along with the error.
func (r Reader) noteOfBlock(block Block, from Source) (Note, error) {
	body := withoutBulletOrPadding(block.Body)
	switch {
	case saysNone.MatchString(body):
		return New(None, from, body), nil
	case block.Type == "" && strings.Contains(strings.ToLower(body), "action required"):
		return New(Breaking, from, actionRequiredPrefix.ReplaceAllString(body, "")), nil
	case block.Type == "":
		return Guessed(GuessKind(body, Notice), from, body), nil
	}

	kind, err := kindAmong(r.blockTypes(), block.Type)
	return New(kind, from, body), err
}
