// Package trafficshift is the root of a library that plans canary and
// blue-green updates of Argo Rollouts. It has no code: start with package
// rollout, or with the module controller, which runs it in a cluster.
//
// The library decides what a rollout should write next. It performs no I/O,
// reads no clock and keeps no memory, so the same objects and the same time
// give the same bytes.
//
// # Guarantees
//
// They hold after every single write, however stale the caller's cache was.
// The caller owes one writer for a Rollout at a time. Pods can die by
// themselves: the guarantees bind our writes.
//
//   - G1: stable never points at an unready hash.
//   - G2: no write drops or overloads traffic.
//   - G3: no write gives a revision more traffic than its steps allow. Where
//     G2 and G3 conflict, G2 wins.
//   - G4: only owned fields change.
//   - G5: once faults stop, the rollout reaches what was asked and then writes
//     nothing. Until then its status names what holds it up and what would end
//     the wait. While requests go unanswered it says so, and no step is passed.
//   - G6: a revision that is aborted, reverted or replaced loses its traffic once
//     stable can take it.
//   - G7: no gate is passed without evidence: a promote, a pause's own time, or
//     a measured result or a plugin's pass for this revision and this spec.
//   - G8: harm is not left standing. If safe moves would lessen it, the next plan
//     begins them.
//
// docs/guarantees.md says how they are checked, and docs/design.md has the rule
// that admits the writes.
//
// # Compatibility
//
// A name that the documentation shows changes only with an upgrade step in
// CHANGELOG.md. Structs may gain fields, so use keyed literals. The interfaces
// that callers implement never gain methods.
//
// # Packages
//
// Imports point down this list.
//
//	rollout/rollouttest  tests your manifests or controller on a simulated cluster
//	sim                  that cluster, its judge and its search; not a stable API
//	rollout              plans for a Rollout, or a kind of your own; commands
//	experiment           Experiments that stand alone
//	analysis             when to measure an AnalysisRun, and the verdicts
//	gate                 a step that a function of your own decides
//	istio, alb           routers: VirtualServices, and an ALB's Ingresses
//	gateway, nginx       routers: Gateway API's routes, and canary Ingresses
//	router               the interface that they, and yours, implement
//	subsets              lanes: subsets and Service selectors
//	traffic              moves, guards and their order: all of safety
//	patch, api/v1alpha1  writes, guards and Apply; the wire types
package trafficshift
