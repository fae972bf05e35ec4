package v1alpha1_test

import (
	"encoding/json"
	"fmt"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// A field that does not decode is noted, so that one Rollout cannot fail a whole list.
func ExampleRollout_UnmarshalJSON() {
	var ro v1alpha1.Rollout
	err := json.Unmarshal([]byte(`{"spec": {"minReadySeconds": "soon"}, "status": {"abort": true}}`), &ro)
	fmt.Println(err, ro.Status.Abort)
	fmt.Println(ro.SpecError)
	// Output:
	// <nil> true
	// spec.minReadySeconds: found "soon" where a whole number without quotes belongs
}
