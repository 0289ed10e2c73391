package diff

import (
	"cmp"
	"strings"
)

// Wording is the parts of a finding's sentence: "input", "size", "was removed".
type Wording struct {
	Noun string `json:"noun"`
	Name string `json:"name"`
	// Qualifier tells the name from its namesakes: "(alpha)".
	Qualifier string `json:"qualifier,omitempty"`
	Change    string `json:"change"`
	// Unannounced says that the schema could have deprecated what it removed, and had not.
	Unannounced bool `json:"unannounced,omitzero"`
	// Instead is the replacement, where Change does not name it.
	Instead string `json:"instead,omitempty"`
	// Common tells of the cause as a whole, where the sentences of its findings do not.
	Common string `json:"common,omitempty"`
}

// Predicate is all of the sentence that follows the name.
func (w Wording) Predicate() string {
	predicate := strings.TrimPrefix(w.Qualifier+" "+w.Change, " ")
	if w.Unannounced {
		predicate += ", and had not been deprecated"
	}
	if w.Instead != "" {
		predicate += "; use " + w.Instead
	}
	return predicate
}

// ForUsers is the words without the reproach that is meant for maintainers.
func (w Wording) ForUsers() Wording {
	w.Unannounced = false
	return w
}

// Word gives the finding its sentence.
func (f *Finding) Word(w Wording) {
	f.Wording, f.Message = w, w.Noun+" "+w.Name+" "+w.Predicate()
}

// Words is the parts of the finding's sentence. A saved report may hold only the message, which then stays in one piece.
func (f *Finding) Words() Wording { return cmp.Or(f.Wording, Wording{Change: f.Message}) }
