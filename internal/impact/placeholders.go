package impact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// These say why a value in a manifest is unknown.
const (
	doubtPlaceholder text.Rich = "it has a placeholder"
	doubtPatched     text.Rich = "a patch gives the value"
)

// placeholder matches what another program fills in before a manifest is applied: ${APP} or $APP for envsubst
// and Flux, $(APP) for kustomize, and {{ .Values.app }} for a template. A bare name has to be in capitals.
var placeholder = lazyregexp.New(`\$\{[A-Za-z_]|\$\([A-Za-z_][\w.]*\)|\$[A-Z_][A-Z0-9_]+\b|\{\{`)

// encryptedPrefix begins a value that SOPS has encrypted, and that is decrypted before the manifest is applied.
const encryptedPrefix = "ENC["

// hasPlaceholder reports whether another program fills in a string before its manifest is applied. That is so if it has
// ${APP}, $APP, $(APP) or {{ .Values.app }}, or if SOPS has encrypted it. "$$" is the escape for a dollar, so $${APP}
// is plain text.
func hasPlaceholder(written string) bool {
	if strings.HasPrefix(written, encryptedPrefix) {
		return true
	}
	return strings.ContainsAny(written, "${") && placeholder.MatchString(strings.ReplaceAll(written, "$$", ""))
}

// mayHavePlaceholder is a quick test of a manifest's JSON, which is false for nearly every one without a placeholder.
func mayHavePlaceholder(raw []byte) bool {
	return bytes.IndexByte(raw, '$') >= 0 || bytes.Contains(raw, []byte("{{")) || bytes.Contains(raw, []byte(encryptedPrefix))
}

// placeholdersAsUnknown is the usage.Override for a manifest that is not yet rendered. A string with a placeholder is
// unknown. So is an object with a placeholder in a key, or with a template's action, which YAML reads as an empty key.
func placeholdersAsUnknown(part document.Node) *usage.Value {
	hasUnknownKey := slices.ContainsFunc(part.Members, func(member document.Node) bool {
		return member.Name == "" || hasPlaceholder(member.Name)
	})
	if hasUnknownKey || hasPlaceholder(part.Text()) {
		return &usage.Value{Form: usage.Unknown, Doubt: doubtPlaceholder}
	}
	return nil
}

// patchedValue returns the unknown value that a patch at a site gives a field.
func patchedValue(site usage.Site) *usage.Value {
	return &usage.Value{Site: site, Form: usage.Unknown, Doubt: doubtPatched}
}
