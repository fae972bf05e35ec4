// Package controller runs canary and blue-green Rollouts in a
// controller-runtime manager. [Add] is all that most programs need. The package
// holds no rollout logic: it watches, asks package rollout for a plan, and
// applies the plan. It also measures analyses, with a [Provider] for each kind
// of metric.
//
// One tenant cannot hold up another's abort. A plan that takes traffic from an
// aborted revision waits for no worker, every request has a deadline, and a
// kind that cannot be listed stops only the plans that read it.
//
// [Options.Kind] runs a CRD of your own in place of Rollouts. A program with a loop of
// its own can use the [Reader] and the [Client] alone, or package adapter.
package controller
