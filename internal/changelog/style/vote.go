package style

// tally counts the votes of a changelog's sections on one point of style, such as which bullet to use.
type tally[T comparable] struct {
	// choices are in the order of their first votes.
	choices []T
	weights map[T]float64
}

// add records one changelog section's vote on a point of style, such as which bullet to use. Its weight is shared
// equally among the examples in it: a section with three "-" bullets and one "*" gives three quarters of its weight to
// "-".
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

// winner returns the choice, such as a bullet, that got the most weight in a vote of a changelog's sections, or
// fallback if there was no vote. A tie goes to the choice that was seen first, which is from the newer section.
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

// poll counts how a changelog's recent sections handle one point of style, such as which bullet they use. examplesIn
// returns what one section does, such as the bullet of each of its items. Newer sections have more weight.
func poll[T comparable](samples []sample, examplesIn func(sample) []T) *tally[T] {
	votes := &tally[T]{}
	for _, section := range recent(samples) {
		votes.add(section.weight, examplesIn(section)...)
	}
	return votes
}

// vote returns the most common choice of a changelog's recent sections on one point of style, such as which bullet to
// use, or fallback if they have no example of it. examplesIn returns one section's choices. Newer sections have more
// weight.
func vote[T comparable](samples []sample, fallback T, examplesIn func(sample) []T) T {
	return poll(samples, examplesIn).winner(fallback)
}

// nearlyAlways reports whether a changelog's recent sections follow a convention, such as ending entries with a full
// stop, in more than four of five cases. examplesIn returns whether each case in one section does. Newer sections have
// more weight.
func nearlyAlways(samples []sample, examplesIn func(sample) []bool) bool {
	votes := poll(samples, examplesIn)
	return votes.weights[true] > 4*votes.weights[false]
}

// perEntry adapts a function that inspects one changelog entry, such as "does it end in a full stop?", to return the
// answers for all of a section's entries. That is the form that poll and vote need to find the most common answer. An
// entry is skipped if ask returns false for shown, which means that it gives no evidence.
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
