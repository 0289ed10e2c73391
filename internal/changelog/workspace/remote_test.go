package workspace

import "testing"

func TestWebAddress(t *testing.T) {
	for remote, want := range map[string]string{
		"git@git.example:acme/widgets.git":                   "https://git.example/acme/widgets",
		"ssh://git@git.example:2222/acme/widgets":            "https://git.example/acme/widgets",
		"https://user:secret@git.example:8443/acme/widgets/": "https://git.example:8443/acme/widgets",
		"https://git.example/acme/wid)gets":                  "",
		"/srv/git/acme/widgets.git":                          "",
		"file:///srv/acme/widgets":                           "",
		"C:/acme/widgets":                                    "",
	} {
		if got := webAddress(remote); got != want {
			t.Errorf("%s: %q, want %q", remote, got, want)
		}
	}
}
