package versionfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// usualVersionKeys are where the usual formats keep the version of the thing that they describe.
var usualVersionKeys = []string{
	"version",                       // Chart.yaml, package.json, a Pulumi schema
	"appVersion",                    // Chart.yaml
	"packages..version",             // package-lock.json, where the root package has an empty name
	"info.version",                  // OpenAPI
	"package.version",               // Cargo.toml
	"workspace.package.version",     // Cargo.toml
	"project.version",               // pyproject.toml, pom.xml
	"tool.poetry.version",           // pyproject.toml
	"Project.PropertyGroup.Version", // A .NET project
}

// visitor is called with each value in a file, and with the names that lead to it, such as ["image", "tag"].
type visitor func(names []string, value string)

// Format is a syntax in which values have keys.
type Format string

// The formats whose keys can be read.
const (
	JSON Format = "json"
	YAML Format = "yaml"
	TOML Format = "toml"
	XML  Format = "xml"
)

// formatsByEnding tells a file's format from the ending of its name.
var formatsByEnding = map[string]Format{
	".json": JSON,
	".yaml": YAML, ".yml": YAML,
	".toml": TOML,
	".xml":  XML, ".csproj": XML, ".props": XML,
}

// walkers has a function that walks each format.
var walkers = map[Format]func(name, text string, visit visitor) error{
	JSON: walkYAML, YAML: walkYAML, TOML: walkTOML, XML: walkXML,
}

// markerPrefix and a mention's index make the marker that stands in for the mention while a file is parsed.
// A marker looks like a version, so the file stays valid.
const markerPrefix = "99999.99999."

// marker matches a marker, and captures the mention's index.
var marker = lazyregexp.New(regexp.QuoteMeta(markerPrefix) + `(\d+)`)

// mentionsWithKeys lists the version numbers in a YAML, JSON, TOML or XML file, each with the key that it is under, such
// as "image.tag". The key helps to tell the project's own version from a dependency's. keys lists the keys of all the
// file's values. With an error, the versions are still listed, but keys may be missing.
func (v Versions) mentionsWithKeys(name, text string) (mentions []mention, keys []string, err error) {
	return v.mentionsInFormat(formatsByEnding[strings.ToLower(path.Ext(name))], name, text)
}

// mentionsInFormat is mentionsWithKeys for a file whose format is known, whatever its name.
//
// Few parsers report where a value is in the text. So each version is replaced with a numbered marker before parsing,
// and the markers are then looked for in the parsed values.
func (v Versions) mentionsInFormat(format Format, name, text string) (mentions []mention, keys []string, err error) {
	mentions = v.mentionsIn(text)
	walk, hasKeys := walkers[format]
	if !hasKeys {
		return mentions, nil, fmt.Errorf("%s: keys are read only in YAML, JSON, TOML and XML", name)
	}

	marked := replaceMentions(text, mentions, func(index int) string { return markerPrefix + strconv.Itoa(index) })
	err = walk(name, marked, func(names []string, value string) {
		key := strings.Join(names, ".")
		keys = append(keys, key)
		for position, match := range marker.FindAllStringSubmatch(value, -1) {
			index, _ := strconv.Atoi(match[1])
			// The first key wins, since a YAML alias repeats a value that stands earlier, under its own key.
			if index < len(mentions) && mentions[index].key == "" {
				mentions[index].key = key
				mentions[index].names = slices.Clone(names)
				mentions[index].isFirstInValue = position == 0
			}
		}
	})
	return mentions, keys, err
}

// walkYAML calls visit for each value in a YAML or JSON file, at any depth and in every document.
func walkYAML(name, text string, visit visitor) error {
	var walk func(names []string, node document.Node)
	walk = func(names []string, node document.Node) {
		visit(names, node.Text())
		for _, member := range node.Open().Members {
			walk(append(names, member.Name), member)
		}
	}

	documents, err := document.Parse(source.File{Name: name, Path: name, Data: []byte(text)}, document.RootOnly)
	for _, root := range documents {
		walk(nil, root)
	}
	return err
}

// walkTOML calls visit for each string in a TOML file, at any depth. An array's items are named by their indexes.
func walkTOML(name, text string, visit visitor) error {
	var walk func(names []string, value any)
	walk = func(names []string, value any) {
		switch value := value.(type) {
		case string:
			visit(names, value)
		case map[string]any:
			for key, inner := range value {
				walk(append(names, key), inner)
			}
		case []map[string]any:
			for i, inner := range value {
				walk(append(names, strconv.Itoa(i)), inner)
			}
		case []any:
			for i, inner := range value {
				walk(append(names, strconv.Itoa(i)), inner)
			}
		}
	}

	var root map[string]any
	if _, err := toml.Decode(text, &root); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	walk(nil, root)
	return nil
}

// walkXML calls visit for the text and the attributes of each element in an XML file.
// An attribute is named as if it were a child of its element.
func walkXML(name, text string, visit visitor) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }

	var names []string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}

		switch token := token.(type) {
		case xml.StartElement:
			names = append(names, token.Name.Local)
			for _, attribute := range token.Attr {
				visit(append(names, attribute.Name.Local), attribute.Value)
			}
		case xml.EndElement:
			names = names[:len(names)-1]
		case xml.CharData:
			visit(names, string(token))
		}
	}
}
