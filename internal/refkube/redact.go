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

// redactor holds the secret texts that must stay out of messages.
// It is needed because API servers and Helm templates quote the values that they refuse.
type redactor []string

// minSecretLength keeps a secret such as "1" from blanking out half of every message.
// A shorter secret is blanked out only where it stands in quotes.
const minSecretLength = 4

// newRedactor collects all of the Pulumi secrets in the given properties, so that they can be blanked out of messages.
// API servers and Helm templates quote the values that they refuse, and would otherwise leak them.
func newRedactor(sources ...resource.PropertyMap) redactor {
	var r redactor
	for _, properties := range sources {
		r.collect(resource.NewProperty(properties), false)
	}
	return r
}

// collect adds every secret string and number in a value to the texts to blank out. insideSecret says that the whole
// value is secret. A string is added in each form that a message may show: plain, escaped as in quotes, and in base64.
func (r *redactor) collect(value resource.PropertyValue, insideSecret bool) {
	switch {
	case value.IsSecret():
		r.collect(value.SecretValue().Element, true)
	case value.IsObject():
		for _, field := range value.ObjectValue() {
			r.collect(field, insideSecret)
		}
	case value.IsArray():
		for _, item := range value.ArrayValue() {
			r.collect(item, insideSecret)
		}
	case insideSecret && value.IsNumber():
		*r = append(*r, strconv.FormatFloat(value.NumberValue(), 'f', -1, 64))
	case insideSecret && value.IsString() && value.StringValue() != "":
		plain := value.StringValue()
		quoted := strconv.Quote(plain)
		escaped := quoted[1 : len(quoted)-1]
		*r = append(*r, plain, escaped, base64.StdEncoding.EncodeToString([]byte(plain)))
	}
}

// collectSecretData adds the data of the Kubernetes Secrets among objects to the texts to blank out.
func (r *redactor) collectSecretData(objects []*cluster.Object) {
	for _, object := range objects {
		isSecret := cluster.RefOf(object).IsSecret()
		for _, key := range secretDataFields {
			r.collect(resource.NewPropertyValue(object.Object[string(key)]), isSecret)
		}
	}
}

// redact replaces each secret in a message with "[secret]". Longer secrets are tried first, so that one
// which starts with another is blanked out whole. A very short secret is replaced only where it stands in quotes.
func (r redactor) redact(message string) string {
	longestFirst := slices.SortedFunc(slices.Values(r), func(a, b string) int { return cmp.Compare(len(b), len(a)) })

	var replacements []string
	for _, secret := range longestFirst {
		if len(secret) >= minSecretLength {
			replacements = append(replacements, secret, "[secret]")
		} else {
			replacements = append(replacements, `"`+secret+`"`, `"[secret]"`)
		}
	}
	return strings.NewReplacer(replacements...).Replace(message)
}

// redactError returns an error with the secrets in its message blanked out.
// It does not wrap the original, which still holds them.
func (r redactor) redactError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(r.redact(err.Error()))
}
