package refkube

import "github.com/schemarelease/schemarelease/internal/refkube/cluster"

// liveAsWritten returns the object that the program wrote, with the values that the cluster has now.
// Comparing it with the written object shows drift, without the defaults and other managers' fields.
// It keeps the written apiVersion, even if the live object was read in another.
func liveAsWritten(live, written *cluster.Object) *cluster.Object {
	object := &cluster.Object{Object: liveValuesOfWrittenFields(live, written)}
	object.SetAPIVersion(written.GetAPIVersion())
	return object
}

// liveValuesOfWrittenFields returns those fields of a live object that the program's object has too.
// A Secret's values are in stringData where the program has them there.
func liveValuesOfWrittenFields(live, written *cluster.Object) map[string]any {
	restored := cluster.RestoreStringData(live, written)
	return keepWrittenFields(restored.Object, written.Object).(map[string]any)
}

// keepWrittenFields cuts a live JSON value down to the fields that the written value has, at every depth.
// For example, live {port: 81, protocol: TCP} and written {port: 80} give {port: 81}.
// Lists are matched by position, and keep the items that someone else has added.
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
