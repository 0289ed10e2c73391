package tfplugin

import (
	"fmt"
	"iter"

	// The protocol's messages are internal to these packages, which register them.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// message is one of either protocol, with its fields by name. A field that the protocol lacks reads as empty.
type message struct{ protoreflect.Message }

func newMessage(protocol int, name string) (message, error) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(fmt.Sprintf("tfplugin%d.%s", protocol, name)))
	if err != nil {
		return message{}, err
	}
	return message{kind.New()}, nil
}

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

func (m message) has(name protoreflect.Name) bool {
	field := m.field(name)
	return field != nil && m.Has(field)
}

func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }

func (m message) text(name protoreflect.Name) string { return m.get(name).String() }

func (m message) flag(name protoreflect.Name) bool { return m.has(name) && m.get(name).Bool() }

func (m message) child(name protoreflect.Name) message { return message{m.get(name).Message()} }

// choice is the name of an enum's value.
func (m message) choice(name protoreflect.Name) string {
	if value := m.field(name).Enum().Values().ByNumber(m.get(name).Enum()); value != nil {
		return string(value.Name())
	}
	return ""
}

func (m message) items(name protoreflect.Name) iter.Seq[message] {
	return func(yield func(message) bool) {
		list := m.get(name).List()
		for i := range list.Len() {
			if !yield(message{list.Get(i).Message()}) {
				return
			}
		}
	}
}

// entries converts each message of a map.
func entries[T any](m message, name protoreflect.Name, convert func(message) T) map[string]T {
	converted := map[string]T{}
	if m.has(name) {
		for key, value := range m.get(name).Map().Range {
			converted[key.String()] = convert(message{value.Message()})
		}
	}
	return converted
}

// set fills a field, unless the message has none of that name.
func (m message) set(name protoreflect.Name, value protoreflect.Value) {
	if field := m.field(name); field != nil {
		m.Set(field, value)
	}
}

// setIn fills a field of the message in another field, unless there is no such message.
func (m message) setIn(outer, name protoreflect.Name, value protoreflect.Value) {
	if field := m.field(outer); field != nil {
		message{m.Mutable(field).Message()}.set(name, value)
	}
}
