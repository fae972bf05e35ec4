package patch_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/trafficshift/trafficshift/patch"
)

// printer has one Service, at version 8, and prints what it is sent.
type printer struct{}

func (printer) ResourceVersion(context.Context, patch.Ref) (string, error) { return "8", nil }

func (printer) Write(_ context.Context, w patch.Write) error {
	fmt.Println("sent:", w.Reason)
	return nil
}

// A guard that fails stops only the groups that rest on it.
func ExampleApply() {
	service := patch.Ref{APIVersion: "v1", Kind: "Service", Namespace: "prod", Name: "shop"}
	_, err := patch.Apply(context.Background(), printer{}, patch.Changes{
		Guards: []patch.Guard{{Object: service, ResourceVersion: "7"}},
		Groups: []patch.Group{{Name: "shrink", Guards: []patch.Ref{service}}, {Name: "report"}},
		Writes: []patch.Write{{Group: "shrink", Reason: "take pods away"}, {Group: "report", Reason: "write the status"}},
	})
	fmt.Println(errors.Is(err, patch.ErrStale), err)
	// Output:
	// sent: write the status
	// true the plan is stale: Service prod/shop has changed
}
