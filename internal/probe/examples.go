package probe

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// form is a kind of text that providers ask for, with the last words of the names that suggest it, and two examples.
type form struct {
	words    string
	examples [2]string
}

func formOf(words, first, second string) form { return form{words, [2]string{first, second}} }

// placeholders are the texts for a leaf whose form nothing has told.
var placeholders = [2]string{"probe", "sample"}

var uuids = [2]string{"11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"}

// forms begins with the one for a name that suggests nothing. Hosts and addresses are those that are kept for examples.
var forms = []form{
	{"name", placeholders},
	formOf("number count port size percent", "1", "2"),
	formOf("duration timeout ttl period interval delay", "60s", "120s"),
	formOf("json policy document definition", `{"probe":1}`, `{"sample":2}`),
	formOf("arn", "arn:aws:iam::123456789012:role/probe", "arn:aws:iam::123456789012:role/sample"),
	formOf("url uri endpoint", "https://example.com/probe", "https://example.com/sample"),
	formOf("cidr range", "192.0.2.0/24", "198.51.100.0/24"),
	formOf("ip ipv4 address", "192.0.2.1", "192.0.2.2"),
	formOf("time timestamp date at rfc3339", "2099-01-02T03:04:05Z", "2099-02-03T04:05:06Z"),
	{"uuid guid", uuids},
	formOf("email", "probe@example.com", "sample@example.com"),
	formOf("domain hostname fqdn", "probe.example.com", "sample.example.com"),
	formOf("account", "123456789012", "210987654321"),
	formOf("base64 b64", "cHJvYmU=", "c2FtcGxl"),
	formOf("", "/probe/", "/sample/"),
	formOf("region", "us-east-1", "us-west-2"),
	formOf("ipv6", "2001:db8::/56", "2001:db8:0:100::/56"),
	formOf("schedule cron", "0 1 * * *", "0 2 * * *"),
	formOf("version", "1.2.3", "1.2.4"),
	formOf("mode", "0644", "0600"),
}

var numberForms = [][2]string{{"1", "2"}, {"60", "120"}, {"1024", "2048"}, {"0.5", "0.25"}}

// examples lists pairs of ordinary values for a leaf, the likeliest first.
func (f *field) examples() [][2]string {
	switch f.Type.Innermost().Shape {
	case schema.Boolean:
		return [][2]string{{"true", "false"}}
	case schema.Number:
		return numberForms
	}
	word := f.Name[strings.LastIndexByte(f.Name, '_')+1:]
	if pairs, known := textExamples()[word]; known {
		return pairs
	}
	return textExamples()["name"]
}

// textExamples has all the forms' examples for each word, with that word's own first.
var textExamples = sync.OnceValue(func() map[string][][2]string {
	byWord := map[string][][2]string{}
	for _, own := range forms {
		pairs := lists.Distinct(slices.Insert(slices.Clone(forms), 0, own), func(f form) [2]string { return f.examples })
		for word := range strings.FieldsSeq(own.words) {
			byWord[word], byWord[word+"s"], byWord[word+"es"] = pairs, pairs, pairs
		}
	}
	return byWord
})

var longText = strings.Repeat("x", 300)

// extremes lists the values of a leaf that a validator is likeliest to refuse.
func (f *field) extremes() []cty.Value {
	var texts []string
	switch f.Type.Innermost().Shape {
	case schema.String:
		texts = []string{"", "Probe_1 x.y/z", longText}
	case schema.Number:
		texts = []string{"-1", "0", "1000000"}
	}
	values := f.parse(texts...)
	if f.valueType.IsCollectionType() {
		values = append(values, empty(f.valueType))
	}
	const many = 30
	return append(values, f.ofSize(many)...)
}

// beyond lists the values that are just outside limits, be those on a number, a length or a size.
func (f *field) beyond(limits []int) (values []cty.Value) {
	const largest = 5000
	for _, limit := range limits {
		for _, n := range []int{limit + 1, limit - 1} {
			if f.Type.Innermost().Shape == schema.Number {
				values = append(values, f.parse(strconv.Itoa(n))...)
			} else if n > 0 && n < largest {
				values = slices.Concat(values, f.parse(strings.Repeat("x", n)), f.ofSize(n))
			}
		}
	}
	return values
}

// ofSize is a collection of so many different strings, if the leaf can hold that.
func (f *field) ofSize(n int) []cty.Value {
	if f.Type.Elem == nil || f.Type.Elem.Shape != schema.String {
		return nil
	}
	items, byKey := make([]cty.Value, n), map[string]cty.Value{}
	for i := range items {
		key := "p" + strconv.Itoa(i)
		items[i], byKey[key] = cty.StringVal(key), cty.StringVal(key)
	}
	if f.Type.Shape == schema.Map {
		return []cty.Value{cty.MapVal(byKey)}
	}
	return []cty.Value{cty.ListVal(items)}
}

// parse gives the leaf's values that hold each text, and passes over those that do not fit its type.
func (f *field) parse(texts ...string) []cty.Value {
	scalar := f.valueType
	for scalar.IsCollectionType() {
		scalar = scalar.ElementType()
	}
	var values []cty.Value
	for _, text := range texts {
		if value, err := convert.Convert(cty.StringVal(text), scalar); err == nil {
			values = append(values, wrap(f.valueType, value, 1))
		}
	}
	return values
}

// guess is a leaf's seed, or else one of its two likeliest values.
func (f *field) guess(which int) cty.Value {
	if f.seed != cty.NilVal {
		return f.seed
	}
	return append(f.parse(f.examples()[0][which]), cty.NullVal(f.valueType))[0]
}
