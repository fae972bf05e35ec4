// Package providers has the settings of the built-in analysis providers, and their
// validation. The controller measures with them, and the command checks them.
package providers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
)

// Mistake is a setting with which no measurement can succeed. Its field starts at the provider.
type Mistake struct{ Field, Detail, Fix string }

func (m *Mistake) Error() string { return cmp.Or(m.Field, "settings") + ": " + m.Detail + "; " + m.Fix }

// settings are one provider's. A text that still refers to an argument is taken to be right.
type settings[T any] interface {
	*T
	mistake() *Mistake
}

// Decode returns a provider's settings, or a [Mistake].
func Decode[T any, S settings[T]](data json.RawMessage) (*T, error) {
	decoded, mistake := decode[T, S](data)
	if mistake != nil {
		return nil, mistake
	}
	return decoded, nil
}

func decode[T any, S settings[T]](data json.RawMessage) (*T, *Mistake) {
	decoded := new(T)
	if err := json.Unmarshal(data, decoded); err != nil {
		return nil, &Mistake{Detail: fielderror.Error(data, err).Error(), Fix: "correct the provider's settings"}
	}
	return decoded, S(decoded).mistake()
}

// Check returns the first mistake in a provider's settings, or nil. builtIn is false for
// a provider that is not known here.
func Check(provider string, data json.RawMessage) (mistake *Mistake, builtIn bool) {
	switch provider {
	case "prometheus":
		_, mistake = decode[Prometheus](data)
	case "web":
		_, mistake = decode[Web](data)
	case "datadog":
		_, mistake = decode[Datadog](data)
	case "job":
		_, mistake = decode[Job](data)
	default:
		return nil, false
	}
	return mistake, true
}

// checkURL does not show the text, which may hold a Secret.
func checkURL(field, text string) *Mistake {
	if parsed, err := url.Parse(text); placeholder.In(text) || err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" {
		return nil
	}
	return &Mistake{field, "is not a URL", "write one that begins with http:// or https://"}
}

func checkDuration(field, text string) *Mistake {
	if length, err := time.ParseDuration(text); placeholder.In(text) || err == nil && length > 0 {
		return nil
	}
	return &Mistake{field, fmt.Sprintf("is %.80q", text), "write a duration such as 30s or 5m"}
}

// ShapeOf returns what a provider's result is, as far as its settings tell.
func ShapeOf(provider string, data json.RawMessage) analysis.Shape {
	if provider == "prometheus" {
		if prometheus, mistake := decode[Prometheus](data); mistake == nil {
			return prometheus.shape()
		}
	}
	return analysis.AnyShape
}
