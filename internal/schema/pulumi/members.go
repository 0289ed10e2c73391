package pulumi

import (
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// decoder reads one entry into the model. Its keywords are those of codegen/schema's types, which a
// test holds it to. That package is not linked: its imports query the terminal as the program starts.
//
// Each read method takes the value that the cursor is on. A value that is left unread is skipped,
// and the cursor keeps the first fault for finish to return.
type decoder struct {
	*loader
	*document.Cursor
	subject *schema.Subject
}

// newDecoder returns a decoder that reads the JSON of one Pulumi resource, function or type into a new subject.
func (l *loader) newDecoder(value document.Value) decoder {
	return decoder{loader: l, Cursor: value.Cursor(), subject: &schema.Subject{}}
}

// finish returns the decoded subject, or the first error that occurred while reading its JSON.
func (d decoder) finish() (*schema.Subject, error) {
	if err := d.Err(); err != nil {
		return nil, err
	}
	return d.subject, nil
}

// addPart adds a group of properties, such as the inputs or the outputs, to the subject being decoded. It does nothing
// if t is nil, which means that the schema does not declare that group.
func (d decoder) addPart(role schema.Role, t *schema.Type) {
	if t != nil {
		d.subject.Parts = append(d.subject.Parts, schema.Part{Role: role, Type: t})
	}
}

// languageSpan matches the markup in which Pulumi's Terraform bridge spells a name for each SDK,
// as in `<span pulumi-lang-python="max_size">maxSize</span>`. It captures the name between the tags.
var languageSpan = lazyregexp.New(`<span pulumi-lang-[^>]*>([^<]*)</span>`)

// readDeprecation reads a deprecationMessage. It removes the <span> tags that Pulumi's Terraform bridge puts around
// property names, so that the message can be shown in findings.
func (d decoder) readDeprecation() schema.Deprecation {
	return schema.DeprecatedBy(languageSpan.ReplaceAllString(d.Text(), "$1"))
}

// readCommonKeyword reads the value of a keyword that resources, functions and types all have.
// A keyword that it does not know is kept, so that a change in it is still reported.
func (d decoder) readCommonKeyword(key []byte) {
	switch string(key) {
	case "deprecationMessage":
		d.subject.Deprecation = d.readDeprecation()
	case "isOverlay":
		d.subject.Overlay.Is = d.Bool()
	case "overlaySupportedLanguages":
		for _, language := range d.Texts() {
			d.subject.Overlay.Languages = append(d.subject.Overlay.Languages, schema.Language(language))
		}
	case "description", "language", "type", "plain":
		// These are known, and not compared.
	default:
		d.Keep(&d.subject.Unknown)
	}
}

// decodeResource reads a Pulumi resource into the model: its inputs, its outputs, the inputs for looking it up
// and for listing it, and its aliases and methods.
func (l *loader) decodeResource(entry *schema.Entry) (*schema.Subject, error) {
	d := l.newDecoder(entry.Value)
	var inputs, outputs objectSpec
	var stateInputs, listInputs *schema.Type
	for key := range d.Members() {
		switch string(key) {
		case "inputProperties":
			inputs.fields = d.readProperties()
		case "requiredInputs":
			inputs.required = d.Texts()
		case "properties":
			outputs.fields = d.readProperties()
		case "required":
			outputs.required = d.Texts()
		case "stateInputs":
			stateInputs = d.readObject()
		case "listInputs":
			listInputs = d.readObject()
		case "aliases":
			d.subject.Resource.Aliases = d.readAliases()
		case "isComponent":
			d.subject.Resource.Component = d.Bool()
		case "methods":
			d.subject.Resource.Methods = d.readMethods()
		case "plainInputs":
			// This is known, and not compared.
		default:
			d.readCommonKeyword(key)
		}
	}

	inputType := inputs.toType()
	copyReplaceOnChanges(inputType, outputs.fields)

	d.addPart(schema.Inputs, inputType)
	d.addPart(schema.Outputs, outputs.toType())
	d.addPart(schema.StateInputs, stateInputs)
	d.addPart(schema.ListInputs, listInputs)
	return d.finish()
}

// copyReplaceOnChanges marks each input of a resource whose output of the same name has replaceOnChanges.
// The SDKs look for the mark on the outputs, but it is a change of the input that replaces the resource.
func copyReplaceOnChanges(inputs *schema.Type, outputs []*schema.Field) {
	for _, output := range outputs {
		if output.Pulumi == nil || output.Pulumi.Replacement != schema.BySDK {
			continue
		}
		if input := inputs.Field(output.Name); input != nil {
			input.EnsurePulumi().Replacement = schema.BySDK
		}
	}
}

// readAliases reads the former tokens of a resource. Each is written either bare or as {"type": token}.
func (d decoder) readAliases() []string {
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

// readMethods reads the methods of a resource: the token of the function behind each name.
func (d decoder) readMethods() map[string]string {
	tokens := map[string]string{}
	for name := range d.Members() {
		tokens[string(name)] = d.Text()
	}
	return tokens
}

// decodeProvider reads a Pulumi package's provider into the neutral model. The provider is declared like any other
// resource, and also gets the variables of the schema's "config" section, whose JSON is in entry.Annex.
func (l *loader) decodeProvider(entry *schema.Entry) (*schema.Subject, error) {
	subject, err := l.decodeResource(entry)
	if err != nil {
		return nil, err
	}

	d := decoder{loader: l, Cursor: entry.Annex.Cursor(), subject: subject}
	var config objectSpec
	for key := range d.Members() {
		switch string(key) {
		case "variables":
			config.fields = d.readProperties()
		case "defaults": // Despite its name, this lists the required variables.
			config.required = d.Texts()
		default:
			d.Keep(&subject.Unknown)
		}
	}

	d.addPart(schema.Config, config.toType())
	return d.finish()
}

// decodeFunction reads a Pulumi function into the model: its inputs, its result, and how the SDKs call it.
func (l *loader) decodeFunction(entry *schema.Entry) (*schema.Subject, error) {
	d := l.newDecoder(entry.Value)
	var inputs, result *schema.Type
	for key := range d.Members() {
		switch string(key) {
		case "inputs":
			inputs = d.readObject()
		case "outputs":
			result = d.readResult()
		case "multiArgumentInputs":
			d.subject.Function.Positional = d.Texts()
		case "plain": // An explicit false means that the SDKs have only the form that returns an Output.
			d.subject.Function.OutputOnly = !d.isAtNull() && !d.Bool()
		default:
			d.readCommonKeyword(key)
		}
	}

	d.addPart(schema.Inputs, inputs)
	d.addPart(schema.Outputs, result)
	return d.finish()
}

// isAtNull reports whether the next value is null or absent, without reading it.
func (d decoder) isAtNull() bool { return d.Peek() == 'n' }

// readResult reads what a function returns. That is an inline object if it has properties, and otherwise any other
// type. The result is nil for a function that returns nothing.
func (d decoder) readResult() *schema.Type {
	var object objectSpec
	spec := typeSpec{at: d.Place()}
	for key := range d.Members() {
		switch string(key) {
		case "properties":
			object.fields = d.readProperties()
		case "required":
			object.required = d.Texts()
		case "plain": // It may be an obsolete list of names in place of a boolean, so this only looks for "true".
			spec.plain = d.Peek() == 't'
		case "description", "language":
			// These are known, and not compared.
		default:
			d.readTypeKeyword(key, &spec)
		}
	}

	if object.fields != nil {
		inline := object.toType()
		inline.Plain = spec.plain
		inline.Unknown = spec.unknown
		return inline
	}
	declaresNoType := spec.name == nil && spec.ref == "" && spec.members == nil
	if declaresNoType {
		return nil
	}
	return d.buildType(&spec)
}

// decodeNamedType reads a member of a package's "types" into the model. It is either an enum or an object.
func (l *loader) decodeNamedType(entry *schema.Entry) (*schema.Subject, error) {
	d := l.newDecoder(entry.Value)
	var typeName string
	var object objectSpec
	var enum []schema.EnumValue
	var nodeSettings document.Node
	for key := range d.Members() {
		switch string(key) {
		case "type":
			typeName = d.Text()
		case "properties":
			object.fields = d.readProperties()
		case "required":
			object.required = d.Texts()
		case "enum":
			for range d.Items() {
				enum = append(enum, d.readEnumValue())
			}
		case "language":
			nodeSettings = d.Value().Open().Get("nodejs").Open()
		default:
			d.readCommonKeyword(key)
		}
	}

	if shape, isScalar := scalars[typeName]; isScalar || enum != nil {
		d.addPart(schema.Body, &schema.Type{Shape: shape, Enum: enum})
		return d.finish()
	}

	body := object.toType()
	markNodeRequiredness(body, schema.Input, nodeSettings.Get("requiredInputs"))
	markNodeRequiredness(body, schema.Output, nodeSettings.Get("requiredOutputs"))
	d.addPart(schema.Body, body)
	return d.finish()
}

// readEnumValue reads one value of an enum, with its name in the SDKs and its deprecation.
func (d decoder) readEnumValue() schema.EnumValue {
	var member schema.EnumValue
	for key := range d.Members() {
		switch string(key) {
		case "value":
			member.Value = d.Canonical()
		case "name":
			member.Name = d.Text()
		case "deprecationMessage":
			member.Deprecation = d.readDeprecation()
		case "description":
			// This is known, and not compared.
		default:
			d.Keep(&d.subject.Unknown)
		}
	}
	return member
}
