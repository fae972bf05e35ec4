// Package analysis decides when an AnalysisRun's metrics are measured, and what
// the measurements mean. Like package rollout it performs no I/O and reads no
// clock. Package controller has the providers that take the measurements.
//
// A loop of your own owes this, for each run that it alone writes:
//
//  1. Call [Next] when the run changes, when a result comes in, and after
//     [Plan.RequeueAfter]. Apply [Plan.Changes] with patch.Apply.
//  2. Take each measurement of [Plan.Due] that is not under way already: read
//     [Task.Secrets], ask the provider with [Task.Config], and pass its answer to
//     [Task.Judge]. Give up those that are no longer in flight.
//  3. Pass each metric's latest [Result] to every later call of Next.
//  4. Remove what the measurements of [Plan.Obsolete] have left behind.
//
// A measurement is due only once the stored status shows it in flight, and a
// result counts only for the measurement in flight. So results need not survive
// a crash: the measurement is taken again, under the same number, and counts once.
//
// Next never sees a Secret, and Judge masks them in what it returns.
package analysis
