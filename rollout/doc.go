// Package rollout plans a canary Rollout: from the Rollout, its ReplicaSets and
// its routers' objects, [Next] returns the writes that are safe now.
//
//	state, err := rollout.Gather(ctx, reader, ro)
//	plan, err := rollout.Next(state, time.Now(), rollout.Options{})
//	events, err := patch.Apply(ctx, client, plan.Changes)
//
// Next performs no I/O, reads no clock and keeps no memory: the same objects
// and the same time give the same bytes. The guarantees hold after every
// single write, however stale the reader's cache was.
//
// The caller must:
//
//  1. Have one writer for a Rollout at a time.
//  2. Write with [patch.Apply], or do as it does: confirm the guards without a
//     cache, keep the order, and stop at the first failure.
//  3. Take the time after Gather, so that no change looks older than it is.
//  4. Plan again when an object that was read changes, after
//     [Plan.RequeueAfter], and after an error.
//  5. Call [Release] for each object that has [Owners], when it or one of
//     them changes or goes.
package rollout
