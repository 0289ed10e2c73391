package releaseplease

import (
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Manifest is a package's entry in the file in which release-please records the latest version of each package.
type Manifest struct {
	// Path is the file's path from the repository's root.
	Path string
	// Version is the zero Tag if the file has no entry for the package, or has 0.0.0, which stands for no release.
	Version versioning.Tag

	// key is the package's folder as the configuration spells it.
	key string
}

// manifestFiles lists the usual paths of the manifest. Those beside the configuration come first.
func manifestFiles(configFile string) []string {
	const name = "release-please-manifest.json"
	folder := path.Dir(configFile)
	return lists.WithoutRepeats([]string{path.Join(folder, "."+name), path.Join(folder, name), "." + name})
}

// readManifest reads a package's latest version from release-please's manifest. root is the content of the file at
// filePath, and key is the package's folder. A missing entry, or "0.0.0", means that there is no release yet.
func readManifest(filePath string, root document.Node, key string) (*Manifest, error) {
	manifest := &Manifest{Path: filePath, key: key}
	entry := root.Get(key)
	if entry.Raw == nil || entry.Text() == "0.0.0" {
		return manifest, nil
	}

	version, err := parseNumber(entry.Text())
	if err != nil {
		return nil, entry.Errorf("the entry for %q must be a version such as \"1.2.3\", not %s", key, entry.Raw)
	}
	manifest.Version = version
	return manifest, nil
}

// Set returns the manifest's text with versions.Next as the package's version. It adds the package's entry if that is
// missing, and leaves the others as they are.
func (m *Manifest) Set(text string, versions versionfile.Versions) (string, error) {
	root, err := parseObject(m.Path, []byte(text))
	if err != nil {
		return "", err
	}
	if entry := root.Get(m.key); entry.Raw != nil {
		// The old version is named, so that it is replaced with all of its suffix, whatever that is.
		versions.Previous = strings.TrimPrefix(entry.Text(), "v")
		keys := keysIn(versionfile.JSON, versionfile.KeyPattern{m.key})
		edited, _, err := versionfile.SetUnderKeys(m.Path, text, keys, versions)
		return edited, err
	}

	// The new entry is spliced in as text, so that the rest of the file keeps its layout.
	closingBrace := strings.LastIndexByte(text, '}')
	entries := strings.TrimRight(text[:closingBrace], " \t\r\n")
	if len(root.Members) > 0 {
		entries += ","
	}
	entry := document.Encode(m.key) + ": " + document.Encode(versions.Next)
	return entries + "\n  " + entry + "\n" + text[closingBrace:], nil
}
