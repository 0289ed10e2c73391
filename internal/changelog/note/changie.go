package note

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// ChangieFiles lists the names of changie's configuration file, at the repository's root.
func ChangieFiles() []string { return []string{".changie.yaml", ".changie.yml"} }

// Changie is what matters here of changie's configuration. A nil one has changie's defaults.
type Changie struct {
	Changes    string        `yaml:"changesDir"`
	Unreleased string        `yaml:"unreleasedDir"`
	Kinds      []changieKind `yaml:"kinds"`
	Custom     []struct {
		Key string `yaml:"key"`
	} `yaml:"custom"`
}

type changieKind struct {
	Key      string `yaml:"key"`
	Label    string `yaml:"label"`
	Auto     string `yaml:"auto"`
	SkipBody bool   `yaml:"skipBody"`
}

func (k changieKind) name() string { return cmp.Or(k.Key, k.Label) }

// ParseChangie reads changie's configuration file.
func ParseChangie(file File) (*Changie, error) {
	content, problem := decode(file)
	if problem != nil {
		return nil, errors.New(problem.String())
	}
	var config Changie
	if err := yaml.Unmarshal([]byte(content), &config); err != nil {
		return nil, document.YAMLError(file.Path, err)
	}
	return &config, nil
}

// Dir holds changie's notes of past versions, and the folder of fragments.
func (c *Changie) Dir() string {
	if c == nil {
		return ".changes"
	}
	return path.Clean(cmp.Or(c.Changes, ".changes"))
}

// UnreleasedDir holds changie's fragments.
func (c *Changie) UnreleasedDir() string {
	if c == nil {
		return ".changes/unreleased"
	}
	return path.Join(c.Dir(), cmp.Or(c.Unreleased, "unreleased"))
}

type changieFragment struct {
	Component string            `yaml:"component,omitempty"`
	Kind      string            `yaml:"kind,omitempty"`
	Body      string            `yaml:"body"`
	Time      string            `yaml:"time"`
	Custom    map[string]string `yaml:"custom,omitempty"`
}

func (r Reader) readChangie(file, content string) (notes []Note, problems []Problem) {
	decoder := yaml.NewDecoder(strings.NewReader(content))
	for {
		var fragment *changieFragment
		if err := decoder.Decode(&fragment); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			line, cause := document.YAMLFault(err)
			return notes, append(problems, Problem{File: file, Line: line, Message: cause, Unreadable: true})
		}
		if fragment == nil {
			continue
		}
		n, faults := r.changieNote(*fragment)
		for _, fault := range faults {
			problems = append(problems, Problem{File: file, Message: fault, Unreadable: n.Text == ""})
		}
		if n.File = file; n.Text != "" {
			notes = append(notes, n)
		}
	}
	if len(notes)+len(problems) == 0 {
		problems = append(problems, Problem{File: file, Message: "the fragment is empty"})
	}
	if path.Ext(file) != ".yaml" {
		problems = append(problems, Problem{File: file, Message: "changie reads only names that end in .yaml"})
	}
	return notes, problems
}

var numberKey = regexp.MustCompile(`(?i)^(pr|issue|pull|github|gh)[-_ ]?(s|request|issue|number|id)?$`)

func (r Reader) changieNote(fragment changieFragment) (n Note, faults []string) {
	configured, fault := r.changieKindNamed(fragment.Kind)
	if fault != "" {
		faults = append(faults, fault)
	}
	body := withoutBullet(strings.TrimSpace(lineEnds.Replace(fragment.Body)))
	var details []string
	var numbers []int
	for _, key := range slices.Sorted(maps.Keys(fragment.Custom)) {
		if !numberKey.MatchString(key) {
			details = append(details, key+": "+fragment.Custom[key])
			continue
		}
		for word := range strings.FieldsFuncSeq(fragment.Custom[key], func(r rune) bool { return strings.ContainsRune(", #", r) }) {
			if number, err := strconv.Atoi(word); err == nil && number > 0 {
				numbers = append(numbers, number)
			}
		}
	}
	if body == "" && !configured.SkipBody {
		return Note{}, append(faults, "the fragment has no body")
	}
	body = cmp.Or(body, strings.Join(details, ", "), configured.Label)
	if fragment.Component != "" {
		body = fragment.Component + ": " + body
	}
	n = New(r.kindOfChangie(configured), FromChangie, body)
	n.Type, n.Numbers = fragment.Kind, numbers
	if bump := versioning.Bump(configured.Auto); slices.Contains(versioning.Bumps(), bump) {
		n.Bump = bump
	}
	return n, faults
}

// changieKindNamed finds a configured kind. Where none is configured, any name that tells its meaning is one.
func (r Reader) changieKindNamed(name string) (kind changieKind, fault string) {
	valid := []string{"Added", "Changed", "Deprecated", "Removed", "Fixed", "Security"}
	_, custom := r.Types[name]
	if r.Changie != nil && len(r.Changie.Kinds) > 0 {
		valid = nil
		for _, configured := range r.Changie.Kinds {
			if configured.name() == name {
				return configured, ""
			}
			valid = append(valid, configured.name())
		}
	} else if _, known := KindOfHeading(name); known || custom || name == "" && r.Changie != nil {
		return changieKind{Label: name}, ""
	}
	if name == "" {
		return changieKind{}, "the fragment has no kind; give it " + text.List(valid, "or")
	}
	return changieKind{Label: name}, fmt.Sprintf("unknown kind %q%s", name, text.Suggest(name, valid))
}

func (r Reader) kindOfChangie(configured changieKind) Kind {
	if kind, ok := r.Types[configured.name()]; ok {
		return kind
	}
	if configured.Auto == string(versioning.BumpMajor) {
		return Breaking
	}
	if kind, ok := KindOfHeading(configured.Label + " " + configured.Key); ok {
		return kind
	}
	return Notice
}

// ChangieFragment is a note as a changie file. It takes the kind that is called noteType, or else one that means the same.
func (r Reader) ChangieFragment(noteType, body string, number int, now time.Time) ([]byte, error) {
	fragment := changieFragment{Kind: noteType, Body: body, Time: now.Format(time.RFC3339)}
	if _, fault := r.changieKindNamed(noteType); fault != "" {
		wanted, _ := r.KindOf(noteType)
		if fragment.Kind = r.changieKindFor(wanted); fragment.Kind == "" {
			return nil, errors.New(fault)
		}
	}
	if number > 0 {
		fragment.Custom = map[string]string{r.Changie.numberKey(): strconv.Itoa(number)}
	}
	var out bytes.Buffer
	err := yaml.NewEncoder(&out).Encode(fragment)
	return out.Bytes(), err
}

func (r Reader) changieKindFor(wanted Kind) string {
	if r.Changie == nil {
		return ""
	}
	for _, kind := range []Kind{wanted, map[Kind]Kind{Deprecation: Notice, Enhancement: Feature, Feature: Enhancement}[wanted]} {
		for _, configured := range r.Changie.Kinds {
			if r.kindOfChangie(configured) == kind {
				return configured.name()
			}
		}
	}
	return ""
}

func (c *Changie) numberKey() string {
	if c != nil {
		for _, custom := range c.Custom {
			if numberKey.MatchString(custom.Key) {
				return custom.Key
			}
		}
	}
	return "PR"
}
