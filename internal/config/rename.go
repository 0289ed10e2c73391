package config

import (
	"errors"
	"fmt"
)

// Rename names the successor of a subject or a field, where no schema shows it.
type Rename struct {
	Subject string `yaml:"subject"`
	// Path is that of a field in the subject, and is empty for the subject itself.
	Path string `yaml:"path"`
	// To is the new subject's name. For a field, it is a name beside the old one, or a whole path.
	To string `yaml:"to"`
	// Line is where the entry is in the config.
	Line int `yaml:"-"`
}

// Validate refuses an entry that does not say what was renamed, or to what.
func (r Rename) Validate() error {
	switch {
	case r.Subject == "":
		return errors.New("a rename needs a subject")
	case r.To == "":
		return fmt.Errorf(`the rename in %s needs the new name, as "to"`, r.Subject)
	}
	return nil
}
