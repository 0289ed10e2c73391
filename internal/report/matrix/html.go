package matrix

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

//go:embed page.html
var pageTemplate string

type page struct {
	Matrix
	Legend    []mark
	Grids     []pageGrid
	Supported []k8sversions.Support
}

type pageGrid struct {
	ID, Heading string
	Rows        []Row
}

func (m Matrix) writeHTML(w io.Writer) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{"mark": markOf, "visible": text.Visible}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	content := page{Matrix: m, Legend: m.legend()}
	if m.ListOnly {
		content.Supported = k8sversions.Supported(m.releases())
	} else {
		content.Grids = []pageGrid{{ID: "matrix", Rows: m.Rows}}
	}
	if len(m.Lacks) > 0 {
		content.Grids = append(content.Grids, pageGrid{ID: "lacks", Heading: lacksHeading, Rows: m.Lacks})
	}
	return parsed.Execute(w, content)
}
