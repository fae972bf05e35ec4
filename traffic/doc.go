// Package traffic decides which moves of traffic and pods are safe now. It is
// the only place in this module where that is decided, and it knows no router
// and no custom resource.
//
// A lane is something that a router can send traffic to and whose selector
// the caller owns: a DestinationRule subset or a Service. A lane with no hash
// in its selector is unpinned, and selects every revision.
//
// [Next] compares a [Picture] of the cluster with a [Want], and returns the
// moves toward it that are safe. The others become waits.
//
//	move            safe when
//	grow pods       no unpinned lane with traffic would pick them up
//	point a lane    the revision has ready pods for all that it would carry
//	raise a share   the lane selects the revision, whose ready pods cover it
//	shrink pods     what remains covers what the routes still send
//	remove a lane   no route names it
//
// Proxies learn of routes and selectors in any order, so a move also waits
// until the changes before it have settled. The caller keeps the times for
// that: it stores [Plan.Record] before it applies the plan's writes, and hands
// it back in the next Picture.
package traffic
