package guide

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// inVersion is a kind under another apiVersion.
func inVersion(kind schema.Key, apiVersion string) schema.Key {
	kind.Name = apiVersion + kind.Name[strings.LastIndexByte(kind.Name, '/'):]
	return kind
}

// fieldsLeftBehind warns of what a manifest would lose if only its apiVersion were changed to the one that is recommended.
func (c change) fieldsLeftBehind() string {
	if c.Subject.Kind != schema.KindKind || c.Change.Replacement == "" || c.upgrade == nil || !c.losesItsOwner() {
		return ""
	}
	var lost []string
	seen := map[[2]*schema.Type]bool{}
	var walk func(path finding.Path, was, is *schema.Type)
	walk = func(path finding.Path, was, is *schema.Type) {
		was, is = c.upgrade.Old.Inner(was), c.upgrade.New.Inner(is)
		if seen[[2]*schema.Type{was, is}] || len(is.Fields) == 0 {
			return
		}
		seen[[2]*schema.Type{was, is}] = true
		for _, field := range was.Fields {
			switch inner, kept := path.Child(field.Name), is.Field(field.Name); {
			case inner == finding.PathOf("status"):
			case kept == nil:
				lost = append(lost, inner.String())
			default:
				walk(inner, field.Type, kept.Type)
			}
		}
	}
	walk(finding.Path{}, c.upgrade.Old.Part(c.Subject, schema.Body), c.upgrade.New.Part(inVersion(c.Subject, c.Change.Replacement), schema.Body))
	if len(lost) == 0 {
		return ""
	}
	return "That version lacks " + codeList(lost) + ", so change more than the `apiVersion`."
}
