package refkube

import "github.com/schemarelease/schemarelease/internal/refkube/cluster"

// liveAsWritten returns the live object, which is the cluster's copy, cut down to the fields of the written one, which
// is the user's. Comparing the result with the written object shows what someone has changed in the cluster, without
// the noise of server defaults and of fields that other tools set. It keeps the written apiVersion, even if the live
// object was read in another.
func liveAsWritten(live, written *cluster.Object) *cluster.Object {
	object := &cluster.Object{Object: liveValuesOfWrittenFields(live, written)}
	object.SetAPIVersion(written.GetAPIVersion())
	return object
}

// liveValuesOfWrittenFields returns the cluster's current values for just the fields that the user's written object
// sets, so that server defaults do not look like changes. The server stores a Secret's stringData in data, so those
// values are first moved back to where the user wrote them.
func liveValuesOfWrittenFields(live, written *cluster.Object) map[string]any {
	restored := cluster.RestoreStringData(live, written)
	return keepWrittenFields(restored.Object, written.Object).(map[string]any)
}

// keepWrittenFields cuts a JSON value from the cluster down to the fields that the user wrote, at every depth, so that
// the server's defaults do not look like changes. For example, live {port: 81, protocol: TCP} and written {port: 80}
// give {port: 81}. Lists are matched by position, and keep the items that someone else has added.
func keepWrittenFields(live, written any) any {
	switch live := live.(type) {
	case map[string]any:
		writtenFields, ok := written.(map[string]any)
		if !ok {
			return live
		}
		kept := map[string]any{}
		for key, writtenValue := range writtenFields {
			if liveValue, present := live[key]; present {
				kept[key] = keepWrittenFields(liveValue, writtenValue)
			} else if isEmpty(writtenValue) {
				// The server leaves out empty values, so this one is not missing.
				kept[key] = writtenValue
			}
		}
		return kept

	case []any:
		writtenItems, _ := written.([]any)
		kept := append([]any{}, live...)
		for i := range min(len(live), len(writtenItems)) {
			kept[i] = keepWrittenFields(live[i], writtenItems[i])
		}
		return kept
	}
	return live
}

// isEmpty reports whether a JSON value is one that the API server may leave out of an object:
// null, "", false, 0, or an empty map or list.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == int64(0)
}
