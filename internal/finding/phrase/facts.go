package phrase

import (
	"cmp"
	"strconv"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A sentence has room for this many characters of a value, and for this many items of a list.
const (
	longestValue = 80
	itemsShown   = 8
)

// fact formats one fact of a statement, such as a name, a limit or a type, for a finding's sentence. Names and values are
// marked as code, and long ones and long lists are shortened. A nil fact is "none".
func fact(f finding.Fact) text.Rich {
	switch f := f.(type) {
	case finding.Name:
		// An empty code span would look like a gap in the sentence.
		return text.AsCode(cmp.Or(string(f), `""`))
	case finding.Reworded:
		return text.AsCode(f.Name)
	case finding.Value:
		return text.AsCode(text.Brief(string(f), longestValue))
	case finding.Names:
		return text.SomeAsCode(f, itemsShown)
	case finding.Values:
		return text.SomeAsCode(f, itemsShown)
	case finding.Choices:
		return wholeList(f.Values, f.IsAny)
	case finding.Paths:
		return paths(f)
	case finding.Word:
		return text.Plain(string(f))
	case finding.Label:
		return Label(f)
	case finding.Term:
		return termWordings[f]
	case finding.Count:
		return text.Richf("%d", f)
	case finding.Duration:
		return duration(time.Duration(f))
	case finding.Limit:
		return limit(f)
	case finding.Languages:
		return text.Plain(LanguageNames(f))
	case finding.Type:
		return TypeName(f.Type)
	case finding.Target:
		return target(f)
	}
	return "none"
}

// paths lists fields: "a and b", or "a or b" for alternatives.
func paths(p finding.Paths) text.Rich {
	if p.Shown > 0 {
		return text.SomeAsCode(p.Dotted, p.Shown)
	}
	return wholeList(p.Dotted, p.IsAny)
}

// wholeList names every item as code: "a and b", or "a or b" if any one is meant.
func wholeList(items []string, isAny bool) text.Rich {
	if isAny {
		return text.List(lists.Map(items, text.AsCode), "or")
	}
	return text.List(lists.Map(items, text.AsCode), "and")
}

// duration is a length of time in words, if it is a whole number of minutes or seconds: "20 minutes".
func duration(length time.Duration) text.Rich {
	switch {
	case length%time.Minute == 0:
		return text.Plain(text.Count(int(length/time.Minute), "minute"))
	case length%time.Second == 0:
		return text.Plain(text.Count(int(length/time.Second), "second"))
	}
	return text.Plain(length.String())
}

// limit is a bound as a sentence has it: "10", or "10 (exclusive)".
func limit(l finding.Limit) text.Rich {
	number := text.Plain(strconv.FormatFloat(l.Value, 'f', -1, 64))
	if l.IsExclusive {
		return number + " (exclusive)"
	}
	return number
}

// target is what a reference leads to, in full: "the resource acme:index:Queue of acme".
func target(t finding.Target) text.Rich {
	described := text.Richf("the %s %s", t.Kind.Noun(), text.AsCode(t.Name))
	if t.Package != "" {
		described += " of " + text.AsCode(t.Package)
	}
	return described
}

var shapeNames = map[schema.Shape]text.Rich{
	schema.Any: "any", schema.String: "string", schema.Integer: "integer", schema.Number: "number",
	schema.Boolean: "boolean", schema.List: "list", schema.Set: "set", schema.Map: "map", schema.Object: "object",
}

// TypeName describes a type: "list of string", or "string or integer".
func TypeName(t *schema.Type) text.Rich {
	members := lists.Map(t.Members, TypeName)
	switch {
	case t.Ref != nil:
		return text.AsCode(t.Ref.ShortName())
	case t.Shape == schema.Union:
		return text.JoinRich(members, " or ")
	case t.Shape == schema.Tuple:
		return "tuple of (" + text.JoinRich(members, ", ") + ")"
	case t.Elem != nil && t.Elem.Shape == schema.Union:
		return shapeNames[t.Shape] + " of (" + TypeName(t.Elem) + ")"
	case t.Elem != nil:
		return shapeNames[t.Shape] + " of " + TypeName(t.Elem)
	}
	return shapeNames[t.Shape]
}

// Label names a user's Kubernetes object in a sentence: its quoted name, and any Helm template and record that
// it comes from. An example is `"nightly" from acme/templates/job.yaml in the Helm release shop/acme`.
func Label(object finding.Label) text.Rich {
	label := text.Rich("(no name)")
	if object.Name != "" {
		label = text.AsCode(strconv.Quote(object.Name))
	}
	if object.Template != "" {
		label += " from " + text.AsCode(object.Template)
	}
	if object.Via != "" {
		label += " in " + object.Via
	}
	return label
}

// LanguageNames lists languages in a sentence: "C#, Go and Java".
func LanguageNames(languages []schema.Language) string {
	return text.List(lists.Map(languages, schema.Language.Name), "and")
}

// OnlyLanguages is the sentence that limits some findings to their SDKs, or "" if they affect all.
func OnlyLanguages(findings []*finding.Finding) string {
	languages := finding.LanguagesOf(findings)
	if languages == nil {
		return ""
	}
	return "Only " + LanguageNames(languages) + " programs are affected."
}
