package terraform

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// typeSpec is a type in cty's notation: "string", ["list", T], ["object", {…}, [optional names]].
type typeSpec struct{ model *schema.Type }

var (
	scalars = map[string]*schema.Type{
		"string": {Shape: schema.String}, "number": {Shape: schema.Number}, "bool": {Shape: schema.Boolean}, "dynamic": {Shape: schema.Any},
	}
	collections = map[string]schema.Shape{"list": schema.List, "set": schema.Set, "map": schema.Map}

	errNotAType = errors.New("it is not a Terraform type")
)

func (t *typeSpec) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	first, err := decoder.ReadToken()
	switch {
	case err != nil:
		return err
	case first.Kind() == '"':
		if t.model = scalars[first.String()]; t.model == nil {
			return fmt.Errorf("%q is not a Terraform type", first.String())
		}
		return nil
	case first.Kind() != '[' || decoder.PeekKind() != '"':
		return errNotAType
	}
	name, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if t.model, err = readCompound(decoder, name.String()); err != nil {
		return err
	}
	if decoder.PeekKind() != ']' {
		return errNotAType
	}
	_, err = decoder.ReadToken()
	return err
}

func readCompound(decoder *jsontext.Decoder, name string) (*schema.Type, error) {
	switch shape, isCollection := collections[name]; {
	case isCollection:
		var element typeSpec
		err := element.UnmarshalJSONFrom(decoder)
		return &schema.Type{Shape: shape, Elem: element.model}, err
	case name == "object" && decoder.PeekKind() == '{':
		return readObject(decoder)
	case name == "tuple" && decoder.PeekKind() == '[':
		var members []typeSpec
		err := json.UnmarshalDecode(decoder, &members)
		tuple := &schema.Type{Shape: schema.Tuple}
		for _, member := range members {
			tuple.Members = append(tuple.Members, member.model)
		}
		return tuple, err
	}
	return nil, errNotAType
}

func readObject(decoder *jsontext.Decoder) (*schema.Type, error) {
	var members map[string]typeSpec
	if err := json.UnmarshalDecode(decoder, &members); err != nil {
		return nil, err
	}
	fields := make([]*schema.Field, 0, len(members))
	for name, member := range members {
		fields = append(fields, &schema.Field{Name: name, Type: member.model, Required: schema.Input})
	}
	object := schema.NewObject(fields)
	if decoder.PeekKind() != '[' {
		return object, nil
	}
	var optional []string
	err := json.UnmarshalDecode(decoder, &optional)
	for _, name := range optional {
		if field := object.Field(name); field != nil {
			field.Required = schema.NoDirection
		}
	}
	return object, err
}
