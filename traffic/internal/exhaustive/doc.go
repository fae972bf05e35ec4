// Package exhaustive has only tests. They run [traffic.Next] from every state of
// small worlds, so any number of faults may have come before, and check that:
//
//   - every move is safe, by a statement of the rule that shares no code with it;
//   - every run reaches the want if the pods turn ready;
//   - with pods that stay sick, a run ends where no safe moves lessen the harm.
//
// With -all they visit every world, and otherwise the smallest.
package exhaustive
