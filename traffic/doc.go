// Package traffic decides which moves of traffic and pods are safe now. It is
// the only place in this module where that is decided, and it knows no router
// and no custom resource.
//
// A lane is something that a router can send traffic to and whose selector
// the caller owns: a Service, or a mesh's subset of one. A lane with no hash
// in its selector is unpinned, and selects every revision.
//
// [Next] compares a [Picture] of the cluster with a [Want], and returns the
// moves toward it that are safe. The others become waits.
//
// One rule, in rule.go, admits every move: on every route, and for every mix of
// values that a proxy may still hold, no more requests go unanswered, no
// revision gets more than it is allowed, and none is overloaded.
//
// Package rollout calls Next, for a Rollout or for a resource of your own: see
// rollout.Kind, which adds revisions, steps, aborts and the status. A controller
// that calls Next directly gets safe moves and none of those, and must:
//
//  1. Create each wanted revision itself, with no pods.
//  2. Store [Plan.Record] before any other write, and hand it back in the next
//     Picture.
//  3. Add guards for its revisions to [Plan.Changes], apply those, and then the
//     Scales and the Evictions, stopping at the first failure.
//  4. Plan again when an object changes, and after [RequeueAfter].
//  5. Release its lanes and routers when its resource goes, from a finalizer.
package traffic
