package probe

import (
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file invents values for a leaf from its name and its type.

// examplePair is two different values of one kind, as text. A change to an attribute goes from one to the other.
type examplePair [2]string

// textFormat is a kind of text that providers ask for, such as a URL or a duration.
type textFormat struct {
	// nameEndings has the last words of the names that suggest the format, between spaces. "arn" stands for role_arn too.
	nameEndings string
	examples    examplePair
}

// placeholders are the texts for a leaf whose format nothing has told.
var placeholders = examplePair{"probe", "sample"}

// uuids are the examples of a UUID, which also fill the parts of an invented id.
var uuids = examplePair{"11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"}

// textFormats lists the formats in the order in which they are tried. The first is for a name that suggests nothing.
// Hosts and addresses are those that are reserved for examples.
var textFormats = []textFormat{
	{"name", placeholders},
	{"number count port size percent", examplePair{"1", "2"}},
	{"duration timeout ttl period interval delay", examplePair{"60s", "120s"}},
	{"json policy document definition", examplePair{`{"probe":1}`, `{"sample":2}`}},
	{"arn", examplePair{"arn:aws:iam::123456789012:role/probe", "arn:aws:iam::123456789012:role/sample"}},
	{"url uri endpoint", examplePair{"https://example.com/probe", "https://example.com/sample"}},
	{"cidr range", examplePair{"192.0.2.0/24", "198.51.100.0/24"}},
	{"ip ipv4 address", examplePair{"192.0.2.1", "192.0.2.2"}},
	{"time timestamp date at rfc3339", examplePair{"2099-01-02T03:04:05Z", "2099-02-03T04:05:06Z"}},
	{"uuid guid", uuids},
	{"email", examplePair{"probe@example.com", "sample@example.com"}},
	{"domain hostname fqdn", examplePair{"probe.example.com", "sample.example.com"}},
	{"account", examplePair{"123456789012", "210987654321"}},
	{"base64 b64", examplePair{"cHJvYmU=", "c2FtcGxl"}},
	{"", examplePair{"/probe/", "/sample/"}},
	{"region", examplePair{"us-east-1", "us-west-2"}},
	{"ipv6", examplePair{"2001:db8::/56", "2001:db8:0:100::/56"}},
	{"schedule cron", examplePair{"0 1 * * *", "0 2 * * *"}},
	{"version", examplePair{"1.2.3", "1.2.4"}},
	{"mode", examplePair{"0644", "0600"}},
}

// numberExamples are the ordinary values for a number, in the order in which they are tried.
var numberExamples = []examplePair{{"1", "2"}, {"60", "120"}, {"1024", "2048"}, {"0.5", "0.25"}}

// examples lists pairs of ordinary values to try for an attribute, the likeliest first. For a text, the last word of
// its name decides the order, so role_arn starts with two ARNs. A name that suggests no format starts with plain words.
func (f *field) examples() []examplePair {
	switch f.Type.Innermost().Shape {
	case schema.Boolean:
		return []examplePair{{"true", "false"}}
	case schema.Number:
		return numberExamples
	}

	lastWord := f.Name[strings.LastIndexByte(f.Name, '_')+1:]
	if pairs, isKnown := examplesByNameEnding()[lastWord]; isKnown {
		return pairs
	}
	return examplesByNameEnding()["name"]
}

// exampleAt returns the leaf's pair of examples at an index. Past the last pair, it starts again at the first.
func (f *field) exampleAt(index int) examplePair {
	examples := f.examples()
	return examples[index%len(examples)]
}

// examplesByNameEnding has the examples of all formats for each name ending and its plural, with that ending's own first.
var examplesByNameEnding = sync.OnceValue(func() map[string][]examplePair {
	allPairs := lists.Map(textFormats, func(format textFormat) examplePair { return format.examples })

	byEnding := map[string][]examplePair{}
	for _, format := range textFormats {
		pairs := lists.Union([]examplePair{format.examples}, allPairs...)
		for ending := range strings.FieldsSeq(format.nameEndings) {
			byEnding[ending] = pairs
			byEnding[ending+"s"] = pairs
			byEnding[ending+"es"] = pairs
		}
	}
	return byEnding
})

// guess returns a value for an attribute of which no valid one is known: that in the config file (its seed), or else
// one of its likeliest pair of examples. which picks the first (0) or the second (1) of the pair. The value is null if
// the example does not fit the attribute's type.
func (f *field) guess(which int) cty.Value {
	if f.hasSeed() {
		return f.seed
	}

	values := f.parseValues(f.exampleAt(0)[which])
	if len(values) == 0 {
		return cty.NullVal(f.valueType)
	}
	return values[0]
}

// longText is longer than most validators allow.
var longText = strings.Repeat("x", 300)

// extremes lists the values of an attribute that a validator is likeliest to refuse, such as an empty text, a negative
// number or a long list. Trying them shows a validator that is new or stricter.
func (f *field) extremes() []cty.Value {
	const manyItems = 30

	var values []cty.Value
	switch f.Type.Innermost().Shape {
	case schema.String:
		values = f.parseValues("", oddText, longText)
	case schema.Number:
		values = f.parseValues("-1", "0", "1000000")
	}
	if f.valueType.IsCollectionType() {
		values = append(values, emptyValue(f.valueType))
	}
	return append(values, f.collectionOfSize(manyItems)...)
}

// maxInventedSize bounds the length of a text, and the size of a collection, that is invented to test a limit.
const maxInventedSize = 5000

// valuesAround lists values for an attribute that are one above and one below each limit, to see whether a validator
// enforces it. For the limit 32 and a number, they are 33 and 31. For any other type, the limit may be on the length of
// a text or on the size of a collection, so both are listed.
func (f *field) valuesAround(limits []int) []cty.Value {
	var values []cty.Value
	for _, limit := range limits {
		for _, n := range []int{limit + 1, limit - 1} {
			switch {
			case f.Type.Innermost().Shape == schema.Number:
				values = append(values, f.numberValue(n)...)
			case n > 0 && n < maxInventedSize:
				values = append(values, f.textOfLength(n)...)
				values = append(values, f.collectionOfSize(n)...)
			}
		}
	}
	return values
}

// numberValue returns the number n as a value of the attribute's type, to test a limit with. The list has that one
// value, or is empty if the type cannot hold it.
func (f *field) numberValue(n int) []cty.Value { return f.parseValues(strconv.Itoa(n)) }

// oddText has the sorts of characters that a validator is likeliest to refuse.
const oddText = "Probe_1 x.y/z"

// textOfLength returns a text of n letters as a value of the attribute's type, to test a limit on length with. The list
// has that one value, or is empty if the type cannot hold it.
func (f *field) textOfLength(n int) []cty.Value { return f.parseValues(strings.Repeat("x", n)) }

// collectionOfSize returns a collection of n different strings for the attribute, to test a limit on its size with. The
// list has that one value, or is empty if the attribute is no collection of strings.
func (f *field) collectionOfSize(n int) []cty.Value {
	if f.Type.Elem == nil || f.Type.Elem.Shape != schema.String {
		return nil
	}
	if n == 0 {
		return []cty.Value{emptyValue(f.valueType)}
	}

	items := make([]cty.Value, n)
	for i := range items {
		items[i] = cty.StringVal("p" + strconv.Itoa(i))
	}
	// A list serves for a set too, since a sample's values are converted to their field's type before they are sent.
	if f.Type.Shape != schema.Map {
		return []cty.Value{cty.ListVal(items)}
	}

	byKey := make(map[string]cty.Value, n)
	for _, item := range items {
		byKey[item.AsString()] = item
	}
	return []cty.Value{cty.MapVal(byKey)}
}

// parseValues turns each text into a value of the attribute's type, and passes over those that do not fit. For a list
// of numbers, "1" gives [1] and "a" gives nothing.
func (f *field) parseValues(texts ...string) []cty.Value {
	scalarType := f.valueType
	for scalarType.IsCollectionType() {
		scalarType = scalarType.ElementType()
	}

	const itemsPerList = 1
	var values []cty.Value
	for _, text := range texts {
		scalar, err := convert.Convert(cty.StringVal(text), scalarType)
		if err == nil {
			values = append(values, wrapValue(f.valueType, scalar, itemsPerList))
		}
	}
	return values
}
