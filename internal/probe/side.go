package probe

import (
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
	// usesOtherProcess sends questions past the cache, to other processes in another home folder.
	usesOtherProcess bool
}

// inOtherProcess returns the same side for confirming a suspicion. Its answers come from other processes and never from
// the cache, so what depends on the process, the clock or the home folder comes out differently.
func (s side) inOtherProcess() side {
	s.usesOtherProcess = true
	return s
}

// isOld reports whether this side is the old release, and not the new one.
func (s side) isOld() bool { return s.body == s.trial.old.body }

// ask sends a question about the subject, and counts it and any crash in the trial. If no answer can be had at all,
// that becomes the trial's error. The answer then looks like a hang, so that the trial soon ends without further checks.
func (s side) ask(q tfplugin.Question) tfplugin.Answer {
	t := s.trial
	// A kind of call that has hung is not made again, since each further hang would cost the whole deadline.
	if hang, hasHung := t.hangs[q.Call]; hasHung {
		return hang
	}

	q.TypeName = t.key.Name
	t.calls++
	answer, err := s.send(q)
	if err != nil {
		t.fail(err)
		answer.Errors = []tfplugin.Error{{Text: err.Error()}}
		answer.Hung = true
	}

	switch {
	case answer.Hung:
		t.hangs[q.Call] = answer
	case answer.Crashed:
		t.crashes++
	}
	return answer
}

// send passes a question to the release. An ordinary one may be answered from the cache. One that rechecks a suspected
// change goes to a separate pool of processes, so that its answer is independent of the first.
func (s side) send(q tfplugin.Question) (tfplugin.Answer, error) {
	if s.usesOtherProcess {
		return s.release.recheckPool.Ask(s.trial.ctx, q)
	}
	return s.release.ask(s.trial.ctx, q)
}

// encode writes a whole configuration or state in MessagePack. A value that does not fit the schema fails the trial.
func (s side) encode(value cty.Value) []byte {
	encoded, err := msgpack.Marshal(value, s.root.valueType)
	if err != nil {
		s.trial.fail(fmt.Errorf("%s: %w", s.trial.key.Name, err))
	}
	return encoded
}

// validationCalls has the call that validates a configuration, for each kind of subject that has one.
var validationCalls = map[schema.SubjectKind]tfplugin.Call{
	schema.KindProvider:          tfplugin.ValidateProvider,
	schema.KindResource:          tfplugin.ValidateResource,
	schema.KindDataSource:        tfplugin.ValidateDataSource,
	schema.KindEphemeralResource: tfplugin.ValidateEphemeralResource,
}

// CanValidate reports whether providers check the configurations of a kind of subject.
func CanValidate(kind schema.SubjectKind) bool {
	_, hasCall := validationCalls[kind]
	return hasCall
}

// validate has the release check a configuration. A required leaf that the sample lacks is sent as unknown.
func (s side) validate(config sample) tfplugin.Answer {
	return s.validateValue(s.root.buildValue(config, unknownValue))
}

// validateValue has the release check a configuration that already has the subject's type.
func (s side) validateValue(config cty.Value) tfplugin.Answer {
	return s.ask(tfplugin.Question{Call: validationCalls[s.trial.key.Kind], Config: s.encode(config)})
}

// accepts reports whether the release validates a configuration without an error.
func (s side) accepts(config sample) bool { return len(s.validate(config).Errors) == 0 }

// stateAnswer is the answer to a plan, an upgrade or a move. It has either a decoded state or an error.
type stateAnswer struct {
	tfplugin.Answer
	state cty.Value
}

// ok reports whether the call succeeded.
func (a stateAnswer) ok() bool { return len(a.Errors) == 0 }

// asStoredObject returns the state in the answer, as Terraform would store it.
func (a stateAnswer) asStoredObject() storedObject {
	return storedObject{state: a.state, private: a.Private}
}

// invalidStateMessage begins the error for a state that Terraform itself would refuse.
const invalidStateMessage = "the state in the answer does not fit the schema"

// invalidStateErrors returns the errors of an answer whose state Terraform would refuse for some reason.
func invalidStateErrors(reason string) []tfplugin.Error {
	return []tfplugin.Error{{Text: invalidStateMessage + ": " + reason}}
}

// askForState sends a question whose answer should hold a state, and decodes that.
// A state that is null or does not fit the schema becomes an error in the answer.
func (s side) askForState(q tfplugin.Question) stateAnswer {
	answer := stateAnswer{Answer: s.ask(q)}
	if !answer.ok() {
		return answer
	}

	decode := msgpack.Unmarshal
	if answer.IsJSON {
		decode = ctyjson.Unmarshal
	}
	state, err := decode(answer.State, s.root.valueType)
	answer.state = state

	switch {
	case err != nil:
		answer.Errors = invalidStateErrors(err.Error())
	case state.IsNull():
		answer.Errors = invalidStateErrors("it is null")
	}
	return answer
}
