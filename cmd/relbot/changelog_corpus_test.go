package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// newCorpusRepo has released one real schema under a tag, and holds the next.
func newCorpusRepo(t *testing.T, tag, before, after string) *notesRepo {
	t.Parallel()
	r := &notesRepo{Repo: gittest.New(t), t: t}
	r.Write(".schemarelease.yaml", "schemas: [{name: provider, path: dump.json}]\n")
	r.Write("dump.json", string(corpus.Read(t, before)))
	r.Commit("Start")
	r.Git("tag", tag)
	r.Write("dump.json", string(corpus.Read(t, after)))
	r.Commit("Change the schema")
	return r
}

// replay commits a real release's subjects, each with its fragment if it had one.
func (r *notesRepo) replay(name string) {
	list := corpus.Path(r.t, "changelogs/"+name+".commits.tsv")
	for _, line := range slices.Backward(slices.Collect(strings.Lines(string(corpus.Read(r.t, "changelogs/"+name+".commits.tsv"))))) {
		subject := strings.Split(line, "\t")[2]
		file := regexp.MustCompile(`#(\d+)`).FindStringSubmatch(subject)[1] + ".txt"
		if content, err := os.ReadFile(filepath.Join(filepath.Dir(list), name+".fragments", file)); err == nil {
			r.Write(".changelog/"+file, string(content))
		}
		r.Commit(subject)
	}
}

func mustListOnce(t *testing.T, section string, headings map[string][]string) {
	t.Helper()
	for heading, numbers := range headings {
		for _, number := range numbers {
			found := slices.DeleteFunc(edit.Entries(section), func(e edit.Entry) bool { return !strings.Contains(e.Text, "[GH-"+number+"]") })
			if len(found) != 1 || found[0].Heading != heading {
				t.Errorf("GH-%s should be once under %s: %+v", number, heading, found)
			}
		}
	}
}

func TestChangelogOfKubernetes3(t *testing.T) {
	r := newCorpusRepo(t, "v2.38.0", "terraform/kubernetes-2.38.0.json", "terraform/kubernetes-3.0.0.json")
	bare := r.changelog("--style", "hashicorp").Expect(t, 0, "## 3.0.0 (",
		"* Resource `kubernetes_daemonset` was deprecated; use `kubernetes_daemon_set_v1`.\n",
		"* Resource `kubernetes_secret` was deprecated; use `kubernetes_secret_v1`. The same goes for `data-source/kubernetes_secret`.\n").Stdout
	counts := map[string]int{}
	for _, entry := range edit.Entries(bare) {
		counts[entry.Heading]++
	}
	if counts["BREAKING CHANGES"] != 2 || counts["DEPRECATIONS"] != 34 || strings.Count(bare, "; use `") != 34 {
		t.Errorf("with no fragments: %v\n%s", counts, bare)
	}

	r.replay("terraform-provider-kubernetes-v2.38.0-v3.0.0")
	section := r.changelog().Expect(t, 0, "\n* Add support for sidecar containers", "\n  - `kubernetes_csi_driver` → use").Stdout
	mustListOnce(t, section, map[string][]string{
		"DEPRECATIONS": {"2770"}, "ENHANCEMENTS": {"2774", "2784", "2786", "2794"}, "BUG FIXES": {"2788", "2789"},
	})
	mustLack(t, section, "was deprecated", "New Resource", "```")
}

func TestChangelogOfHelm31(t *testing.T) {
	r := newCorpusRepo(t, "v3.0.2", "terraform/helm-3.0.2.json", "terraform/helm-3.1.0.json")
	r.replay("terraform-provider-helm-v3.0.2-v3.1.0")
	mustListOnce(t, r.changelog().Expect(t, 0, "## 3.1.0 (").Stdout, map[string][]string{
		"FEATURES": {"1668", "1693", "1703"}, "ENHANCEMENTS": {"1675", "1680", "1702"},
	})
	r.changelog("check").Expect(t, 0)
}

func TestChangelogCheckOfHelm3(t *testing.T) {
	r := newCorpusRepo(t, "v2.17.0", "terraform/helm-2.17.0.json", "terraform/helm-3.0.0.json")
	r.Write(".changelog/1.txt", note.Fragment("breaking-change", "The provider's `kubernetes`, `exec`, `registry` and `experiments` blocks are attributes now.")+
		note.Fragment("breaking-change", "So are `set`, `set_list`, `set_sensitive` and `postrender`, in `helm_release` and `helm_template`."))
	outcome := r.changelog("check").Expect(t, 1, "missing for 3 of 11", "`resource/helm_release`: Attribute `upgrade_install` was removed.")
	mustLack(t, outcome.Stdout, "is now an attribute")
}

func TestChangelogOfEKS41(t *testing.T) {
	r := newCorpusRepo(t, "v4.0.1", "pulumi/eks-v4.0.1.json", "pulumi/eks-v4.1.0.json")
	r.replay("pulumi-eks-v4.0.1-v4.1.0")
	for style, first := range map[string]string{"github": "## What's Changed\n\n* ", "pulumi": "2026)\n\n### Major changes\n\n- "} {
		section := r.changelog("--style", style).Expect(t, 0, first+"Add support for EKS deletion protection").Stdout
		if strings.Count(section, "Update GitHub Actions workflows") != 1 {
			t.Errorf("%s:\n%s", style, section)
		}
	}
}
