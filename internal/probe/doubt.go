package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// This file tells a broken state upgrader from one that only fails because the probe has no real state, no provider
// configuration and no network. It goes mostly by the words of the error, so it is a heuristic.

var (
	// aboutShape matches what the SDKs and Go say of a state that has another form than the code expects.
	aboutShape = lazyregexp.New(`(?i)unsupported (?:type|attribute)|invalid JSON, expected|missing expected [\[{]|` +
		`cannot unmarshal \w+ into|interface conversion|UpgradeState\(\)|UpgradeResourceState\(\)|UpgradeIdentity\(\)|` +
		`Value Conversion Error|Missing Upgraded Resource State|nil pointer dereference|\[0\] with length 0|` +
		`assignment to entry in nil map|` + invalidStateMessage)
	// aboutValue matches the words with which code refuses a value that it cannot parse.
	aboutValue = lazyregexp.New(`(?i)\b(?:pars(?:e|ing)|decod\w+|(?:in)?valid|malformed|format|unmarshal\w*|expected|` +
		`unknown|unrecogni[sz]ed|out of range|must|not an?)\b`)
	// aboutNilClient matches the panics of a provider that uses its API client without having been configured.
	aboutNilClient = lazyregexp.New(`is nil, not (?:\*|\w+\.[A-Z])|interface is nil|nil pointer`)
	// aboutConfiguration matches the words of a provider that notices that it has not been configured.
	aboutConfiguration = lazyregexp.New(`(?i)\b(?:(?:un)?configured|meta|client|credentials?)\b`)
	// aboutNetwork matches Go's errors for a connection that cannot be made.
	aboutNetwork = lazyregexp.New(`(?i)dial (?:tcp|udp)|unreachable|connection refused|no such host`)
)

// doubtAboutUpgrade takes the answer to a second try of a failed upgrade, and says why the failure may be the probe's own
// doing. It returns "" if it cannot be. isOverValue is called only if the error's words do not tell, since it may ask
// the provider. It reports whether the failure comes from an invented value.
func (t *trial) doubtAboutUpgrade(failure stateAnswer, isOverValue func() bool) string {
	message := failure.Said()
	switch {
	case failure.ok():
		return "it failed only once"
	case mayNeedNetwork(failure):
		return message
	case t.new.release.mayNeedConfiguration(message):
		return "the upgrader may need a configured provider: " + message
	case aboutShape.MatchString(message):
		return ""
	case aboutValue.MatchString(message) || isOverValue():
		return "the upgrader refuses an invented value: " + message
	}
	return ""
}

// mayNeedNetwork reports whether a call hung, or failed to make a connection.
func mayNeedNetwork(failure stateAnswer) bool {
	return failure.Hung || aboutNetwork.MatchString(failure.Said())
}

// mayNeedConfiguration reports whether an error may come only from the release running without a provider block: it has
// none, and the error speaks of a client or of credentials, or is a panic over a nil value.
func (r *release) mayNeedConfiguration(message string) bool {
	if r.isConfigured() {
		return false
	}
	// An error about the state's shape may have such a word as the name of an attribute.
	mentionsConfiguration := aboutConfiguration.MatchString(message) && !aboutShape.MatchString(message)
	return mentionsConfiguration || aboutNilClient.MatchString(message)
}

// failsOverInventedValue reports whether there is a sign that a state upgrader objects only to a value that the probe
// made up, and so may work for real users. The signs are that its error quotes such a value, names an output whose
// value was made up, or changes with the length of the state's texts.
func (t *trial) failsOverInventedValue(failure stateAnswer, failed failedUpgrade) bool {
	message := failure.Said()
	isQuoted := func(f *field) bool {
		return failed.evidence.has(f) && f.isInvented() && quotesValue(message, failed.evidence[f.path])
	}
	if slices.ContainsFunc(t.old.fields, isQuoted) || t.namesInventedOutput(message) {
		return true
	}
	return t.dependsOnTextLength(failure, failed)
}

// quotesValue reports whether an error has a value's text in it. A very short text does not count, as it may be chance.
func quotesValue(message string, value cty.Value) bool {
	text := textOf(value)
	return len(text) > 2 && strings.Contains(message, text)
}

// commonUpgradeWords are in any upgrader's errors, whatever its attributes are called.
var commonUpgradeWords = []string{"state", "version", "schema", "resource", "provider", "error"}

// namesInventedOutput reports whether an error names a top-level output whose value was invented, such as the id.
// No validator has seen that value, so it may well be wrong.
func (t *trial) namesInventedOutput(message string) bool {
	return slices.ContainsFunc(t.old.root.children, func(f *field) bool {
		if !f.isInvented() || f.isSettable || slices.Contains(commonUpgradeWords, f.Name) {
			return false
		}
		// An error may write self_link as "self link" or "SelfLink".
		name := strings.ReplaceAll(regexp.QuoteMeta(f.Name), "_", "[_ ]?")
		return regexp.MustCompile(`(?i)\b` + name + `\b`).MatchString(message)
	})
}

// dependsOnTextLength reports whether a state upgrade that fails the same way twice fails differently, or succeeds,
// once the made-up texts in the state are longer. The upgrader then parses those texts, so the failure may be the
// probe's fault.
func (t *trial) dependsOnTextLength(failure stateAnswer, failed failedUpgrade) bool {
	if !failsLike(t.new.upgrade(failed.original), failure) {
		return false
	}
	return !failsLike(t.new.upgrade(failed.withLongText), failure)
}

// withLongTexts returns a valueSource like valueOf that has longText in place of each placeholder, and of each output's
// invented text. An input's text of a certain format stays, since a validator may have demanded that.
func withLongTexts(valueOf valueSource) valueSource {
	return func(f *field) cty.Value {
		value := valueOf(f)
		text := textOf(value)
		isArbitrary := !f.isSettable || slices.Contains(placeholders[:], text)
		if f.isInvented() && text != "" && isArbitrary {
			return f.parseValues(longText)[0]
		}
		return value
	}
}
