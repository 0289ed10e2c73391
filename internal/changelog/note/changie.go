package note

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// changieForm describes changie's fragments: YAML files with one change each. A release moves their text into a file
// for its version (IsWrittenTo). Their folder may also have a header, a footer, READMEs and templates, which are no
// fragments.
//
// Without changie's configuration, r.Changie is nil, and its methods give defaults. The fragments are then still read,
// but no release deletes them.
func (r Reader) changieForm() Form {
	header, footer := r.Changie.HeaderAndFooterPaths()
	return Form{
		Source:      FromChangie,
		Dir:         r.Changie.UnreleasedDir(),
		Consumed:    r.Changie != nil,
		IsWrittenTo: r.Changie.IsVersionFile,
		Language:    "yaml",
		extensions:  []string{".yaml"},
		Holds:       func(file string) bool { return !IsHousekeeping(file) && file != header && file != footer },
		types:       r.changieTypes,
		decode:      yamlDecoder(r.changieRecord),
		encode:      r.newChangieFragment,
	}
}

// changieTypes lists the types that a changie fragment can have. They are the kinds in changie's configuration, such as
// "Fixed", each with the kind of note that it stands for, such as Bug.
func (r Reader) changieTypes() []Type {
	return lists.Map(r.Changie.Kinds, func(configured changie.Kind) Type {
		return Type{configured.Name(), r.kindOfChangie(configured, versioning.Bump(configured.Auto))}
	})
}

// changieRecord converts a changie fragment to a note, with its faults, such as an unknown kind or project.
func (r Reader) changieRecord(fragment *changie.Fragment) record {
	var rec record
	configured, err := r.changieKindNamed(fragment.Kind)
	rec.addFault(err)
	bump, err := r.Changie.Bump(*fragment)
	rec.addFault(err)
	rec.addFault(r.checkChangieProject(fragment.Project))
	if keys := r.Changie.Lacking(*fragment); keys != nil {
		rec.faults = append(rec.faults, "changie cannot batch the fragment without the custom value "+text.List(keys, "and"))
	}

	body := withoutBulletOrPadding(fragment.Body)
	if body == "" && !configured.SkipBody {
		rec.faults = append(rec.faults, "the fragment has no body")
		return rec
	}
	numbers, customValues := fragment.Numbers()
	if body == "" {
		// A kind that asks for no body is described by its custom values, or else by its label.
		body = cmp.Or(strings.Join(customValues, ", "), configured.Label)
	}
	if fragment.Component != "" {
		body = fragment.Component + ": " + body
	}

	rec.Note = New(r.kindOfChangie(configured, bump), FromChangie, body)
	rec.Type = fragment.Kind
	rec.Numbers = numbers
	rec.Changie = fragment
	rec.Bump = cmp.Or(bump, rec.Bump)
	return rec
}

// checkChangieProject returns an error if changie's configuration lists projects, and a fragment's key is none
// of theirs. changie would skip that fragment without a word. A project's label does not serve as its key.
func (r Reader) checkChangieProject(key string) error {
	if r.Changie == nil || len(r.Changie.Projects) == 0 {
		return nil
	}

	advice := "give it the project " + r.Changie.ProjectKeys()
	if key == "" {
		return errors.New("the fragment names no project, so changie passes it over; " + advice)
	}
	project := r.Changie.ProjectNamed(key)
	if project == nil || project.Key != key {
		return fmt.Errorf("unknown project %q, so changie passes the fragment over; %s", key, advice)
	}
	return nil
}

// changieKindNamed looks up the kind that a changie fragment names in changie's configuration. For an unknown name it
// returns an error that suggests a valid one, along with a kind that has the name as its label, so that the note can
// still be listed. If no kinds are configured, it accepts any recognisable heading, such as "Fixed", and the note types
// in relbot's config.
func (r Reader) changieKindNamed(name string) (changie.Kind, error) {
	if configured, ok := r.Changie.KindNamed(name); ok {
		return configured, nil
	}
	unconfigured := changie.Kind{Label: name}

	valid := []string{"Added", "Changed", "Deprecated", "Removed", "Fixed", "Security"}
	if r.Changie != nil && len(r.Changie.Kinds) > 0 {
		valid = lists.Distinct(r.Changie.Kinds, changie.Kind.Name)
	} else {
		_, isKnownHeading := KindOfHeading(name)
		_, isCustomType := r.Types[name]
		needsNoKind := name == "" && r.Changie != nil
		if isKnownHeading || isCustomType || needsNoKind {
			return unconfigured, nil
		}
	}

	if name == "" {
		return unconfigured, errors.New("the fragment has no kind; give it " + text.List(valid, "or"))
	}
	return unconfigured, fmt.Errorf("unknown kind %q%s", name, text.Suggest(name, valid))
}

// kindOfChangie translates one of changie's kinds, which are free text, into a note's kind. A mapping in relbot's config
// (r.Types) decides first. Otherwise a kind for which changie bumps the major version is Breaking, and any other is
// recognised by its name, as "Fixed" is Bug. An unrecognised name gives Notice.
func (r Reader) kindOfChangie(configured changie.Kind, bump versioning.Bump) Kind {
	if kind, ok := r.Types[configured.Name()]; ok {
		return kind
	}
	if bump == versioning.BumpMajor {
		return Breaking
	}
	if kind, ok := KindOfHeading(configured.Label + " " + configured.Key); ok {
		return kind
	}
	return Notice
}

// Understates reports whether the note of a changie fragment is a break although the fragment's own kind is not. The
// break was then declared elsewhere: by the pull request's title, a footer or a label. Such a fragment cannot be
// rendered under its own kind, which would hide the break. n must come from a changie fragment.
func (r Reader) Understates(n Note) bool {
	return n.IsBreaking() && !r.changieRecord(n.Changie).IsBreaking()
}

// newChangieFragment writes a note as the fragment that "changie new" would. Where the configuration lists no kinds, any
// word that tells one will do. It fails if there is no kind to give the note.
func (r Reader) newChangieFragment(n Note, kind string, answers Answers) (newFragment, error) {
	if kind == "" {
		kind = n.Type
		if n.Source == FromSchema {
			kind = r.goChangelogForm().typeToDraft(n)
		}
		if _, err := r.changieKindNamed(kind); err != nil {
			return newFragment{}, err
		}
	}

	fragment, err := r.Changie.NewFragment(kind, n.Text, changie.Answers{
		Number:    answers.number(),
		Component: answers.Component,
		Custom:    answers.Custom,
		Time:      answers.Time,
	})
	if err != nil {
		return newFragment{}, err
	}
	content, err := yaml.Marshal(fragment)
	stem := answers.Name + answers.Time.Format("-20060102-150405")
	drafted := newFragment{stem: stem, ending: ".yaml", isAlwaysCounted: true, content: string(content)}

	needsComponent, keys := r.Changie.Unanswered(fragment)
	if needsComponent {
		drafted.lacks = append(drafted.lacks, lacksComponent)
	}
	if len(keys) > 0 {
		drafted.lacks = append(drafted.lacks,
			fmt.Sprintf("leaves %s empty. Fill that in, or give --custom %s=VALUE.", text.List(keys, "and"), keys[0]))
	}
	return drafted, err
}
