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

// message is a protobuf message of the plugin protocol, whose fields are reached by name.
// That lets one piece of code serve versions 5 and 6, which name most fields alike.
type message struct{ protoreflect.Message }

// newMessage makes an empty message of a type such as "PlanResourceChange.Request", in a version of the protocol.
func newMessage(protocol int, typeName string) (message, error) {
	fullName := protoreflect.FullName(fmt.Sprintf("tfplugin%d.%s", protocol, typeName))
	messageType, err := protoregistry.GlobalTypes.FindMessageByName(fullName)
	if err != nil {
		return message{}, err
	}
	return message{messageType.New()}, nil
}

// field returns the descriptor of a protobuf field, or nil if this type of message has no field of that name.
func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

// has reports whether the protobuf message has a field of this name, and it is set. The field may be missing
// altogether, since the same code reads several types of message, in two versions of the protocol.
func (m message) has(name protoreflect.Name) bool {
	field := m.field(name)
	return field != nil && m.Has(field)
}

// get returns the value of a field, which this type of message must have.
func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }

// getString returns the value of a string field.
func (m message) getString(name protoreflect.Name) string { return m.get(name).String() }

// getBool returns the value of a bool field, or false if this type of message has no such field.
func (m message) getBool(name protoreflect.Name) bool { return m.has(name) && m.get(name).Bool() }

// getMessage returns the message that is nested in a field. It is empty if the field is not set.
func (m message) getMessage(name protoreflect.Name) message { return message{m.get(name).Message()} }

// getEnumName returns the name of an enum field's value, such as "ERROR", or "" for a value that is not known.
func (m message) getEnumName(name protoreflect.Name) string {
	number := m.get(name).Enum()
	value := m.field(name).Enum().Values().ByNumber(number)
	if value == nil {
		return ""
	}
	return string(value.Name())
}

// eachMessage yields the messages of a repeated field, in order.
func (m message) eachMessage(name protoreflect.Name) iter.Seq[message] {
	return func(yield func(message) bool) {
		list := m.get(name).List()
		for i := range list.Len() {
			if !yield(message{list.Get(i).Message()}) {
				return
			}
		}
	}
}

// convertMap converts each message of a protobuf map field, and keeps its key.
// The result is empty, but not nil, if the message has no such field.
func convertMap[T any](m message, name protoreflect.Name, convert func(message) T) map[string]T {
	converted := map[string]T{}
	if !m.has(name) {
		return converted
	}
	for key, value := range m.get(name).Map().Range {
		converted[key.String()] = convert(message{value.Message()})
	}
	return converted
}

// set sets a field of a protobuf message. It does nothing if this type of message has no field of that name, so that
// one function can fill every kind of request.
func (m message) set(name protoreflect.Name, value protoreflect.Value) {
	if field := m.field(name); field != nil {
		m.Set(field, value)
	}
}

// setNested sets the field inner of the nested message outer, such as config.msgpack. It does nothing if this type of
// message has no such field, so that one function can fill every kind of request.
func (m message) setNested(outer, inner protoreflect.Name, value protoreflect.Value) {
	if field := m.field(outer); field != nil {
		nested := message{m.Mutable(field).Message()}
		nested.set(inner, value)
	}
}
