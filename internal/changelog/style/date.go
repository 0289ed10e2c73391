package style

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dateForm is how a changelog writes its dates.
type dateForm struct {
	layout string
	// ordinal says that the day is written as in "June 2nd".
	ordinal bool
}

var dayOfMonth = regexp.MustCompile(`\b\d\d?\b`)

// format writes a date that is given as YYYY-MM-DD.
func (f dateForm) format(date string) string {
	day, _ := time.Parse(time.DateOnly, date)
	if !f.ordinal {
		return day.Format(f.layout)
	}
	suffix := "th"
	if n := day.Day(); n/10 != 1 && n%10 >= 1 && n%10 <= 3 {
		suffix = []string{"st", "nd", "rd"}[n%10-1]
	}
	return dayOfMonth.ReplaceAllString(day.Format(f.layout), strconv.Itoa(day.Day())+suffix)
}

const monthName = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`

var (
	writtenDate = regexp.MustCompile(`\b(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|` +
		`(?:` + monthName + ` \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? ` + monthName + `|` + monthName + `),? (?:19|20)\d\d)\b`)
	ordinalSuffix = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
)

// dateLayouts are in the order in which they are taken where dates fit several, as "May 12, 2026" does.
var dateLayouts = func() []string {
	layouts := []string{time.DateOnly, "2006/01/02", "2006.01.02", "2006-1-2", "02.01.2006", "2.1.2006", "01/02/2006", "02/01/2006", "1/2/2006", "2/1/2006", "02-01-2006", "01-02-2006"}
	for _, shape := range []string{"M D, 2006", "M D 2006", "D M 2006", "D M, 2006", "M 2006", "M, 2006"} {
		for _, month := range []string{"January", "Jan", "Jan."} {
			for _, day := range []string{"2", "02"} {
				layouts = append(layouts, strings.NewReplacer("M", month, "D", day).Replace(shape))
			}
		}
	}
	return layouts
}()

// learnDate finds the form of the newest of some dates. Older ones settle what it leaves open, such as a leading zero.
func learnDate(dates []string) (form dateForm, found bool) {
	layouts := dateLayouts
	for _, date := range dates {
		plain := ordinalSuffix.ReplaceAllString(date, "$1")
		fitting := slices.DeleteFunc(slices.Clone(layouts), func(layout string) bool {
			day, err := time.Parse(layout, plain)
			return err != nil || day.Format(layout) != plain
		})
		if len(fitting) > 0 {
			layouts, form, found = fitting, dateForm{fitting[0], form.ordinal || !found && plain != date}, true
		}
	}
	return form, found
}
