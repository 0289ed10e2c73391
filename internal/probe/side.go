package probe

import (
	"cmp"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// side is one subject in one release, and the way to ask about it.
type side struct {
	*body
	trial   *trial
	release *release
	// afresh sends questions to other processes, in another home, and past the answers that are kept.
	afresh bool
}

// again is the side for a second opinion.
func (s side) again() side {
	s.afresh = true
	return s
}

func (s side) ask(q tfplugin.Question) tfplugin.Answer {
	t := s.trial
	// Each further hang would cost the whole deadline.
	if hang, hung := t.hangs[q.Call]; hung {
		return hang
	}
	q.TypeName = t.key.Name
	t.calls++
	answer, err := s.release.ask(t.ctx, q, s.afresh)
	switch t.err = cmp.Or(t.err, err); {
	case err != nil:
		answer.Errors, answer.Hung = []tfplugin.Error{{Text: err.Error()}}, true
		fallthrough
	case answer.Hung:
		t.hangs[q.Call] = answer
	case answer.Crashed:
		t.crashes++
	}
	return answer
}

func (s side) encode(value cty.Value) []byte {
	encoded, err := msgpack.Marshal(value, s.root.valueType)
	if err != nil {
		s.trial.err = cmp.Or(s.trial.err, fmt.Errorf("%s: %w", s.trial.key.Name, err))
	}
	return encoded
}

var validations = map[schema.SubjectKind]tfplugin.Call{
	schema.KindProvider: tfplugin.ValidateProvider, schema.KindResource: tfplugin.ValidateResource,
	schema.KindDataSource: tfplugin.ValidateDataSource, schema.KindEphemeralResource: tfplugin.ValidateEphemeralResource,
}

func (s side) validate(config sample) tfplugin.Answer {
	return s.ask(tfplugin.Question{Call: validations[s.trial.key.Kind], Config: s.encode(s.root.valueFrom(config, unknown))})
}

// outcome is an answer that should hold a state. Without one it has an error.
type outcome struct {
	tfplugin.Answer
	state cty.Value
}

func (o outcome) ok() bool { return len(o.Errors) == 0 }

// object is the state in the answer, as Terraform would store it.
func (o outcome) object() object { return object{o.state, o.Private} }

// misfit begins the error for a state that Terraform itself would refuse.
const misfit = "the state in the answer does not fit the schema"

func (s side) stateFor(q tfplugin.Question) outcome {
	o := outcome{Answer: s.ask(q)}
	if !o.ok() {
		return o
	}
	decode := msgpack.Unmarshal
	if o.IsJSON {
		decode = ctyjson.Unmarshal
	}
	var err error
	if o.state, err = decode(o.State, s.root.valueType); err != nil {
		o.Errors = []tfplugin.Error{{Text: misfit + ": " + err.Error()}}
	} else if o.state.IsNull() {
		o.Errors = []tfplugin.Error{{Text: misfit + ": it is null"}}
	}
	return o
}
