package impact

import (
	"sync"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func (c *contents) readManifests(files []source.File) {
	read := manifest.Read(files)
	c.Problems = append(c.Problems, read.Problems...)
	c.NotFollowed = append(c.NotFollowed, read.PassedOver()...)
	for _, m := range read.Manifests {
		key := schema.Key{Kind: schema.KindKind, Name: m.Kind.String()}
		if !m.HasKind() {
			continue
		}
		c.recognised = true
		if at, isTemplate := templateIn(m.Root); isTemplate && c.old.Part(key, schema.Body) != nil {
			c.Problems = append(c.Problems, m.Errorf(at, "%s", manifest.LooksLikeTemplate))
			continue
		}
		object := &usage.Object{Site: siteIn(m, m.Head()), Key: key, Via: m.Via, Doubt: m.Doubt}
		object.Arguments = sync.OnceValue(func() *usage.Value {
			value := usage.FromDocument(m.Root.Value, m.Address(), nil)
			if m.Via != "" {
				value.MoveTo(object.Site)
			}
			return value
		})
		c.Objects, c.manifests = append(c.Objects, object), append(c.manifests, m)
	}
}

func siteIn(m manifest.Manifest, part document.Value) usage.Site {
	file, line := m.Position(part)
	return usage.Site{File: file, Line: line, Address: m.Address()}
}

func templateIn(part document.Node) (document.Value, bool) {
	for _, member := range part.Members {
		if member.Name == "" {
			return member.Value, true
		}
		if at, found := templateIn(member.Open()); found {
			return at, true
		}
	}
	return document.Value{}, false
}
