package impact

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/probe"
)

// fixedPrefix begins the name of a section that has a file as --fix has to leave it.
const fixedPrefix = "fixed/"

// fixCase is an archive in testdata/fix. It holds a user's files, and under fixed/ each of them that has to change.
// The hits that have to be left are written as in a scenario. All cases share the schemas and the config beside them.
type fixCase struct {
	files    []txtar.File
	want     map[string]string
	wantLeft []string
}

// readFixCases reads all the archives in testdata/fix, by their names.
func readFixCases(t testing.TB) map[string]fixCase {
	t.Helper()
	paths, err := filepath.Glob("testdata/fix/*.txtar")
	if err != nil {
		t.Fatal(err)
	}

	cases := map[string]fixCase{}
	for _, path := range paths {
		s := readScenario(t, path)
		c := fixCase{want: map[string]string{}, wantLeft: s.wantHits}
		for _, file := range s.files {
			name, isFixed := strings.CutPrefix(file.Name, fixedPrefix)
			c.want[name] = string(file.Data)
			if !isFixed {
				c.files = append(c.files, file)
			}
		}
		cases[filepath.Base(path)] = c
	}
	return cases
}

// writeFiles writes a user's files into a new folder, and returns that.
func writeFiles(t testing.TB, files ...txtar.File) string {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(&txtar.Archive{Files: files}, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// fixFolder does what "schemadiff impact --fix" does to a folder. It returns the hits, and how many files it wrote.
func fixFolder(t testing.TB, dir string) (fixed, left []finding.Finding, written int) {
	t.Helper()
	testdata, err := filepath.Abs("testdata/fix")
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.LoadFromDisk(t.Context(), testdata, "config.yaml")
	if err != nil {
		t.Fatal(err)
	}

	assessment := &Assessment{Sources: &source.Reader{Dir: dir}, Paths: []string{"."}, Options: probe.Options{Config: cfg}, Fix: true}
	oldSchema, newSchema := filepath.Join(testdata, "old.yaml"), filepath.Join(testdata, "new.yaml")
	result, err := compare.Sources(t.Context(), assessment.Sources, oldSchema, newSchema, assessment.Compare)
	if err != nil {
		t.Fatal(err)
	}
	if err := assessment.Edits.Write(); err != nil {
		t.Fatal(err)
	}
	fixed, left = finding.SplitFixed(result.Findings)
	return fixed, left, len(assessment.Edits)
}

// check fixes the case's files as an editor has saved them, which save stands for, and then fixes them again.
func (c fixCase) check(t *testing.T, save func(text string) string) {
	saved := lists.Map(c.files, func(file txtar.File) txtar.File {
		return txtar.File{Name: file.Name, Data: []byte(save(string(file.Data)))}
	})
	dir := writeFiles(t, saved...)

	fixed, left, written := fixFolder(t, dir)
	for name, want := range c.want {
		got, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if difference := cmp.Diff(save(want), string(got)); difference != "" {
			t.Errorf("%s (-want +got):\n%s", name, difference)
		}
	}
	if (len(fixed) > 0) != (written > 0) {
		t.Errorf("%d hits are marked as fixed, and %d files were written", len(fixed), written)
	}
	c.checkLeft(t, left)

	fixed, left, written = fixFolder(t, dir)
	if len(fixed) > 0 || written > 0 {
		t.Errorf("a second run fixed %d hits, and wrote %d files", len(fixed), written)
	}
	c.checkLeft(t, left)
}

// checkLeft compares the hits that were not fixed with those that the case lists.
func (c fixCase) checkLeft(t *testing.T, left []finding.Finding) {
	t.Helper()
	got := slices.Sorted(slices.Values(lists.Map(left, describeHit)))
	if difference := cmp.Diff(slices.Sorted(slices.Values(c.wantLeft)), got); difference != "" {
		t.Errorf("hits that are left (-want +got):\n%s", difference)
	}
}

func TestFixMakesExactlyTheEditsOfEachCase(t *testing.T) {
	asWindowsSavesIt := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

	for name, c := range readFixCases(t) {
		t.Run(name, func(t *testing.T) { c.check(t, func(text string) string { return text }) })
		t.Run(name+" from Windows", func(t *testing.T) { c.check(t, asWindowsSavesIt) })
	}
}

func TestFixKeepsACommentWhereverItStands(t *testing.T) {
	const triesPerCase, commentsPerTry = 15, 8

	for name, c := range readFixCases(t) {
		random := rand.New(rand.NewPCG(1, 2))
		t.Run(name, func(t *testing.T) {
			for range triesPerCase {
				code := c.files[0].Data
				for i := range commentsPerTry {
					code = withComment(code, fmt.Sprint("comment ", i), random)
				}
				checkHarmless(t, code)
			}
		})
	}
}

// withComment puts a comment before a token that is picked at random. Before a line break it runs to the end of the line.
func withComment(code []byte, text string, random *rand.Rand) []byte {
	tokens, _ := hclsyntax.LexConfig(code, "", hcl.InitialPos)
	tokens = slices.DeleteFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Type == hclsyntax.TokenQuotedLit || token.Type == hclsyntax.TokenCQuote // That would be inside a string.
	})
	token := tokens[random.IntN(len(tokens))]

	comment := "/* " + text + " */"
	if token.Type == hclsyntax.TokenNewline {
		comment = " # " + text
	}
	return slices.Concat(code[:token.Range.Start.Byte], []byte(comment), code[token.Range.Start.Byte:])
}

func FuzzFix(f *testing.F) {
	for _, c := range readFixCases(f) {
		f.Add(c.files[0].Data)
	}
	f.Fuzz(checkHarmless)
}

// checkHarmless fails the test if fixing some code loses a comment, or if fixing it again changes anything.
func checkHarmless(t *testing.T, before []byte) {
	// The empty file makes the folder a configuration, even if the other cannot be read.
	dir := writeFiles(t, txtar.File{Name: "main.tf", Data: before}, txtar.File{Name: "empty.tf"})
	if _, _, written := fixFolder(t, dir); written == 0 {
		return
	}

	after, err := os.ReadFile(filepath.Join(dir, "main.tf"))
	if err != nil {
		t.Fatal(err)
	}
	// Two comments may end up on one line, so they are looked for as text.
	for _, comment := range commentsOf(before) {
		if want, got := strings.Count(string(before), comment), strings.Count(string(after), comment); got != want {
			t.Errorf("%q is there %d times, and not %d, in:\n%s", comment, got, want, after)
		}
	}
	if _, _, written := fixFolder(t, dir); written > 0 {
		t.Errorf("a second run changed:\n%s", after)
	}
}

// commentsOf lists the comments in some code.
func commentsOf(code []byte) []string {
	tokens, _ := hclsyntax.LexConfig(code, "", hcl.InitialPos)
	var comments []string
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return comments
}
