package changelog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// mention is a place where a text holds a name as a whole word.
type mention struct {
	before, after string
}

func isNameByte(c byte) bool {
	return c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func mentions(text, name string) []mention {
	var found []mention
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !isNameByte(text[start-1])) && (end == len(text) || !isNameByte(text[end])) {
			found = append(found, mention{text[:start], text[end:]})
		}
		from = start + 1
	}
	return found
}

var listIndex = regexp.MustCompile(`(\[[\d*]*\]|\.[\d*]+)$`)

// qualifier is the word that a separator joins to the front of the name: "s3" in s3.Bucket.
func (m mention) qualifier(separators string) string {
	if m.before == "" || !strings.Contains(separators, m.before[len(m.before)-1:]) {
		return ""
	}
	before := listIndex.ReplaceAllString(m.before[max(0, len(m.before)-200):len(m.before)-1], "")
	start := len(before)
	for start > 0 && isNameByte(before[start-1]) {
		start--
	}
	return before[start:]
}

// quoted reports whether the name is set apart as code, in quotes or in bold.
func (m mention) quoted() bool {
	return strings.Count(m.before, "`")%2 == 1 || m.before != "" && strings.ContainsAny(m.before[len(m.before)-1:], "`\"'*.")
}

// subject is what a finding is about.
type subject struct {
	kind schema.SubjectKind
	name string
}

func subjectOf(f *diff.Finding) subject { return subject{f.SubjectKind, f.Subject} }

// addressKinds are the qualifiers that tell apart Terraform's subjects of one name.
var addressKinds = map[string]schema.SubjectKind{
	"resource": schema.KindResource, "r": schema.KindResource,
	"data-source": schema.KindDataSource, "data_source": schema.KindDataSource, "datasource": schema.KindDataSource,
	"data": schema.KindDataSource, "d": schema.KindDataSource,
	"ephemeral": schema.KindEphemeralResource, "ephemeral-resource": schema.KindEphemeralResource,
	"list": schema.KindListResource, "list-resource": schema.KindListResource,
	"action": schema.KindAction, "function": schema.KindFunction, "provider": schema.KindProvider,
	"identity": schema.KindIdentity, "state-store": schema.KindStateStore,
}

// short is the name that people use: Cluster for eks:index:Cluster, CronJob for batch/v1/CronJob.
func (s subject) short() string {
	if s.kind == schema.KindCRD {
		plural, _, _ := strings.Cut(s.name, ".")
		return plural
	}
	return s.name[strings.LastIndexAny(s.name, ":/.")+1:]
}

// fits reports whether a mention's qualifier, if it has one, agrees with the subject.
func (s subject) fits(m mention) bool {
	qualifier := strings.ToLower(m.qualifier(":./"))
	if kind, ok := addressKinds[qualifier]; ok {
		return kind == s.kind || s.kind == schema.KindIdentity && kind == schema.KindResource || s.kind == ""
	}
	return qualifier == "" && !s.isCalledAnotherKind(m) || len(mentions(strings.ToLower(s.name), qualifier)) > 0
}

// mentionsIn lists the places where a text speaks of the subject.
func (s subject) mentionsIn(text string) []mention {
	found := mentions(text, s.name)
	switch short := s.short(); {
	case s.kind == schema.KindProvider:
		found = append(found, mentions(strings.ToLower(text), "provider")...)
	case s.kind == schema.KindCRD:
		for _, name := range []string{short, strings.TrimSuffix(short, "s"), strings.TrimSuffix(short, "es"), strings.TrimSuffix(short, "ies") + "y"} {
			found = append(found, mentions(strings.ToLower(text), name)...)
		}
	case short != s.name:
		found = append(found, mentions(text, short)...)
	}
	return slices.DeleteFunc(found, func(m mention) bool { return !s.fits(m) })
}

func (s subject) isIn(text string) bool { return len(s.mentionsIn(text)) > 0 }

// address is the subject as changelogs write it.
func (s subject) address() string {
	if _, qualifies := addressKinds[string(s.kind)]; qualifies && !strings.ContainsAny(s.name, ":/") {
		return string(s.kind) + "/" + s.name
	}
	return s.name
}
