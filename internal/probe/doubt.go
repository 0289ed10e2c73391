package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

var (
	// aboutShape matches what the SDKs and Go say of a state that has another form than the code expects.
	aboutShape = regexp.MustCompile(`(?i)unsupported (?:type|attribute)|invalid JSON, expected|missing expected [\[{]|cannot unmarshal \w+ into|interface conversion|UpgradeState\(\)|UpgradeResourceState\(\)|UpgradeIdentity\(\)|` +
		`Value Conversion Error|Missing Upgraded Resource State|nil pointer dereference|\[0\] with length 0|assignment to entry in nil map|` + misfit)
	aboutValue = regexp.MustCompile(`(?i)\b(?:pars(?:e|ing)|decod\w+|(?:in)?valid|malformed|format|unmarshal\w*|expected|unknown|unrecogni[sz]ed|out of range|must|not an?)\b`)
	// A provider that lacks its configuration panics in one of these ways, or uses one of these words.
	lacksClient  = regexp.MustCompile(`is nil, not (?:\*|\w+\.[A-Z])|interface is nil|nil pointer`)
	aboutSetUp   = regexp.MustCompile(`(?i)\b(?:(?:un)?configured|meta|client|credentials?)\b`)
	aboutNetwork = regexp.MustCompile(`(?i)dial (?:tcp|udp)|unreachable|connection refused|no such host`)
)

// doubt says why a failed upgrade may be the probe's own doing, and is empty if it cannot be.
func (t *trial) doubt(failure outcome, state sample, whole wholeState) string {
	said := failure.Said()
	echoes := func(f *field) bool { return quotes(said, state[f.path]) }
	return t.doubtAbout(failure, func() bool {
		return len(where(t.old.fields, isIn(state), (*field).isInvented, echoes)) > 0 || t.namesAnOutput(said) || t.followsValues(failure, whole)
	})
}

// doubtAbout is doubt, given a test of whether the failure comes from a value, for an error whose words do not tell.
func (t *trial) doubtAbout(failure outcome, comesFromValue func() bool) string {
	said := failure.Said()
	switch {
	case failure.ok():
		return "it failed only once"
	case failure.Hung, aboutNetwork.MatchString(said):
		return said
	case t.new.release.mayLackSetUp(said):
		return "the upgrader may need a configured provider: " + said
	case aboutShape.MatchString(said):
		return ""
	case aboutValue.MatchString(said), comesFromValue():
		return "the upgrader refuses an invented value: " + said
	}
	return ""
}

// mayLackSetUp reports whether an error is one that a provider gives for want of its configuration.
func (r *release) mayLackSetUp(said string) bool {
	return !r.isConfigured() && (lacksClient.MatchString(said) || aboutSetUp.MatchString(said) && !aboutShape.MatchString(said))
}

// quotes reports whether an error has a value's text in it.
func quotes(said string, value cty.Value) bool {
	text := textOf(value)
	return len(text) > 2 && strings.Contains(said, text)
}

// textOf is the string in a value, or in its first item. It is empty for any other value.
func textOf(value cty.Value) string {
	if one := item(value); one.Type() == cty.String && !one.IsNull() {
		return one.AsString()
	}
	return ""
}

// upgradeWords are in any upgrader's errors, whatever its attributes are called.
var upgradeWords = []string{"state", "version", "schema", "resource", "provider", "error"}

// namesAnOutput reports whether an error names a top-level output whose value was invented. No validator has seen that value.
func (t *trial) namesAnOutput(said string) bool {
	return slices.ContainsFunc(where(t.old.root.children, (*field).isInvented), func(f *field) bool {
		name := strings.ReplaceAll(regexp.QuoteMeta(f.Name), "_", "[_ ]?")
		return !f.settable && !slices.Contains(upgradeWords, f.Name) && regexp.MustCompile(`(?i)\b`+name+`\b`).MatchString(said)
	})
}

// wholeState is a failing state before it was cut down, as it was tried and with its texts lengthened.
type wholeState struct{ tried, lengthened object }

// lengthened puts a long text in place of each placeholder, and of each output's invented text.
func lengthened(valueOf func(*field) cty.Value) func(*field) cty.Value {
	return func(f *field) cty.Value {
		if text := textOf(valueOf(f)); f.isInvented() && text != "" && (!f.settable || slices.Contains(placeholders[:], text)) {
			return f.parse(longText)[0]
		}
		return valueOf(f)
	}
}

// followsValues reports whether a failure that repeats itself becomes another, or none, with texts of another length.
// The upgrader then looks into them, whatever words it uses.
func (t *trial) followsValues(failure outcome, whole wholeState) bool {
	return failAlike(t.new.upgrade(whole.tried), failure) && !failAlike(t.new.upgrade(whole.lengthened), failure)
}
