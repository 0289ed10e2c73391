package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// note is a change seen in one part of a subject, such as its inputs. It is a finding in the making:
// when the walk is over, the notes on the same change in several parts are merged into one.
type note struct {
	finding.Finding
	site site
	// presence is set where a Pulumi property became required or optional, whichever rule judges that.
	presence presenceChange
	// retypedIn lists the SDKs in which code stops compiling, even if the rule finds that every value still fits.
	retypedIn []schema.Language
}

// presenceChange says whether a property became required or optional.
type presenceChange uint8

const (
	noPresenceChange presenceChange = iota
	becameRequired
	becameOptional
)

// note records that a rule applies at the place that the walker has come to. By itself it tells of what the
// rule usually finds, as the rule's row words that. The note's methods add facts, or choose another form:
//
//	w.note(s, finding.AliasAdded).to(finding.Names(gained))
func (w *walker) note(s site, rule finding.RuleID) *note {
	// The note must not keep the decoded types in memory.
	s.before = nil
	s.after = nil
	s.entered = nil

	n := &note{site: s}
	n.Rule = rule
	n.Severity = rule.Row().Severity(s.direction)
	n.Path = finding.PathOf(w.path...)
	n.Direction = s.direction
	n.Role = s.role
	w.notes = append(w.notes, n)
	return n
}

// as chooses the form of the note's statement, where it is not the one that its rule usually makes.
func (n *note) as(form finding.Form) *note {
	n.Change.Form = form
	return n
}

// about says which aspect of the place has changed, such as its maximum.
func (n *note) about(aspect finding.Fact) *note {
	n.Change.About = aspect
	return n
}

// from gives the note's statement what the old side had, such as the earlier limit.
func (n *note) from(before finding.Fact) *note {
	n.Change.Old = before
	return n
}

// to gives the note's statement what the new side has, such as the new name.
func (n *note) to(after finding.Fact) *note {
	n.Change.New = after
	return n
}

// remark adds something that follows from the note's statement, such as that a renamed resource has an alias.
func (n *note) remark(remark finding.Statement) *note {
	n.Change.Remarks = append(n.Change.Remarks, remark)
	return n
}

// withTexts gives the note two versions of a text that is too long for a sentence, such as a pattern or a CEL rule.
// One is empty where its side has no such text.
func (n *note) withTexts(before, after string) *note {
	n.Change.Before = before
	n.Change.After = after
	return n
}

// replacedBy says what users should write in place of what has gone or changed. An empty name says that nothing is known.
func (n *note) replacedBy(name string) *note {
	n.Change.Replacement = name
	return n
}

// inSDKs limits the note to some of Pulumi's languages. All of them together are no limit.
func (n *note) inSDKs(languages ...schema.Language) *note {
	n.Languages = finding.OnlyIn(languages...)
	return n
}

// inOldFile says that the note's line is in the old side's file, as for a subject that the new side lacks.
func (n *note) inOldFile() *note {
	n.InOld = true
	return n
}
