// Package rollout plans a canary or blue-green Rollout: from the Rollout, its
// ReplicaSets, its Services and its routers' objects, [Next] returns the writes
// that are safe now.
//
//	state, err := rollout.Gather(ctx, reader, ro)
//	plan, err := rollout.Next(state, time.Now(), rollout.Options{})
//	events, err := patch.Apply(ctx, client, plan.Changes)
//
// Next performs no I/O, reads no clock and keeps no memory: the same objects
// and the same time give the same bytes. The guarantees hold after every
// single write, however stale the reader's cache was.
//
// A [Kind] describes a custom resource of your own in a Rollout's terms, and package
// rollouttest tests the controller that runs it.
//
// The caller must:
//
//  1. Have one writer for a Rollout at a time.
//  2. Hand the whole of [Plan.Changes] to [patch.Apply], with a client that
//     reads guards from the server and not from a cache.
//  3. Take the time after Gather, as [PlanFor] does, so that no change looks older than it is.
//  4. Plan again when an object that was read changes, after
//     [Plan.RequeueAfter], and after an error.
//  5. Call [ReleaseInstance] for each object that has [Owners], when the object
//     or one that the call has read changes or goes.
//
// docs/embedding.md has these duties in full. The module controller carries
// them all out.
package rollout
