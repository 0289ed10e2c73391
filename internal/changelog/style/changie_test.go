package style

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// Neither changie's configuration nor the github style has headings to give, so the notes take the common ones.
func TestChangieWithoutKindsInTheGitHubStyle(t *testing.T) {
	const formats = "{versionFormat: '## {{.Version}}', kindFormat: '### {{.Kind}}', changeFormat: '- {{.Body}}'}"
	config, err := changie.Parse(".changie.yaml", []byte(formats), nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Named(GitHub)
	if err != nil {
		t.Fatal(err)
	}
	s.Changie = &Changie{Reader: note.Reader{Changie: config}}

	fix := note.New(note.Bug, note.FromTitle, "Fix a crash")
	// The github style lists chores, although no group is meant for them.
	chore := note.Note{Kind: note.None, Type: "chore", Source: note.FromConventional, Text: "Tidy up"}
	got, err := s.Render(release("1.0.1", fix, chore))
	if err != nil {
		t.Fatal(err)
	}

	for _, want := range []string{"### Bug Fixes\n- Fix a crash", "### Other Changes\n- Tidy up"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
