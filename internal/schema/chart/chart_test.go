package chart_test

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/schema/chart"
)

func TestFlagsSwitchOnTheCRDsAndKeepEachValuesType(t *testing.T) {
	const values = "crds: {enabled: false, keep: true, track: preview, mode: skip, labels: {a: b}}\nname: acme\n"
	for template, want := range map[string]string{
		`CRD`: "",
		`{{ if .Values.crds.enabled }}CRD{{ end }}`: "--set crds.enabled=true",
		`{{ if $.Values.undeclared }}CRD{{ end }}`:  "--set undeclared=true",
		`{{ if .Values.crds.enabled }}CRD`:          "",

		`{{ if or .Values.crds.keep .Values.crds.enabled }}CRD{{ end }}`:             "--set crds.keep=true",
		`{{ if and .Values.crds.keep (not .Values.crds.enabled) }}CRD{{ end }}`:      "--set crds.keep=true",
		`{{ if and .Values.other .Values.other.install }}CRD{{ end }}`:               "--set other.install=true",
		`{{ if .Values.crds.keep }}{{ if .Values.crds.enabled }}CRD{{ end }}{{end}}`: "--set crds.enabled=true --set crds.keep=true",
		`{{ if .Values.crds.keep }}# kept{{ end }}CRD`:                               "",
		`{{ if .Values.crds.keep }}{{ else if .Values.crds.enabled }}CRD{{ end }}`:   "--set crds.enabled=true",
		`{{ range .Values.all }}{{ if $.Values.crds.keep }}CRD{{ end }}{{ end }}`:    "--set crds.keep=true",
		`{{ if ((.Values.crds).enabled) }}CRD{{ end }}`:                              "--set crds.enabled=true",

		`{{ if .Values.name }}CRD{{ end }}`:                                        "",
		`{{ with .Values.crds.labels }}CRD{{ end }}`:                               "",
		`{{ if .Values.crds.enabled | default false }}CRD{{ end }}`:                "--set crds.enabled=true",
		`{{ if eq (toString .Values.crds.enabled) "true" }}CRD{{ end }}`:           "--set crds.enabled=true",
		`{{ if semverCompare ">=1.20" .Values.kubeVersion }}CRD{{ end }}`:          "",
		`{{ if eq .Values.crds.enabled true }}CRD{{ end }}`:                        "--set crds.enabled=true",
		`{{ if eq .Values.crds.enabled false }}CRD{{ end }}`:                       "",
		`{{ if ne .Values.crds.mode "skip" }}CRD{{ end }}`:                         "",
		`{{ if eq "install" .Values.crds.mode }}CRD{{ end }}`:                      "--set-string crds.mode=install",
		`{{ if eq .Values.crds.mode "a; b" }}CRD{{ end }}`:                         "",
		`{{ if eq .Values.crds.track "steady" "preview" }}CRD{{ end }}`:            "",
		`{{ if or (eq .Values.name "other") (eq .Values.name "acme") }}CRD{{end}}`: "",
	} {
		needs := chart.NeedsOf([]byte(strings.ReplaceAll(template, "CRD", "\nkind: CustomResourceDefinition\n")))
		if got := strings.Join(chart.Flags(needs, []byte(values)), " "); got != want {
			t.Errorf("%s gets %q, want %q", template, got, want)
		}
	}
}
