package router

import (
	"encoding/json"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Spec is what a Rollout says to one router.
type Spec struct {
	// Owner is the Rollout. The lanes are in its namespace.
	Owner patch.Ref
	// InstanceID is the Rollout's, if it has one. A router need not record it:
	// that is done in each needed object for which [Provider.Owners] has Owner.
	InstanceID string
	// Config is the router's own part of trafficRouting. Read it with [Decode].
	Config any
	// Former are earlier versions of the spec, with the same Services. Read may add their routes as
	// [traffic.Route.Leaving]. Any that it does not are steered through a Read of that version.
	Former []Spec
	// Field is the path of Config in Owner, for problems.
	Field string
	// Services are the lanes that the Rollout names.
	Services []Service
	// ManagedRoutes are the names that header and mirror routes may have.
	ManagedRoutes []string
	// StickyBy, if set, identifies the users who are to stay on one version. See
	// [Description.StickyUsers].
	StickyBy Identifier
	// HasArms says that the Rollout has Experiments, whose arms may be lanes.
	HasArms bool
	// ShrinksStable says that stable loses its pods with its share. See [Surveyor].
	ShrinksStable bool
	// FieldManager is the name under which the caller writes, if it has said.
	FieldManager string
}

// Service is a Service whose selector the Rollout owns.
type Service struct {
	Name string
	Role traffic.Role
	// Alternates is set for the two pingPong Services, whose roles change.
	Alternates bool
	// Field is where the Rollout names it, for problems.
	Field string
}

// Service returns the name of the Service with a role, among those that
// alternate or those that do not. It returns "" if there is none.
func (s *Spec) Service(role traffic.Role, alternates bool) string {
	for _, service := range s.Services {
		if service.Role == role && service.Alternates == alternates {
			return service.Name
		}
	}
	return ""
}

// Problem returns a problem with a field below [Spec.Field], such as ".name".
func (s *Spec) Problem(field, detail, fix string) traffic.Problem {
	return traffic.Problem{Object: s.Owner, Field: s.Field + field, Detail: detail, Fix: fix}
}

// Missing returns the problem that a field names an object which does not exist.
func (s *Spec) Missing(field string, object patch.Ref) traffic.Problem {
	return s.Problem(field, object.String()+" does not exist", "create it, or correct the name")
}

// Decode returns a router's configuration as T, which must not be modified.
// With a problem, it returns nil.
func Decode[T any](spec Spec) (*T, []traffic.Problem) {
	if typed, ok := spec.Config.(*T); ok {
		return typed, nil
	}
	config := new(T)
	data, isJSON := spec.Config.(json.RawMessage)
	if !isJSON {
		data = edit.JSON(spec.Config)
	}
	if err := json.Unmarshal(data, config); err != nil {
		field, detail := fielderror.Explain(data, err)
		return nil, []traffic.Problem{spec.Problem(strings.TrimSuffix("."+field, "."), detail, "correct the field")}
	}
	return config, nil
}
