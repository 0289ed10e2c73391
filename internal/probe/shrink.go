package probe

import "slices"

// This file has two ways to find the few fields that matter in a large sample, without a call for each field.

// halves splits fields in the middle. Of an odd number, the second half has one more.
func halves(fields []*field) (left, right []*field) {
	middle := len(fields) / 2
	return fields[:middle], fields[middle:]
}

// shrink takes fields that fail together, and returns some of them that still fail and of which none can be spared.
// It returns none if the failure needs none of them.
func shrink(fields []*field, fails func([]*field) bool) []*field {
	// The search starts with no field kept, and first tries whether that alone fails.
	var kept []*field
	const isKeptUntried = true
	return neededToFail(kept, fields, isKeptUntried, fails)
}

// neededToFail is the recursive step of shrinking a failing sample. kept and candidates fail when set together, and it
// returns those of the candidates that the failure needs beside kept. hasKeptGrown says that kept has not been tried by
// itself yet, in which case it may fail without any candidate.
func neededToFail(kept, candidates []*field, hasKeptGrown bool, fails func([]*field) bool) []*field {
	if hasKeptGrown && fails(kept) {
		return nil
	}
	if len(candidates) <= 1 {
		return candidates
	}

	// Find what is needed of the right half beside all of the left, and then what is needed of the left beside that.
	left, right := halves(candidates)
	neededRight := neededToFail(slices.Concat(kept, left), right, true, fails)
	neededLeft := neededToFail(slices.Concat(kept, neededRight), left, len(neededRight) > 0, fails)
	return slices.Concat(neededLeft, neededRight)
}

// tryTogetherThenInHalves tries fields together and, where that fails, each half, so that one bad field does not cost
// the rest. It returns the fields that were in no part that worked. After too many failures or crashes, it gives up on
// what is left.
func (t *trial) tryTogetherThenInHalves(fields []*field, works func([]*field) bool) (failed []*field) {
	const maxFailures, maxCrashes = 24, 3
	if len(fields) == 0 {
		return nil
	}

	failures := 0
	crashesBefore := t.crashes
	queue := [][]*field{fields}
	for len(queue) > 0 {
		part := queue[0]
		queue = queue[1:]

		hasGivenUp := failures == maxFailures || t.crashes-crashesBefore >= maxCrashes
		if hasGivenUp {
			failed = append(failed, part...)
			continue
		}
		if works(part) {
			continue
		}

		failures++
		if len(part) == 1 {
			failed = append(failed, part...)
		} else {
			left, right := halves(part)
			queue = append(queue, left, right)
		}
	}
	return failed
}
