package refkube

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// secretFields are those of a Secret that hold its data.
var secretFields = []resource.PropertyKey{"data", "stringData"}

func secret(value resource.PropertyValue) resource.PropertyValue {
	if value.IsSecret() {
		return value
	}
	return resource.MakeSecret(value)
}

// reveal copies properties without their marks of secrecy.
func reveal(properties resource.PropertyMap) resource.PropertyMap {
	revealed := make(resource.PropertyMap, len(properties))
	for key, value := range properties {
		revealed[key] = revealValue(value)
	}
	return revealed
}

func revealValue(value resource.PropertyValue) resource.PropertyValue {
	switch {
	case value.IsSecret():
		return revealValue(value.SecretValue().Element)
	case value.IsObject():
		return resource.NewProperty(reveal(value.ObjectValue()))
	case value.IsArray():
		items := make([]resource.PropertyValue, len(value.ArrayValue()))
		for i, item := range value.ArrayValue() {
			items[i] = revealValue(item)
		}
		return resource.NewProperty(items)
	}
	return value
}

// conceal marks as secret whatever is secret in like. A list that differs from its model
// is marked whole, since its items may have moved.
func conceal(properties, like resource.PropertyMap) resource.PropertyMap {
	concealed := properties.Copy()
	for key, value := range properties {
		switch model := like[key]; {
		case value.IsSecret() || !model.ContainsSecrets():
		case value.IsObject() && model.IsObject():
			concealed[key] = resource.NewProperty(conceal(value.ObjectValue(), model.ObjectValue()))
		case revealValue(value).DeepEquals(revealValue(model)):
			concealed[key] = model
		default:
			concealed[key] = secret(value)
		}
	}
	return concealed
}

// redactor holds texts that must stay out of messages. Servers and templates quote the values that they refuse.
type redactor []string

// minSecretLength keeps a secret such as "1" from blanking out half of every message. A shorter one is blanked out where it is quoted.
const minSecretLength = 4

func newRedactor(sources ...resource.PropertyMap) redactor {
	var r redactor
	for _, properties := range sources {
		r.collect(resource.NewProperty(properties), false)
	}
	return r
}

func (r *redactor) collect(value resource.PropertyValue, isSecret bool) {
	switch {
	case value.IsSecret():
		r.collect(value.SecretValue().Element, true)
	case value.IsObject():
		for _, field := range value.ObjectValue() {
			r.collect(field, isSecret)
		}
	case value.IsArray():
		for _, item := range value.ArrayValue() {
			r.collect(item, isSecret)
		}
	case isSecret && value.IsNumber():
		*r = append(*r, strconv.FormatFloat(value.NumberValue(), 'f', -1, 64))
	case isSecret && value.IsString() && value.StringValue() != "":
		text, quoted := value.StringValue(), strconv.Quote(value.StringValue())
		*r = append(*r, text, quoted[1:len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(text)))
	}
}

// addDataOf adds the data of the Secrets among objects.
func (r *redactor) addDataOf(objects []*cluster.Object) {
	for _, object := range objects {
		for _, key := range secretFields {
			r.collect(resource.NewPropertyValue(object.Object[string(key)]), cluster.RefOf(object).IsSecret())
		}
	}
}

func (r redactor) text(message string) string {
	var pairs []string
	for _, text := range slices.SortedFunc(slices.Values(r), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(text) >= minSecretLength {
			pairs = append(pairs, text, "[secret]")
		} else {
			pairs = append(pairs, `"`+text+`"`, `"[secret]"`)
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

func (r redactor) error(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(r.text(err.Error()))
}
