package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// draft is an unfinished finding: a change seen in one part of a subject, such as its inputs.
// When the walk is over, the drafts of the same change in several parts are merged into one.
type draft struct {
	finding.Finding
	site site
	// presence is set where a Pulumi property became required or optional, whichever rule judges that.
	presence presenceChange
	// retypedIn lists the SDKs in which code stops compiling, even if the rule finds that every value still fits.
	retypedIn []schema.Language
	// question, unless nil, has yet to be decided, and may change the severity.
	question *question
}

// presenceChange says whether a property became required or optional.
type presenceChange uint8

const (
	noPresenceChange presenceChange = iota
	becameRequired
	becameOptional
)

// note records a draft finding of a rule at the walker's current path, with the rule's severity for the direction in s.
// Its sentence has the rule's default form. It returns the draft, whose methods add facts or choose another form:
//
//	w.note(s, finding.AliasAdded).to(finding.Names(gained))
func (w *walker) note(s site, rule finding.RuleID) *draft {
	// The draft must not keep the decoded types in memory.
	s.oldFieldType = nil
	s.newFieldType = nil
	s.visitedDefinitions = nil

	d := &draft{site: s}
	d.Rule = rule
	d.Severity = rule.Row().Severity(s.direction)
	d.Path = finding.PathOf(w.path...)
	d.Direction = s.direction
	d.Role = s.role
	w.drafts = append(w.drafts, d)
	return d
}

// as sets the form of the finding's statement, which selects its wording, in place of the rule's default form.
func (d *draft) as(form finding.Form) *draft {
	d.Change.Form = form
	return d
}

// about records which aspect of a field or subject changed, such as its maximum, for the finding's sentence.
func (d *draft) about(aspect finding.Fact) *draft {
	d.Change.About = aspect
	return d
}

// from records the old value for the finding's sentence, such as the 10 in "from 10 to 5".
func (d *draft) from(before finding.Fact) *draft {
	d.Change.Old = before
	return d
}

// to records the new value for the finding's sentence, such as the 5 in "from 10 to 5".
func (d *draft) to(after finding.Fact) *draft {
	d.Change.New = after
	return d
}

// remark adds a further statement to the finding's message, such as that a renamed resource has an alias.
func (d *draft) remark(remark finding.Statement) *draft {
	d.Change.Remarks = append(d.Change.Remarks, remark)
	return d
}

// withTexts attaches the old and new versions of a text that is too long for the finding's sentence, such as a pattern
// or a CEL rule. A version is "" if its side has no such text.
func (d *draft) withTexts(before, after string) *draft {
	d.Change.Before = before
	d.Change.After = after
	return d
}

// replacedBy records what users should write in place of what was removed or changed. An empty name means that no
// replacement is known.
func (d *draft) replacedBy(name string) *draft {
	d.Change.Replacement = name
	return d
}

// inSDKs records that the finding affects only the Pulumi SDKs of these languages. Passing every language marks it as
// affecting all users.
func (d *draft) inSDKs(languages ...schema.Language) *draft {
	d.Languages = finding.OnlyIn(languages...)
	return d
}

// inOldFile records that the finding's line is in the old side's file, as for a subject that the new side lacks.
func (d *draft) inOldFile() *draft {
	d.InOld = true
	return d
}
