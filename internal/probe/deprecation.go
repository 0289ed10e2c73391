package probe

import (
	"context"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file asks a provider what it tells users to take instead of what it has deprecated or removed.
// That takes a few calls, so it is done whenever there are binaries, with or without a probe.

// askForDeprecations gives findings the deprecation messages that neither the schema nor the source has. A provider
// tells one as a warning, when it validates a configuration that has the attribute.
func (p *prober) askForDeprecations(ctx context.Context, findings []finding.Finding) error {
	for i := range findings {
		f := &findings[i]
		r := p.releaseThatDeprecates(f)
		if r == nil || f.Change.Deprecation != "" {
			continue
		}
		canBeAsked := CanValidate(f.Subject.Kind) && r.schema.Entries[f.Subject] != nil
		isKnownFromSource := r.schema.Declarations(f.Subject) != nil
		if !canBeAsked || isKnownFromSource {
			continue
		}

		s, err := r.standaloneSide(ctx, f.Subject)
		if err != nil {
			return err
		}
		deprecated := s.byPath[f.Path.String()]
		if deprecated != nil && deprecated.isSettable {
			f.Change.Deprecation = s.deprecationMessage(deprecated)
		}
		if s.trial.err != nil {
			return s.trial.err
		}
	}
	return nil
}

// releaseThatDeprecates returns the release that can tell a finding's deprecation message: the new one for what is newly
// deprecated, and the old one for what is gone after being deprecated. For any other finding it returns nil.
func (p *prober) releaseThatDeprecates(f *finding.Finding) *release {
	switch {
	case f.Rule == finding.Deprecated:
		return p.new
	case f.Rule.Is(finding.Gone) && f.Change.WasDeprecated:
		return p.old
	}
	return nil
}

// standaloneSide returns the means to ask this release about a subject outside a probe, where the other release may
// lack the subject. A side needs a trial, the state of one subject's probe, so it gets an empty one, which only counts
// the calls and keeps any hang or error.
func (r *release) standaloneSide(ctx context.Context, key schema.Key) (side, error) {
	// b has the subject's fields, with the values that the config file gives (seeds) for required and optional ones
	// alike.
	b, err := r.seededBody(key, allSeeds)
	if err != nil {
		return side{}, err
	}

	t := &trial{ctx: ctx, key: key, hangs: map[tfplugin.Call]tfplugin.Answer{}}
	return side{body: b, trial: t, release: r}, nil
}

// deprecationSummary matches what the libraries put before a provider's own deprecation message.
var deprecationSummary = lazyregexp.New(`^(?:[\w ]*[dD]eprecated[\w ]*:|"[\w.]+": \[DEPRECATED\]) `)

// deprecationMessage validates a configuration that sets a deprecated field, and returns the provider's own words from
// the warning, or "" if there is none. Of "Argument is deprecated: Use size instead", those are "Use size instead". The
// root field stands for the subject itself.
func (s side) deprecationMessage(deprecated *field) string {
	config := s.minimalSelection(deprecated).withValues(firstValidValue)
	for _, warning := range s.validate(config).Warnings {
		summary := deprecationSummary.FindString(warning.Text)
		if summary != "" && isWarningAbout(deprecated, warning, summary) {
			return strings.TrimPrefix(warning.Text, summary)
		}
	}
	isInsideBlock := deprecated.depth >= 2
	if !isInsideBlock {
		return ""
	}

	// SDKv2 names only the set that a field is in. The warning is then the one that goes when the field does.
	withoutField := s.validate(config.without(deprecated)).Warnings
	withField := s.validate(config).Warnings
	for _, warning := range diagnosticsNotIn(withField, withoutField) {
		if summary := deprecationSummary.FindString(warning.Text); summary != "" {
			return strings.TrimPrefix(warning.Text, summary)
		}
	}
	return ""
}

// isWarningAbout reports whether a deprecation warning is about f, which is a field or the subject itself (the root).
// summary is the library's heading at the start of the warning, such as "Argument is deprecated:". A warning without a
// path may name its field there, as in `"rule.0.port": [DEPRECATED]`.
func isWarningAbout(f *field, warning tfplugin.Error, summary string) bool {
	if f.isRoot() {
		// The subject's own warning has no path, but an attribute's may lack one too. The libraries' headings tell
		// those apart: an attribute's may read `"port": [DEPRECATED]` or "Attribute Deprecated:".
		isAboutAttribute := strings.Contains(summary, "[") || strings.Contains(summary, "Attribute")
		return warning.Path == "" && !isAboutAttribute
	}

	isNamedInSummary := strings.HasPrefix(subscript.ReplaceAllString(summary, ""), `"`+f.path+`"`)
	return warning.Path == f.path || isNamedInSummary
}
