package probe

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A provider tells what it wants only in its errors. These patterns follow the SDKs' stock validators.
var (
	insideSet   = regexp.MustCompile(`\[Value\(.*?\)\]`)
	subscript   = regexp.MustCompile(insideSet.String() + `|\[(?:\d+|\*|"[^"]*")\]|\.\d+\b`)
	dottedName  = regexp.MustCompile(`[a-z][a-z0-9_]*(?:\.(?:[a-z][a-z0-9_]*|<))*`)
	stepBack    = regexp.MustCompile(`[a-z0-9_]+\.<\.`)
	quotedText  = regexp.MustCompile("\"([^\"]*)\"|`([^`]*)`|'([^']*)'")
	bareChoices = regexp.MustCompile(`(?i)(?:one of|values are|values|must be)(?: the following)?:? *(?:\[([^"\]]+)\]|([\w./-]+(?:(?:,| or|, or) [\w./-]+)+))|[(^]([\w-]+(?:\|[\w-]+)+)[)$]`)
	wholeNumber = regexp.MustCompile(`(?:^|[\s(]|\s\[)(-?\d+)\b`)
	aboutLimits = regexp.MustCompile(`(?i)\b(?:at least|at most|between|range|length|characters|m(?:ax|in)imum|(?:greater|less|more|longer|shorter) than|exceed)\b`)
)

// namesIn lists what may be the names and paths of fields in an error's text.
func namesIn(said string) (names []string) {
	said = subscript.ReplaceAllString(strings.ReplaceAll(said, longText, ""), "")
	for _, at := range dottedName.FindAllStringIndex(said, -1) {
		name, before := said[at[0]:at[1]], said[:at[0]]
		// "value" and "type" are also plain words.
		if strings.ContainsAny(name, "._") || before == "" || slices.ContainsFunc(beforeName, func(lead string) bool { return strings.HasSuffix(before, lead) }) {
			for stepBack.MatchString(name) {
				name = stepBack.ReplaceAllString(name, "")
			}
			names = append(names, name)
		}
	}
	return names
}

// mentioned lists the fields that an error names: by their paths, or by their names beside or inside its own field.
func (b *body) mentioned(complaint tfplugin.Error) (named []*field) {
	near := b.byPath[complaint.Path]
	for _, name := range namesIn(complaint.Text) {
		paths := []string{name}
		if near != nil && near.parent != nil && !strings.Contains(name, ".") {
			paths = []string{near.path + "." + name, strings.TrimSuffix(near.path, near.Name) + name, name}
		}
		if at := slices.IndexFunc(paths, func(path string) bool { return b.byPath[path] != nil }); at >= 0 {
			named = lists.Union(named, b.byPath[paths[at]])
		}
	}
	return named
}

// beforeName is what may come before a word that is a field's name.
var beforeName = []string{`"`, "`", "[", ",", ", ", " or ", "of: ", "expected ", " of ", " for ", "conflicts with ", "Attribute ", "Block "}

// blamed is the field that an error is about, as near as that is certain.
func (b *body) blamed(complaint tfplugin.Error) *field {
	// SDKv2's paths stop at a set, and below this depth it overwrites them. Older SDKs give none.
	const trustedDepth = 3
	own := cmp.Or(b.byPath[complaint.Path], b.root)
	if own.isLeaf() && own.depth <= trustedDepth {
		return own
	}
	for own.depth > trustedDepth {
		own = own.parent
	}
	return append(where(b.mentioned(complaint), (*field).isLeaf, own.holds), own)[0]
}

// offeredIn lists the values for a leaf that an error's text offers: its choices and, for a number, its limits.
func (f *field) offeredIn(said string) (values []string) {
	said = strings.ReplaceAll(insideSet.ReplaceAllString(said, ""), `\"`, "")
	for _, match := range quotedText.FindAllStringSubmatch(said, -1) {
		values = append(values, strings.Join(match[1:], ""))
	}
	for _, match := range bareChoices.FindAllStringSubmatch(said, -1) {
		values = append(values, strings.Fields(strings.NewReplacer(",", " ", " or ", " ", "|", " ").Replace(strings.Join(match[1:], "")))...)
	}
	if f.Type.Innermost().Shape == schema.Number {
		values = append(values, numbersIn(said)...)
	}
	// An error quotes what it was given, so without a limit each offer could lead to a longer one.
	const longest, most = 64, 200
	values = slices.DeleteFunc(values, func(value string) bool {
		return len(value) > longest || strings.ContainsAny(value, `\{`) || value == f.Name || subscript.ReplaceAllString(value, "") == f.path
	})
	return lists.Union(nil, values[:min(len(values), most)]...)
}

func numbersIn(said string) (numbers []string) {
	for _, match := range wholeNumber.FindAllStringSubmatch(said, -1) {
		numbers = append(numbers, match[1])
	}
	return numbers
}

// newLimits lists the numbers that only the new release's error has, before it gets to quoting the value.
func newLimits(oldSaid, newSaid string) (limits []int) {
	if newSaid, _, _ = strings.Cut(newSaid, ", got"); !aboutLimits.MatchString(newSaid) {
		return nil
	}
	known := numbersIn(oldSaid)
	for _, number := range numbersIn(newSaid) {
		const most = 2
		if limit, err := strconv.Atoi(number); err == nil && !slices.Contains(known, number) && len(limits) < most {
			limits = append(limits, limit)
		}
	}
	return limits
}
