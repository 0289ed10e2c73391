package pulumi

import (
	"regexp"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// decoder reads one entry into the model. Its keywords are those of codegen/schema's types, which a
// test holds it to. That package is not linked: its imports query the terminal as the program starts.
type decoder struct {
	*loader
	*document.Cursor
	subject *schema.Subject
}

func (l *loader) decoder(value document.Value) decoder {
	return decoder{loader: l, Cursor: value.Cursor(), subject: &schema.Subject{}}
}

func (d decoder) finish() (*schema.Subject, error) {
	if err := d.Err(); err != nil {
		return nil, err
	}
	return d.subject, nil
}

func (d decoder) addPart(role schema.Role, t *schema.Type) {
	if t != nil {
		d.subject.Parts = append(d.subject.Parts, schema.Part{Role: role, Type: t})
	}
}

// languageSpan is what Pulumi's bridge wraps a name in, to spell it for each SDK.
var languageSpan = regexp.MustCompile(`<span pulumi-lang-[^>]*>([^<]*)</span>`)

func (d decoder) deprecation() schema.Deprecation {
	return schema.DeprecatedBy(languageSpan.ReplaceAllString(d.Text(), "$1"))
}

// memberKeyword reads what resources, functions and types have in common.
func (d decoder) memberKeyword(key []byte) {
	switch string(key) {
	case "description", "language", "type", "plain":
	case "deprecationMessage":
		d.subject.Deprecation = d.deprecation()
	case "isOverlay":
		d.subject.Overlay.Is = d.Bool()
	case "overlaySupportedLanguages":
		for _, language := range d.Texts() {
			d.subject.Overlay.Languages = append(d.subject.Overlay.Languages, schema.Language(language))
		}
	default:
		d.Keep(&d.subject.Unknown)
	}
}

func (l *loader) resource(entry *schema.Entry) (*schema.Subject, error) {
	d := l.decoder(entry.Value)
	var inputs, outputs objectSpec
	var state, list *schema.Type
	for key := range d.Members() {
		switch string(key) {
		case "inputProperties":
			inputs.fields = d.properties()
		case "requiredInputs":
			inputs.required = d.Texts()
		case "properties":
			outputs.fields = d.properties()
		case "required":
			outputs.required = d.Texts()
		case "stateInputs":
			state = d.object()
		case "listInputs":
			list = d.object()
		case "aliases":
			d.subject.Resource.Aliases = d.aliases()
		case "isComponent":
			d.subject.Resource.Component = d.Bool()
		case "methods":
			d.subject.Resource.Methods = d.textMap(func(token string) string { return token })
		case "plainInputs":
		default:
			d.memberKeyword(key)
		}
	}
	d.addPart(schema.Inputs, withOutputMarks(inputs.model(), outputs.fields))
	d.addPart(schema.Outputs, outputs.model())
	d.addPart(schema.StateInputs, state)
	d.addPart(schema.ListInputs, list)
	return d.finish()
}

// withOutputMarks gives inputs the replaceOnChanges of their outputs, which is where the SDKs look for it.
func withOutputMarks(inputs *schema.Type, outputs []*schema.Field) *schema.Type {
	for _, output := range outputs {
		if output.Pulumi == nil || output.Pulumi.Replacement != schema.BySDK {
			continue
		}
		if input := inputs.Field(output.Name); input != nil {
			input.Extras().Replacement = schema.BySDK
		}
	}
	return inputs
}

// aliases reads a list of tokens, each bare or as {"type": token}.
func (d decoder) aliases() []string {
	var tokens []string
	for range d.Items() {
		if d.Peek() == '"' {
			tokens = append(tokens, d.Text())
			continue
		}
		for key := range d.Members() {
			if string(key) == "type" {
				tokens = append(tokens, d.Text())
			}
		}
	}
	return tokens
}

func (d decoder) textMap(convert func(string) string) map[string]string {
	texts := map[string]string{}
	for key := range d.Members() {
		texts[string(key)] = convert(d.Text())
	}
	return texts
}

func (l *loader) provider(entry *schema.Entry) (*schema.Subject, error) {
	subject, err := l.resource(entry)
	if err != nil {
		return nil, err
	}
	d := decoder{loader: l, Cursor: entry.Annex.Cursor(), subject: subject}
	var config objectSpec
	for key := range d.Members() {
		switch string(key) {
		case "variables":
			config.fields = d.properties()
		case "defaults": // Despite its name, this lists the required variables.
			config.required = d.Texts()
		default:
			d.Keep(&subject.Unknown)
		}
	}
	d.addPart(schema.Config, config.model())
	return d.finish()
}

func (l *loader) function(entry *schema.Entry) (*schema.Subject, error) {
	d := l.decoder(entry.Value)
	var inputs, result *schema.Type
	for key := range d.Members() {
		switch string(key) {
		case "inputs":
			inputs = d.object()
		case "outputs":
			result = d.result()
		case "multiArgumentInputs":
			d.subject.Function.Positional = d.Texts()
		case "plain":
			d.subject.Function.OutputOnly = d.Peek() != 'n' && !d.Bool()
		default:
			d.memberKeyword(key)
		}
	}
	d.addPart(schema.Inputs, inputs)
	d.addPart(schema.Outputs, result)
	return d.finish()
}

// result reads what a function returns: an inline object if there are properties, else a type, or nothing.
func (d decoder) result() *schema.Type {
	var object objectSpec
	spec := typeSpec{at: d.Place()}
	for key := range d.Members() {
		switch string(key) {
		case "properties":
			object.fields = d.properties()
		case "required":
			object.required = d.Texts()
		case "plain": // It may also be an obsolete list of names.
			spec.plain = d.Peek() == 't'
		case "description", "language":
		default:
			d.typeKeyword(key, &spec)
		}
	}
	switch {
	case object.fields != nil:
		inline := object.model()
		inline.Plain, inline.Unknown = spec.plain, spec.unknown
		return inline
	case spec.name == nil && spec.ref == "" && spec.members == nil:
		return nil
	}
	return d.model(&spec)
}

func (l *loader) namedType(entry *schema.Entry) (*schema.Subject, error) {
	d := l.decoder(entry.Value)
	var object objectSpec
	var base string
	var enum []schema.EnumValue
	var nodejs document.Node
	for key := range d.Members() {
		switch string(key) {
		case "type":
			base = d.Text()
		case "properties":
			object.fields = d.properties()
		case "required":
			object.required = d.Texts()
		case "enum":
			for range d.Items() {
				enum = append(enum, d.enumValue())
			}
		case "language":
			nodejs = d.Value().Open().Get("nodejs").Open()
		default:
			d.memberKeyword(key)
		}
	}
	if shape, scalar := scalars[base]; scalar || enum != nil {
		d.addPart(schema.Body, &schema.Type{Shape: shape, Enum: enum})
	} else {
		d.addPart(schema.Body, withNodeLists(object.model(), nodejs))
	}
	return d.finish()
}

func (d decoder) enumValue() schema.EnumValue {
	var member schema.EnumValue
	for key := range d.Members() {
		switch string(key) {
		case "value":
			member.Value = d.Canonical()
		case "name":
			member.Name = d.Text()
		case "deprecationMessage":
			member.Deprecation = d.deprecation()
		case "description":
		default:
			d.Keep(&d.subject.Unknown)
		}
	}
	return member
}
