package alb

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

const maxWeight = 999

// object is JSON whose keys the load balancer controller reads in any case.
// Values stay raw, so whatever is not changed is written back as it was.
type object map[string]json.RawMessage

// key returns the spelling that o has for name, or else name.
func (o object) key(name string) string {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if strings.EqualFold(key, name) {
			return key
		}
	}
	return name
}

func (o object) set(name string, value any) { o[o.key(name)] = edit.JSON(value) }

func field[T any](o object, name string) (value T, err error) {
	if raw := o[o.key(name)]; raw != nil {
		err = json.Unmarshal(raw, &value)
	}
	return value, err
}

// text returns a field that is a string or a number.
func (o object) text(name string) string {
	if text, err := field[string](o, name); err == nil {
		return text
	}
	return string(o[o.key(name)])
}

// action is a forward action.
type action struct {
	root, forward object
	groups        []object
}

type target struct {
	service, port string
	weight        int64
}

// parseAction reads an annotation. An empty one gives an action with no groups.
func parseAction(text string) (*action, error) {
	empty := &action{root: object{"Type": edit.JSON("forward")}, forward: object{}}
	if strings.TrimSpace(text) == "" {
		return empty, nil
	}
	a := &action{}
	err := json.Unmarshal([]byte(text), &a.root)
	if err == nil {
		a.forward, err = field[object](a.root, "ForwardConfig")
	}
	if err == nil {
		a.groups, err = field[[]object](a.forward, "TargetGroups")
	}
	if err != nil {
		return empty, fmt.Errorf("is not an action: %w", err)
	}
	if kind := a.root.text("Type"); !strings.EqualFold(kind, "forward") || a.forward == nil {
		return empty, fmt.Errorf("is an action of type %q, where a forward with a forwardConfig belongs", kind)
	}
	return a, nil
}

func (a *action) targets() []target {
	targets := make([]target, len(a.groups))
	for i, group := range a.groups {
		weight, _ := strconv.ParseInt(group.text("Weight"), 10, 32) // absent is 0
		if len(a.groups) == 1 {
			weight = max(1, weight)
		}
		targets[i] = target{group.text("ServiceName"), group.text("ServicePort"), max(0, weight)}
	}
	return targets
}

// setWeight sets a Service's weight, adding its group or, if the weight is
// negative, removing it.
func (a *action) setWeight(service, port string, weight int64) {
	i := slices.IndexFunc(a.groups, func(group object) bool { return group.text("ServiceName") == service })
	switch {
	case weight < 0 && i >= 0:
		a.groups = slices.Delete(a.groups, i, i+1)
	case weight < 0:
	case i < 0:
		a.groups = append(a.groups, object{
			"ServiceName": edit.JSON(service), "ServicePort": edit.JSON(port), "Weight": edit.JSON(min(weight, maxWeight)),
		})
	default:
		a.groups[i].set("Weight", min(weight, maxWeight))
	}
}

func (a *action) String() string {
	a.forward.set("TargetGroups", a.groups)
	a.root.set("ForwardConfig", a.forward)
	return string(edit.JSON(a.root))
}
