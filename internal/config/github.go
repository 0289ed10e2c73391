package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// GitHub is the section "github" of the config, for relbot pr.
type GitHub struct {
	Comment CommentMode `yaml:"comment"`
	// CheckRun adds a check run to the pull request's head.
	CheckRun bool   `yaml:"checkRun"`
	Labels   Labels `yaml:"labels"`
	// AcceptLabel lets a pull request pass with the breaks that it had when the label was added.
	AcceptLabel Label `yaml:"acceptLabel"`
	// RequireNotes fails a pull request that fails the changelog check.
	RequireNotes bool `yaml:"requireNotes"`
	// RequireEntry fails a pull request that has no note, unless a label or changelog.exclude excuses it.
	RequireEntry bool `yaml:"requireEntry"`
}

// Validate checks github.acceptLabel, the label with which a maintainer lets a pull request's breaking changes pass.
// That needs relbot's comment, which records the changes that the label was given for. It must also differ from the
// labels that relbot adds itself, or breaking changes would be accepted automatically.
func (c GitHub) Validate() error {
	if c.AcceptLabel == "" {
		return nil
	}
	if c.Comment == CommentNever {
		return errors.New("acceptLabel needs the comment, which records the breaks that were accepted")
	}
	for _, label := range []Label{c.Labels.Breaking, c.Labels.Risky, c.Labels.Major, c.Labels.Minor, c.Labels.Patch} {
		if strings.EqualFold(string(label), string(c.AcceptLabel)) {
			return fmt.Errorf("%q is both acceptLabel and one of labels, so breaks would accept themselves", label)
		}
	}
	return nil
}

// CommentMode says which pull requests get a comment. Empty means CommentAlways.
type CommentMode string

// The modes. Under CommentOnChanges a comment that is already there is still kept current.
const (
	CommentAlways    CommentMode = "always"
	CommentOnChanges CommentMode = "changes"
	CommentNever     CommentMode = "never"
)

// Choices lists the values that github.comment may have in the config.
func (CommentMode) Choices() []string {
	return []string{string(CommentAlways), string(CommentOnChanges), string(CommentNever)}
}

// Label names a label on GitHub. Empty means none.
type Label string

// Validate refuses a name that is too long for a label on GitHub.
func (l Label) Validate() error {
	const maxLength = 50
	if utf8.RuneCountInString(string(l)) > maxLength {
		return fmt.Errorf("a label takes at most %d characters", maxLength)
	}
	return nil
}

// Labels are those that follow a pull request's verdict.
type Labels struct {
	// Breaking and Risky are there while a finding of that severity is, unless it is waived.
	Breaking Label `yaml:"breaking"`
	Risky    Label `yaml:"risky"`
	// Major, Minor and Patch follow the bump.
	Major Label `yaml:"major"`
	Minor Label `yaml:"minor"`
	Patch Label `yaml:"patch"`
}
