package impact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestCodeBeyondTheLimitsIsRefusedWithItsLine(t *testing.T) {
	const levels = 2000
	// chain returns locals of which each is made from the one before, as a format with one verb for that says.
	chain := func(count int, format string) string {
		code := "locals {\n  l0 = 1\n"
		for i := range count {
			code += fmt.Sprintf("  l%d = %s\n", i+1, fmt.Sprintf(format, fmt.Sprint("local.l", i)))
		}
		return code + fmt.Sprintf("}\nresource \"acme_queue\" \"a\" { name = local.l%d }\n", count)
	}
	local := func(expression string) string { return "locals {\n  a = " + expression + "\n}\n" }

	const tooDeep = "it exceeds the limit of 500 levels of nesting"
	tests := map[string]struct{ code, want string }{
		"brackets":   {local(strings.Repeat("[", levels) + strings.Repeat("]", levels)), "main.tf:2: " + tooDeep},
		"negations":  {local(strings.Repeat("!", levels) + "true"), "main.tf:2: " + tooDeep},
		"branches":   {local(strings.Repeat("true ? 1 : ", levels) + "0"), "main.tf:2: " + tooDeep},
		"remainders": {local(strings.Repeat("1 % ", levels) + "1"), "main.tf:2: " + tooDeep},
		"equalities": {local(strings.Repeat("true == ", levels) + "true"), "main.tf:2: " + tooDeep},
		"directives": {local(`"` + strings.Repeat("%{if true}", levels) + strings.Repeat("%{endif}", levels) + `"`), "main.tf:2: " + tooDeep},
		"deep value": {chain(600, "[%s]"), "main.tf:503: the value of local.l501 cannot be worked out: " + tooDeep},
		"huge value": {chain(8, "[%[1]s, %[1]s, %[1]s, %[1]s, %[1]s, %[1]s]"), "local.l8 cannot be worked out: it exceeds the limit of"},
		"long table": {local("{\n" + strings.Repeat("a : true ? -1 : 2 * 3 # A row.\n", levels) + "}"), ""},
		"long text":  {local("<<EOT\n" + strings.Repeat("%{if true}${1 + 1} ([%{endif}\n", levels) + "EOT"), ""},
	}

	s := readScenario(t, "testdata/terraform-expressions.txtar")
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, assessment := s.assess(t, txtar.File{Name: "main.tf", Data: []byte(test.code)})

			got := ""
			if assessment.Unread != nil {
				got = assessment.Unread.Error()
			}
			if !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got the error %q, want %q", got, test.want)
			}
			if test.want != "" && assessment.Rest.Unrelated > 0 {
				t.Errorf("%d changes are said not to concern a file that was not read", assessment.Rest.Unrelated)
			}
		})
	}
}
