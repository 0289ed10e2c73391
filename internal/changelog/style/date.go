package style

import (
	"strconv"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// dateForm is how a changelog writes its dates.
type dateForm struct {
	// layout is one of package time's, such as "Jan 2, 2006".
	layout string
	// ordinal says that the day is written as in "June 2nd".
	ordinal bool
}

// dayOfMonth matches a number of one or two digits, such as the "2" in "June 2, 2026".
var dayOfMonth = lazyregexp.New(`\b\d\d?\b`)

// format rewrites a date that is given as YYYY-MM-DD in the changelog's own format, such as "June 2nd, 2026".
func (f dateForm) format(date string) string {
	day, _ := time.Parse(time.DateOnly, date)
	formatted := day.Format(f.layout)
	if !f.ordinal {
		return formatted
	}
	return dayOfMonth.ReplaceAllString(formatted, ordinalDay(day.Day()))
}

// ordinalDay writes a day of the month as "1st", "2nd", "11th" and so on.
func ordinalDay(day int) string {
	number := strconv.Itoa(day)
	switch day {
	case 1, 21, 31:
		return number + "st"
	case 2, 22:
		return number + "nd"
	case 3, 23:
		return number + "rd"
	default:
		return number + "th"
	}
}

// These are the parts of writtenDate.
const (
	yearPattern  = `(?:19|20)\d\d`
	monthPattern = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	dayPattern   = `\d\d?(?:st|nd|rd|th)?`

	yearFirstDate = yearPattern + `[-/.]\d\d?[-/.]\d\d?`
	yearLastDate  = `\d\d?[-/.]\d\d?[-/.]` + yearPattern
	dateInWords   = `(?:` + monthPattern + ` ` + dayPattern + `|` + dayPattern + ` ` + monthPattern + `|` +
		monthPattern + `),? ` + yearPattern
)

var (
	// writtenDate matches a date such as "2026-01-31", "31.1.2026", "Jan 31st, 2026", "31 January 2026" or "May 2026".
	writtenDate = lazyregexp.New(`\b(?:` + yearFirstDate + `|` + yearLastDate + `|` + dateInWords + `)\b`)
	// ordinalSuffix matches the end of an ordinal, such as "1st", and captures its digit.
	ordinalSuffix = lazyregexp.New(`(\d)(?:st|nd|rd|th)\b`)
)

var dateLayouts = knownDateLayouts()

// knownDateLayouts lists the layouts that a changelog's dates may have. Where dates fit several, as "May 12, 2026"
// fits both a long and a short month, the earlier layout is taken.
func knownDateLayouts() []string {
	layouts := []string{
		time.DateOnly, "2006/01/02", "2006.01.02", "2006-1-2",
		"02.01.2006", "2.1.2006", "01/02/2006", "02/01/2006", "1/2/2006", "2/1/2006", "02-01-2006", "01-02-2006",
	}
	for _, shape := range []string{"M D, 2006", "M D 2006", "D M 2006", "D M, 2006", "M 2006", "M, 2006"} {
		for _, month := range []string{"January", "Jan", "Jan."} {
			for _, day := range []string{"2", "02"} {
				layouts = append(layouts, strings.NewReplacer("M", month, "D", day).Replace(shape))
			}
		}
	}
	return layouts
}

// learnDate works out the format of a changelog's dates, which are given newest first, so that a new release's date
// looks the same. The newest date that can be parsed decides. If it fits several layouts, older dates narrow the
// choice: "May 12, 2026" does not show whether a day has a leading zero, but "May 02, 2026" does.
func learnDate(dates []string) (form dateForm, found bool) {
	candidates := dateLayouts
	for _, date := range dates {
		plain := ordinalSuffix.ReplaceAllString(date, "$1")
		fitting := lists.Filter(candidates, func(layout string) bool {
			day, err := time.Parse(layout, plain)
			return err == nil && day.Format(layout) == plain
		})
		if len(fitting) == 0 {
			continue
		}

		if !found {
			form.ordinal = plain != date
			found = true
		}
		form.layout = fitting[0]
		candidates = fitting
	}
	return form, found
}
