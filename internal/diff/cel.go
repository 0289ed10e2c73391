package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

var (
	// celToken is a string literal, or any other character that is not white space.
	celToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S`)
	// upjetRequirement is the message of the rule by which upjet makes a parameter required.
	upjetRequirement = regexp.MustCompile(`^(\S+) is a required parameter$`)
)

// meaning is a CEL rule without its layout and its message.
func meaning(rule schema.CELRule) string {
	tokens := celToken.FindAllString(rule.Rule, -1)
	if rule.OptionalOldSelf {
		tokens = append(tokens, " optionalOldSelf")
	}
	return strings.Join(tokens, "")
}

func rulesNotIn(rules, others []schema.CELRule) []schema.CELRule {
	known := map[string]bool{}
	for _, other := range others {
		known[meaning(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule schema.CELRule) bool { return known[meaning(rule)] })
}

func (w *walker) celRules(s site, before, after *schema.Type) {
	if slices.Equal(before.Validation.Rules, after.Validation.Rules) {
		return
	}
	lost, gained := rulesNotIn(before.Validation.Rules, after.Validation.Rules), rulesNotIn(after.Validation.Rules, before.Validation.Rules)
	for _, rule := range gained {
		at := slices.IndexFunc(lost, func(other schema.CELRule) bool { return other.Message == rule.Message && rule.Message != "" })
		required := requiredParameter(rule)
		if at < 0 && len(lost) == 1 && len(gained) == 1 && required == "" && requiredParameter(lost[0]) == "" {
			at = 0
		}
		switch says := meaning(rule); {
		case says == "self==oldSelf" || says == "oldSelf==self":
			w.note(s, BecameImmutable, "became immutable")
		case at >= 0:
			n := w.note(s, ValidationChanged, "has an edited CEL rule")
			n.Before, n.After = strings.TrimSpace(lost[at].Rule), strings.TrimSpace(rule.Rule)
			lost = slices.Delete(lost, at, at+1)
		case required != "":
			w.parameterRequired(s, before, required)
		default:
			w.note(s, ValidationChanged, "has a new CEL rule").After = strings.TrimSpace(rule.Rule)
		}
	}
	for _, rule := range lost {
		if required := requiredParameter(rule); required == "" {
			w.note(s, ConstraintLoosened, "lost a CEL rule").Before = strings.TrimSpace(rule.Rule)
		} else if path := w.parameterPath(after, required); fieldAt(after, path) != nil {
			w.within(path, func() { w.note(s, InputOptional, "is no longer required") })
		}
	}
}

func requiredParameter(rule schema.CELRule) string {
	if match := upjetRequirement.FindStringSubmatch(rule.Message); match != nil {
		return match[1]
	}
	return ""
}

// parameterPath is the way from the rule's object to its parameter. Early versions of upjet give the bare name.
func (w *walker) parameterPath(holder *schema.Type, parameter string) string {
	path := strings.TrimPrefix(parameter, strings.Join(w.path, ".")+".")
	if !strings.Contains(path, ".") && holder.Field("forProvider") != nil {
		return "forProvider." + path
	}
	return path
}

func (w *walker) parameterRequired(s site, before *schema.Type, parameter string) {
	path := w.parameterPath(before, parameter)
	w.within(path, func() {
		if fieldAt(before, path) == nil {
			w.note(s, RequiredInputAdded, "is new and required, by a CEL rule")
		} else {
			w.note(s, InputRequired, "is now required, by a CEL rule")
		}
	})
}

func fieldAt(t *schema.Type, path string) *schema.Field {
	var field *schema.Field
	for name := range strings.SplitSeq(path, ".") {
		if field = t.Innermost().Field(name); field == nil {
			return nil
		}
		t = field.Type
	}
	return field
}
