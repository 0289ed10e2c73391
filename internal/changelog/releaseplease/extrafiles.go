package releaseplease

import (
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// VersionFile is a file into which release-please writes a package's version, with the places in it.
type VersionFile struct {
	// Path is from the repository's root. IsGlob says that it is a pattern for several files.
	Path   string
	IsGlob bool
	// ListedAt is the file and line of the setting that names it. It is empty for a file that the release type implies.
	ListedAt string

	// keys select the values that hold the version, in JSON, YAML, TOML or XML.
	keys versionfile.Keys
	// pattern selects them in any text, as in release.versionFiles.
	pattern string
	// annotated says that comments such as x-release-please-version mark the places. dateFormat is for those.
	annotated  bool
	dateFormat string
	// unsupported, unless nil, says why relbot cannot find the places.
	unsupported error
}

// extraFile is an item of extra-files in its long form.
type extraFile struct {
	Type     string `json:"type"`
	Path     string `json:"path"`
	Glob     bool   `json:"glob"`
	JSONPath string `json:"jsonpath"`
	XPath    string `json:"xpath"`
}

// impliedKeys has the key that is updated, besides the annotations, in a file of which extra-files gives only the path.
var impliedKeys = map[string]versionfile.Keys{
	".json": keysIn(versionfile.JSON, topVersion),
	".yaml": keysIn(versionfile.YAML, topVersion),
	".yml":  keysIn(versionfile.YAML, topVersion),
	".toml": keysIn(versionfile.TOML, topVersion),
	".xml":  keysIn(versionfile.XML, versionfile.KeyPattern{versionfile.AnyName, "version"}),
}

// keysIn describes where a file of some format, such as JSON, keeps its version: under any key that matches one of the
// patterns, such as ["project", "version"].
func keysIn(format versionfile.Format, patterns ...versionfile.KeyPattern) versionfile.Keys {
	return versionfile.Keys{Format: format, Patterns: patterns}
}

// addExtraFiles gives the package the version files that its setting extra-files lists.
func (p *Package) addExtraFiles(dateFormat string) error {
	setting := p.written["extra-files"]
	if setting.Exists() && !setting.IsArray() {
		return setting.Errorf("extra-files must be a list")
	}

	for _, item := range setting.Open().Members {
		file, err := readExtraFile(item)
		if err != nil {
			return err
		}
		file.Path, err = p.pathFromRoot(file.Path)
		if err != nil {
			return item.Errorf("extra-files: %v", err)
		}
		file.ListedAt = placeOf(item)
		file.dateFormat = dateFormat
		p.VersionFiles = append(p.VersionFiles, file)
	}
	return nil
}

// readExtraFile reads an item of release-please's setting extra-files, which names a file to put the version into. The
// item is a path, or an object such as {"type": "json", "path": "a.json", "jsonpath": "$.version"}. A type or a
// selector that relbot cannot follow is no error here. It is kept in the result as unsupported, for a later warning.
// The result has the path as it was written.
func readExtraFile(item document.Node) (VersionFile, error) {
	if name := item.Text(); name != "" {
		// For a bare path, release-please updates both the lines that a comment such as x-release-please-version marks
		// (annotated), and the key that is usual for the file's format, such as a JSON file's top-level "version".
		return VersionFile{Path: name, annotated: true, keys: impliedKeys[path.Ext(name)]}, nil
	}

	var given extraFile
	if item.IsObject() {
		if err := document.Decode(item.Value, &given); err != nil {
			return VersionFile{}, err
		}
	}
	if given.Path == "" {
		return VersionFile{}, item.Errorf("an item of extra-files must be a path, or an object with a type and a path")
	}
	if given.Glob && !doublestar.ValidatePattern(given.Path) {
		return VersionFile{}, item.Errorf("extra-files: %q is not a glob such as charts/*/Chart.yaml", given.Path)
	}

	file := VersionFile{Path: given.Path, IsGlob: given.Glob}
	switch given.Type {
	case "generic":
		file.annotated = true
	case "json", "yaml", "toml":
		pattern, err := parseJSONPath(given.JSONPath)
		file.keys, file.unsupported = keysIn(versionfile.Format(given.Type), pattern), err
	case "xml":
		pattern, err := parseXPath(given.XPath)
		file.keys, file.unsupported = keysIn(versionfile.XML, pattern), err
	case "pom":
		file.keys = keysIn(versionfile.XML, versionfile.KeyPattern{"project", "version"})
	default:
		file.unsupported = fmt.Errorf("relbot does not know the type %q", given.Type)
	}
	return file, nil
}

// Set returns the text of a version file with versions.Next written into it. name is the file's path, which is f.Path
// or matches that glob. The version goes where f says: at a regular expression's match, under some keys, or on the
// lines that comments such as "x-release-please-version" mark. Marked dates become date, unless that is the zero time.
// The error says why no place was found.
func (f VersionFile) Set(name, text string, versions versionfile.Versions, date time.Time) (string, error) {
	if f.unsupported != nil {
		return text, f.unsupported
	}
	if f.pattern != "" {
		edit, err := versionfile.Set(config.VersionFile{Path: config.RootPath(name), Pattern: f.pattern}, text, versions)
		if err != nil {
			return text, err
		}
		return edit.Text, nil
	}

	var hasKey bool
	var parseErr error
	if len(f.keys.Patterns) > 0 {
		text, hasKey, parseErr = versionfile.SetUnderKeys(name, text, f.keys, versions)
	}
	var hasAnnotation bool
	if f.annotated {
		text, hasAnnotation = newAnnotator(versions, date, f.dateFormat).rewrite(text)
	}

	switch {
	case hasKey || hasAnnotation:
		// A file that cannot be parsed, such as a template, may still have annotations.
		return text, nil
	case f.annotated:
		return text, errors.New("it has no annotation such as x-release-please-version")
	case parseErr != nil:
		return text, parseErr
	default:
		return text, fmt.Errorf("it has no version such as 1.2.3 under %s", f.keys.Patterns[0])
	}
}
