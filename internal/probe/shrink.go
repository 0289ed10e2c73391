package probe

import "slices"

// shrink finds, among fields that fail together, some that fail and of which none can be spared.
func shrink(fields []*field, fails func([]*field) bool) []*field {
	var narrow func(kept, candidates []*field, keptGrew bool) []*field
	narrow = func(kept, candidates []*field, keptGrew bool) []*field {
		switch {
		case keptGrew && fails(kept):
			return nil
		case len(candidates) <= 1:
			return candidates
		}
		left, right := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
		right = narrow(slices.Concat(kept, left), right, true)
		return slices.Concat(narrow(slices.Concat(kept, right), left, len(right) > 0), right)
	}
	return narrow(nil, fields, true)
}

// inParts tries fields together and, where that fails, each half, so that one bad field does not cost the rest.
// It gives the fields that were in no part that worked.
func (t *trial) inParts(fields []*field, works func([]*field) bool) (failed []*field) {
	const mostFailures, mostCrashes = 24, 3
	crashesBefore := t.crashes
	for parts, failures := [][]*field{fields}, 0; len(parts) > 0; parts = parts[1:] {
		switch part := parts[0]; {
		case len(part) == 0:
		case failures == mostFailures || t.crashes-crashesBefore >= mostCrashes:
			failed = append(failed, part...)
		case works(part):
		case len(part) == 1:
			failed, failures = append(failed, part...), failures+1
		default:
			parts, failures = append(parts, part[:len(part)/2], part[len(part)/2:]), failures+1
		}
	}
	return failed
}
