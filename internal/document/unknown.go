package document

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Unknown holds the members that a decoded type has no field for. A loader hands them to
// the model, so that a change to a keyword newer than this program is still reported.
type Unknown struct{ members []unknownMember }

type unknownMember struct {
	keys      []string
	canonical string
}

var refuseUnknown = json.JoinOptions(lenientText, json.RejectUnknownMembers(true))

// DecodeAll is Decode, and also returns what target had no field for.
func DecodeAll[T any](v Value, target *T) (*Unknown, error) {
	if !v.Exists() {
		return nil, nil
	}
	if err := json.Unmarshal(v.Raw, target, refuseUnknown); !errors.Is(err, json.ErrUnknownName) {
		return nil, v.explain(err)
	}
	*target = *new(T)
	if err := Decode(v, target); err != nil {
		return nil, err
	}
	unknown := &Unknown{}
	unknown.collect(v, reflect.TypeFor[T](), nil)
	return unknown, nil
}

func (u *Unknown) collect(v Value, t reflect.Type, keys []string) {
	if own := reflect.PointerTo(t); own.Implements(reflect.TypeFor[json.Unmarshaler]()) || own.Implements(reflect.TypeFor[json.UnmarshalerFrom]()) {
		return
	}
	switch t.Kind() {
	case reflect.Pointer:
		u.collect(v, t.Elem(), keys)
	case reflect.Map, reflect.Slice:
		for _, member := range v.Open().Members {
			u.collect(member.Value, t.Elem(), append(slices.Clip(keys), member.Name))
		}
	case reflect.Struct:
		for _, member := range v.Open().Members {
			inner := append(slices.Clip(keys), member.Name)
			if field := fieldType(t, member.Name); field != nil {
				u.collect(member.Value, field, inner)
			} else {
				u.members = append(u.members, unknownMember{inner, Canonical(member.Raw)})
			}
		}
	}
}

func fieldType(t reflect.Type, name string) reflect.Type {
	for _, field := range reflect.VisibleFields(t) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name && tag != "" {
			return field.Type
		}
	}
	return nil
}

// Take removes the members inside a place and returns their canonical JSON, by their dotted
// path from there. Inner places are taken first, so each member goes to its nearest owner.
func (u *Unknown) Take(place *Place) map[string]string {
	if u == nil || len(u.members) == 0 {
		return nil
	}
	prefix, taken := place.Keys(), map[string]string{}
	u.members = slices.DeleteFunc(u.members, func(member unknownMember) bool {
		inside := len(member.keys) > len(prefix) && slices.Equal(member.keys[:len(prefix)], prefix)
		if inside {
			taken[strings.Join(member.keys[len(prefix):], ".")] = member.canonical
		}
		return inside
	})
	return taken
}
