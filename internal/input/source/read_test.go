package source_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func contents(t *testing.T, reader *source.Reader, spec string) []string {
	t.Helper()
	set, err := reader.Read(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, file := range set.Files {
		files = append(files, file.Path+"="+string(file.Data))
	}
	return files
}

func TestFoldersReadTheSameFromDiskAndFromGit(t *testing.T) {
	repo := gittest.New(t)
	for path, content := range map[string]string{"crds/a.yaml": "1", "crds/sub/b.json": "2", "crds/README.md": "x", "crds/.hidden.yaml": "x", "real.yaml": "3"} {
		repo.Write(path, content)
	}
	if err := os.Symlink("../real.yaml", filepath.Join(repo.Dir, "crds/link.yaml")); err != nil {
		t.Fatal(err)
	}
	repo.Commit("Add CRDs")
	reader, want := &source.Reader{Dir: repo.Dir}, []string{"crds/a.yaml=1", "crds/link.yaml=3", "crds/sub/b.json=2"}
	if got := contents(t, reader, "crds"); !slices.Equal(got, want) {
		t.Errorf("from disk: %q", got)
	}
	repo.Write("crds/a.yaml", "edited")
	if got := contents(t, reader, "git:HEAD:crds/"); !slices.Equal(got, want) {
		t.Errorf("from git: %q", got)
	}
	if got := contents(t, &source.Reader{Dir: filepath.Join(repo.Dir, "crds")}, "git:HEAD:./a.yaml"); !slices.Equal(got, want[:1]) {
		t.Errorf("from a subfolder: %q", got)
	}
	for _, spec := range []string{"git:HEAD:absent.json", "git:nowhere:crds", "git:--output=x:crds", "git:HEAD", "git:HEAD:../x", "absent.json"} {
		if _, err := reader.Read(t.Context(), spec); err == nil || !strings.HasPrefix(err.Error(), strings.Split(spec, ":")[0]) {
			t.Errorf("%s: got %v", spec, err)
		}
	}
}

func TestTheTokenGoesOnlyToGitHub(t *testing.T) {
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "token:"+r.Header.Get("Authorization"))
	}))
	defer storage.Close()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/repos/o/r/contents/dir/schema.json?ref=v1" || r.Header.Get("Authorization") != "Bearer secret" {
			http.NotFound(w, r)
			return
		}
		http.Redirect(w, r, storage.URL, http.StatusFound)
	}))
	defer api.Close()
	reader := &source.Reader{Getenv: func(name string) string {
		return map[string]string{"GITHUB_API_URL": api.URL, "GITHUB_TOKEN": "secret"}[name]
	}}
	if got := contents(t, reader, "github:o/r@v1:dir/schema.json"); got[0] != "dir/schema.json=token:" {
		t.Errorf("got %q", got)
	}
	if _, err := reader.Read(t.Context(), api.URL+"/absent?key=hidden"); err == nil || !strings.Contains(err.Error(), "404") || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}

func TestAGitHubSourceIsAskedForAgain(t *testing.T) {
	repo, server := gittest.New(t), githubtest.New(t)
	repo.Write("a b/schema.json", "{}")
	repo.Commit("Add the schema")
	server.GitDir, server.Private = repo.Dir, true
	server.Inject(githubtest.Fault{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "0"}})
	var log strings.Builder
	reader := &source.Reader{Log: &log, Getenv: func(name string) string { return server.Env()[name] }}
	if got := contents(t, reader, "github:acme/widgets@main:a b/schema.json"); got[0] != "a b/schema.json={}" || !strings.Contains(log.String(), "trying again") {
		t.Errorf("got %q, with the log %q", got, &log)
	}
	if _, err := reader.Read(t.Context(), "github:acme/widgets@main:absent.json"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestHTTPS(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(zipped(t, []byte("{}"))) }))
	defer server.Close()
	if got := contents(t, &source.Reader{Transport: server.Client().Transport}, server.URL+"/s"); got[0] != server.URL+"/s={}" {
		t.Errorf("got %q", got)
	}
}

func zipped(t testing.TB, data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	if _, err := writer.Write(data); err != nil || writer.Close() != nil {
		t.Error("gzip failed")
	}
	return out.Bytes()
}

func TestGzipBombsAndCutStreamsAreRefused(t *testing.T) {
	member := zipped(t, make([]byte, 16<<20))
	if _, err := source.Decode(bytes.Repeat(member, 65)); !errors.Is(err, source.ErrTooLarge) {
		t.Errorf("for a bomb, got %v", err)
	}
	if _, err := source.Decode(member[:len(member)/2]); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("for half a stream, got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range [][]byte{zipped(f, []byte("{}")), {0x1f, 0x8b}, {0xff, 0xfe, '{', 0}, {0, '{', 0, '}'}, []byte("\uFEFFa")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		plain, err := source.Decode(raw)
		if err != nil || bytes.HasPrefix(raw, []byte{0x1f, 0x8b}) {
			return
		}
		if unzipped, err := source.Decode(zipped(t, raw)); err != nil || !bytes.Equal(plain, unzipped) {
			t.Errorf("zipped, it reads as %q (%v), not %q", unzipped, err, plain)
		}
	})
}
