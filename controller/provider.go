package controller

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// Provider takes the measurements of analyses. Each call has a goroutine of its
// own, so it may be slow, and calls may be concurrent.
type Provider interface {
	// Measure returns when it has a reading, or soon after ctx ends. It owes its
	// own deadline. After a crash it is called again with the same ID. An error
	// makes the measurement an Error. Secrets are masked in all that it returns.
	Measure(ctx context.Context, m Measurement) (analysis.Reading, error)
	// Discard removes what a measurement has left behind, once that was stopped
	// or is no longer retained. It may be called again, and is after an error.
	Discard(ctx context.Context, run *v1alpha1.AnalysisRun, id analysis.ID) error
}

// Measurement is what a [Provider] is asked for.
type Measurement struct {
	analysis.ID
	// Run must not be modified.
	Run *v1alpha1.AnalysisRun
	// Config is the JSON under the provider's name, with the arguments in place.
	// It may hold Secrets, so it must not be logged.
	Config json.RawMessage
	// Note puts metadata in the status while the measurement is in flight.
	Note func(metadata map[string]string)

	turn *turn
	// hide has values masked that are not among the run's Secrets.
	hide func(values ...string)
}

// asksAServer is part of a provider that leaves nothing behind, and whose requests take [turns].
type asksAServer struct{}

func (asksAServer) takesTurns() {}

func (asksAServer) Discard(context.Context, *v1alpha1.AnalysisRun, analysis.ID) error { return nil }

func providersOf(options *Options, server *apiServer) map[string]Provider {
	connections := newConnections(options.SigV4)
	providers := map[string]Provider{
		"prometheus": prometheusProvider{connections: connections, address: options.PrometheusAddress},
		"web":        webProvider{connections: connections},
		"datadog":    datadogProvider{connections: connections, secret: server.readSecret, namespace: options.SecretsNamespace},
		"job":        jobProvider{server: server, fieldManager: options.FieldManager},
	}
	maps.Copy(providers, options.Providers)
	maps.DeleteFunc(providers, func(_ string, p Provider) bool { return p == nil })
	return providers
}
