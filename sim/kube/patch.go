package kube

import (
	"bytes"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Patch applies a request's bytes to an object's JSON. A failed test and a
// bad path are the same error to the caller, as on a real server.
func Patch(document []byte, w patch.Write) ([]byte, error) {
	switch w.Verb {
	case Replace:
		return w.Body, nil
	case patch.MergePatch:
		return jsonpatch.MergePatch(document, w.Body)
	case patch.JSONPatch:
		operations, err := jsonpatch.DecodePatch(w.Body)
		if err != nil {
			return nil, err
		}
		if len(operations) > maxOperations {
			return nil, fmt.Errorf("a patch has at most %d operations", maxOperations)
		}
		options := jsonpatch.NewApplyOptions()
		options.AccumulatedCopySizeLimit = 2 * maxObjectBytes
		return operations.ApplyWithOptions(document, options)
	}
	return nil, fmt.Errorf("unknown verb %q", w.Verb)
}

// exposed returns the object that a patch is applied to. Most writes are to a
// Rollout's status, and they go much faster without the parts that they neither
// can change nor mention.
func exposed(o *object.Object, w patch.Write) []byte {
	mentions := func(path string) int { return bytes.Count(w.Body, []byte(`"`+path)) }
	if o.Kind != object.Rollout || w.Subresource != "status" || mentions("/spec") > 0 || mentions("/metadata") > mentions("/metadata/resourceVersion") {
		return o.JSON()
	}
	document := `{"metadata":{"resourceVersion":"` + o.Meta.ResourceVersion + `"}`
	if o.Status() != nil {
		document += `,"status":` + string(o.Status())
	}
	return []byte(document + "}")
}
