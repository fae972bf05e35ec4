package patch

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Group is writes that stand or fall together. Within a group they are in
// order, and it is safe to stop after any one. Any subset of a plan's groups
// is safe, as long as each comes after those that it names.
type Group struct {
	// Name is the [Write.Group] of its writes.
	Name string `json:"name"`
	// Guards picks, from [Changes.Guards], those that justify these writes. A
	// guard that no group picks holds for all.
	Guards []Ref `json:"guards,omitempty"`
	// Tests are JSON patches made only of test operations, which change
	// nothing. If a guard's object has another resourceVersion, the guard still
	// holds for this group when the server accepts that object's tests.
	Tests []Write `json:"tests,omitempty"`
	// Alternatives are more such patches. If an object's Tests fail, its guard
	// still holds when the server accepts any one of these.
	Alternatives []Write `json:"alternatives,omitempty"`
	// After names the earlier groups that must have succeeded.
	After []string `json:"after,omitempty"`
}

// Refusals says where [Apply] reports a write that the server has refused: in
// a condition that it appends to an object's status. The next plan reads it there.
type Refusals struct {
	Object Ref `json:"object"`
	// StatusPath is the JSON pointer to what has the conditions. It defaults to "/status".
	StatusPath string `json:"statusPath,omitempty"`
	// Condition is the condition's type, and Time its times.
	Condition string      `json:"condition"`
	Time      metav1.Time `json:"time"`
	// Reported is the message that the condition has now, if any.
	Reported string `json:"reported,omitempty"`
}

// IsAbout reports whether the message of a refusal is about a write like w.
func (w *Write) IsAbout(message string) bool {
	rest, found := strings.CutPrefix(message, w.request()+" ")
	return found && (strings.HasPrefix(rest, "was refused ") || strings.HasPrefix(rest, ErrUndone.Error()))
}

func (w *Write) request() string {
	if w.Subresource == "eviction" {
		return "evict " + w.Target.String()
	}
	return string(w.Verb) + " " + w.Target.String()
}

// maxWords keeps a server's answer, which may quote the whole object, short.
const maxWords = 1000

// refusal is a write that the server has answered with an error, or has not stored.
type refusal struct {
	write Write
	// heading leaves out the server's words. Those may differ every time, and each
	// report would then cause the next.
	heading, words string
}

func refusalOf(w Write, err error) (_ refusal, refused bool) {
	if errors.Is(err, ErrUndone) {
		heading := ErrUndone.Error() + ": "
		return refusal{w, w.request() + " " + heading, strings.TrimPrefix(err.Error(), heading)}, true
	}
	var answer apierrors.APIStatus
	if !errors.As(err, &answer) {
		return refusal{}, false
	}
	status := answer.Status()
	words := status.Message
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			if !strings.Contains(words, cause.Message) {
				words += " " + cause.Message
			}
		}
	}
	return refusal{w, w.request() + " was refused (" + strconv.Itoa(int(status.Code)) + "): ", words}, true
}

func (r *refusal) message() string {
	return r.heading + strings.ToValidUTF8(r.words[:min(len(r.words), maxWords)], "")
}

// report returns the write that tells of the first refusal, unless one of them
// is known already.
func (to *Refusals) report(refused []refusal) (Write, bool) {
	// A status that cannot be written cannot say so.
	refused = slices.DeleteFunc(slices.Clone(refused), func(r refusal) bool { return r.write.Target == to.Object && r.write.Subresource == "status" })
	if len(refused) == 0 || slices.ContainsFunc(refused, func(r refusal) bool { return strings.HasPrefix(to.Reported, r.heading) }) {
		return Write{}, false
	}
	condition := map[string]any{
		"type": to.Condition, "status": metav1.ConditionTrue, "reason": "Refused", "message": refused[0].message(),
		"lastUpdateTime": to.Time, "lastTransitionTime": to.Time,
	}
	body, err := json.Marshal([]map[string]any{{"op": "add", "path": cmp.Or(to.StatusPath, "/status") + "/conditions/-", "value": condition}})
	return Write{Verb: JSONPatch, Target: to.Object, Subresource: "status", Body: body, Reason: "report that " + refused[0].message()}, err == nil
}
