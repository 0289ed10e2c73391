package cluster

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func kubeconfig(server string) string {
	return fmt.Sprintf(`current-context: first
clusters: [{name: only, cluster: {server: %q}}]
contexts: [{name: first, context: {cluster: only, namespace: one}}, {name: second, context: {cluster: only}}]
`, server)
}

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSettingsBeatTheEnvironment(t *testing.T) {
	// Opening contacts neither.
	const ambient, explicit = "https://127.0.0.1/ambient", "https://127.0.0.1/explicit"
	t.Setenv("KUBECONFIG", saved(t, kubeconfig(ambient)))
	for settings, want := range map[Settings]string{
		{}: ambient + " one",
		{Kubeconfig: saved(t, kubeconfig(explicit))}:  explicit + " one",
		{Kubeconfig: "\ufeff" + kubeconfig(explicit)}: explicit + " one",
		{Context: "second"}:                           ambient + " default",
		{Namespace: "mine"}:                           ambient + " mine",
		{Context: "secnd"}:                            `cannot use the kubeconfig: it has no context "secnd"; the nearest is "second"`,
		{Kubeconfig: "gone"}:                          "cannot read the kubeconfig: stat gone: no such file or directory",
		{Kubeconfig: "{}"}:                            "cannot use the kubeconfig: it has no current context; set refkube:context",
	} {
		c, err := Open(settings)
		got := fmt.Sprint(err)
		if err == nil {
			got = c.Config.Host + " " + c.Namespace
		}
		if got != want {
			t.Errorf("%+v gives %q, want %q", settings, got, want)
		}
	}
}

// serve opens a cluster whose server answers from pages, and counts the requests.
func serve(t *testing.T, pages map[string]string) (*Cluster, map[string]int) {
	requests := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests[r.URL.Path]++
		w.Header().Set("Content-Type", "application/json")
		switch page, ok := pages[r.URL.Path]; {
		case !ok:
			http.NotFound(w, r)
		case page == "broken":
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			fmt.Fprint(w, page)
		}
	}))
	t.Cleanup(server.Close)
	c, err := Open(Settings{Kubeconfig: kubeconfig(server.URL)})
	if err != nil {
		t.Fatal(err)
	}
	return c, requests
}

var widget = Ref{APIVersion: "example.com/v1", Kind: "Widget", Name: "a"}

func TestDiscoveryIsCachedAndAskedAgainForAMissingKind(t *testing.T) {
	const path = "/apis/example.com/v1"
	pages := map[string]string{"/version": "{}"}
	c, requests := serve(t, pages)
	if _, err := c.discover(t.Context(), widget.GroupVersionKind()); !errors.Is(err, ErrNotServed) {
		t.Fatalf("err = %v", err)
	}
	pages[path] = `{"resources": [{"name": "widgets", "kind": "Widget"}, {"name": "widgets/status", "kind": "Widget"}]}`
	for range 3 {
		if found, err := c.discover(t.Context(), widget.GroupVersionKind()); err != nil || found.Name != "widgets" {
			t.Fatalf("got %v, %v", found, err)
		}
	}
	if requests[path] != 2 || requests["/version"] != 1 {
		t.Errorf("requests = %v", requests)
	}
}

func TestAnObjectIsGoneOnlyWhenTheClusterSaysSo(t *testing.T) {
	for want, pages := range map[string]map[string]string{
		"<nil>":                      {"/version": "{}"},
		"discovering example.com/v1": {"/version": "{}", "/apis/example.com/v1": "broken"},
		"cannot reach the cluster":   {},
	} {
		c, _ := serve(t, pages)
		_, getErr := c.Get(t.Context(), widget)
		deleteErr := c.Delete(t.Context(), []Ref{widget}, func(string) {})
		if !strings.HasPrefix(fmt.Sprint(getErr), want) || !strings.HasPrefix(fmt.Sprint(deleteErr), want) {
			t.Errorf("got %v and %v, want %s", getErr, deleteErr, want)
		}
	}
}
