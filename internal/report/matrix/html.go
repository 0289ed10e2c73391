package matrix

import (
	"embed"
	"html/template"
	"io"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

//go:embed frame.html page.html support.html
var templates embed.FS

// writePage writes a table of Kubernetes versions as a web page, by filling the embedded template of the given name
// with content. The head and the script that all such pages share are in frame.html.
func writePage(w io.Writer, name string, content any) error {
	functions := template.FuncMap{"mark": markOf, "visible": text.Visible}
	parsed, err := template.New(name).Funcs(functions).ParseFS(templates, "frame.html", name)
	if err != nil {
		return err
	}
	return parsed.Execute(w, content)
}

// page is the data that page.html shows.
type page struct {
	Matrix
	Legend    []mark
	Grids     []pageGrid
	Supported []k8sversions.Support
}

// pageGrid is one table on the page.
type pageGrid struct {
	ID, Heading string
	Rows        []Row
}

// writeHTML writes the matrix as a web page that needs no other file, and in which the rows can be searched.
func (m Matrix) writeHTML(w io.Writer) error {
	content := page{Matrix: m, Legend: m.legend()}
	if m.ListOnly {
		content.Supported = k8sversions.Supported(m.releaseSet())
	} else {
		content.Grids = []pageGrid{{ID: "matrix", Rows: m.Rows}}
	}
	if len(m.Lacks) > 0 {
		content.Grids = append(content.Grids, pageGrid{ID: "lacks", Heading: lacksHeading, Rows: m.Lacks})
	}
	return writePage(w, "page.html", content)
}
