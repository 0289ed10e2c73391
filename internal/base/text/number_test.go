package text

import "testing"

func TestOnlyAWholeNumberIsReplaced(t *testing.T) {
	got := ReplaceNumber("v1.4, 1.41, 11.4, 1.4.2 and notes-1.4.md for 1.4.", "1.4", "1.5")
	if want := "v1.5, 1.41, 11.4, 1.4.2 and notes-1.5.md for 1.5."; got != want {
		t.Errorf("got %q", got)
	}
}
