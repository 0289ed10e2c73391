package style

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

var (
	anyVersion = regexp.MustCompile(`\d+\.\d+\.\d+|\b(19|20)\d\d\b`)
	addresses  = regexp.MustCompile(`\x00@repository\S*|https?://\S*|\x00[a-z]+|<[^<>]*>`)
	words      = regexp.MustCompile(`\pL+`)
	level      = regexp.MustCompile(`(?m)^#+`)
)

// general is a text of a section with slots for its version, tags, date and repository.
type general struct {
	pattern
	date, repository, tag string
}

// generalise gives a text its slots. ok says that nothing is left in it that is true of this release alone.
func (s sample) generalise(text string) (g general, ok bool) {
	number := regexp.QuoteMeta(s.Version.Original())
	if text, g.repository = withoutRepository(text); strings.Contains(text, "..") {
		compared := regexp.MustCompile(`(/compare/|\[)[^\s()\[\]]+?(\.{2,3})([^\s()\[\].][^\s()\[\]]*?` + number + `|` + number + `)`)
		if match := compared.FindStringSubmatch(text); match != nil {
			text, g.tag = compared.ReplaceAllString(text, "${1}"+previousTagSlot+"${2}"+tagSlot), match[3]
		}
	}
	text = regexp.MustCompile(`(/(?:tags?|tree|commits)/)[^\s()]*`+number).ReplaceAllString(text, "${1}"+tagSlot)
	text = strings.ReplaceAll(text, s.Version.Original(), versionSlot)
	if g.date = writtenDate.FindString(text); g.date != "" {
		text = strings.ReplaceAll(text, g.date, dateSlot)
	}
	g.pattern = pattern(text)
	return g, !anyVersion.MatchString(text)
}

// remark is the words that follow the version in a heading, such as "[YANKED]" or a release's name.
func (g general) remark() string {
	_, after, _ := strings.Cut(anchorAbove.ReplaceAllString(string(g.pattern), ""), versionSlot)
	return strings.Join(words.FindAllString(addresses.ReplaceAllString(after, ""), -1), " ")
}

// learnFrame learns the heading, the lines that each release has above and below its entries, and the pending section's name.
func (s *Style) learnFrame(file *edit.File, all []edit.Section, samples []sample) {
	released := slices.DeleteFunc(slices.Clone(usual(samples)), func(one sample) bool { return one.Version == nil || one.Unreleased })
	var dates []string
	if model, head, found := modelHeading(released); found {
		s.head, s.label, s.target = head.pattern, "", ""
		s.repository, s.lastTag, s.pending = cmp.Or(head.repository, s.repository), head.tag, pendingLike(head)
		s.learnDefinition(file, released)
		s.learnLevels(released)
		lines := s.learnRecurring(model)
		s.gaps.first = min(2, vote(released, 1, func(one sample) []int {
			if len(one.parts) > lines {
				return []int{one.parts[lines].Gap}
			}
			return nil
		}))
		for _, one := range released {
			text := one.Head
			for _, part := range one.parts[:min(lines, len(one.parts))] {
				text += "\n" + part.Text
			}
			g, _ := one.generalise(text)
			dates = append(dates, g.date)
		}
	}
	if form, found := learnDate(dates); found {
		s.date = form
	}
	if at := slices.IndexFunc(all, func(one edit.Section) bool { return one.Version == nil }); at >= 0 {
		s.pending = all[at].Head
	}
}

// modelHeading is the newest heading that any release could have.
func modelHeading(released []sample) (model sample, head general, found bool) {
	var models []sample
	var heads []general
	for _, one := range released {
		if g, ok := one.generalise(one.Head); ok {
			models, heads = append(models, one), append(heads, g)
		}
	}
	for i, g := range heads {
		shared := slices.ContainsFunc(heads[i+1:], func(other general) bool { return other.remark() == g.remark() })
		// One heading that lacks the date of those around it is a slip.
		slip := g.date == "" && len(heads) > i+2 && heads[i+1].date != "" && heads[i+2].date != ""
		if (g.remark() == "" || shared) && !slip {
			return models[i], g, true
		}
	}
	return sample{}, general{}, false
}

func pendingLike(head general) string {
	marks := cmp.Or(level.FindString(string(head.pattern)), "##")
	if strings.Contains(string(head.pattern), versionSlot+"]") && !strings.Contains(string(head.pattern), versionSlot+"](") {
		return marks + " [Unreleased]"
	}
	return marks + " Unreleased"
}

// learnDefinition finds how the file defines the link of a heading such as "[1.2.0]".
func (s *Style) learnDefinition(file *edit.File, released []sample) {
	label := bracketed.FindStringSubmatch(string(s.head))
	for i := 0; label != nil && i < len(released) && s.target == ""; i++ {
		one := released[i]
		if target := file.Definition(strings.ReplaceAll(label[1], versionSlot, one.Version.Original())); target != "" {
			s.label, s.target = pattern(label[1]), compareSlot
			// The first release has nothing to be compared with.
			if g, ok := one.generalise(target); ok && (g.tag != "" || len(released) > 1) {
				s.target, s.repository = g.pattern, cmp.Or(s.repository, g.repository)
			}
		}
	}
}

// learnLevels finds out whether patch releases have a smaller heading than the others.
func (s *Style) learnLevels(released []sample) {
	levels, changes := map[bool]string{}, 0
	for i, one := range released {
		isPatch, marks := one.Version.Patch() > 0, level.FindString(one.Heading)
		if levels[isPatch] = cmp.Or(levels[isPatch], marks); levels[isPatch] != marks {
			return
		}
		if i > 0 && marks != level.FindString(released[i-1].Heading) {
			changes++
		}
	}
	// A single change may be one of style.
	if changes > 1 && len(levels[true]) > len(levels[false]) {
		s.levels = levels
	}
}

// learnRecurring adds the lines that open the model's section to the head, and the one that closes it to the foot, if they
// only give its date or a link. It counts the former.
func (s *Style) learnRecurring(model sample) (opening int) {
	recurring := func(part edit.Part) (general, bool) {
		g, ok := model.generalise(part.Text)
		const fewWords = 4
		isShort := len(words.FindAllString(addresses.ReplaceAllString(string(g.pattern), ""), -1)) <= fewWords
		return g, ok && isShort && part.Bullet+part.Title == "" && (g.date != "" || strings.Contains(string(g.pattern), tagSlot))
	}
	for _, part := range model.parts {
		g, ok := recurring(part)
		if !ok {
			break
		}
		s.head += pattern("\n"+blankLines(part.Gap)) + g.pattern
		s.repository, s.lastTag, opening = cmp.Or(s.repository, g.repository), cmp.Or(s.lastTag, g.tag), opening+1
	}
	if last := len(model.parts) - 1; last >= opening && s.Name != GitHub {
		if g, ok := recurring(model.parts[last]); ok && g.date == "" {
			s.foot, s.repository, s.lastTag = g.pattern, cmp.Or(s.repository, g.repository), cmp.Or(s.lastTag, g.tag)
		}
	}
	return opening
}
