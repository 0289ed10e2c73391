package style

// tally counts the votes of a changelog's sections on one point of style, such as which bullet to use.
type tally[T comparable] struct {
	// choices are in the order of their first votes.
	choices []T
	weights map[T]float64
}

// add counts a section's vote, which is shared equally among the examples that it shows. A section with three "-"
// bullets and one "*" gives three quarters of its weight to "-".
func (t *tally[T]) add(weight float64, examples ...T) {
	if t.weights == nil {
		t.weights = map[T]float64{}
	}
	for _, choice := range examples {
		if _, known := t.weights[choice]; !known {
			t.choices = append(t.choices, choice)
		}
		t.weights[choice] += weight / float64(len(examples))
	}
}

// winner returns the choice with the most weight, or fallback if there was no vote. A tie goes to the choice that was
// seen first, which is the newer.
func (t *tally[T]) winner(fallback T) T {
	if len(t.choices) == 0 {
		return fallback
	}
	best := t.choices[0]
	for _, choice := range t.choices[1:] {
		if t.weights[choice] > t.weights[best] {
			best = choice
		}
	}
	return best
}

// poll has a changelog's recent sections vote on one point of style. examplesIn lists what a section shows of it.
func poll[T comparable](samples []sample, examplesIn func(sample) []T) *tally[T] {
	votes := &tally[T]{}
	for _, section := range recent(samples) {
		votes.add(section.weight, examplesIn(section)...)
	}
	return votes
}

// vote returns what a changelog's recent sections mostly do on one point of style, or fallback if none shows it.
// examplesIn lists what a section shows of it.
func vote[T comparable](samples []sample, fallback T, examplesIn func(sample) []T) T {
	return poll(samples, examplesIn).winner(fallback)
}

// nearlyAlways reports whether a changelog's recent sections have a habit in more than four of five cases, by weight.
func nearlyAlways(samples []sample, examplesIn func(sample) []bool) bool {
	votes := poll(samples, examplesIn)
	return votes.weights[true] > 4*votes.weights[false]
}

// perEntry turns a question about one entry into one that lists a whole section's answers, for poll and vote.
// An entry for which ask returns shown as false has no vote.
func perEntry[T comparable](ask func(parsedEntry) (answer T, shown bool)) func(sample) []T {
	return func(section sample) (answers []T) {
		for _, list := range section.lists {
			for _, entry := range list.entries {
				if answer, shown := ask(entry); shown {
					answers = append(answers, answer)
				}
			}
		}
		return answers
	}
}
