package analysis

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// ID names a measurement within its run.
type ID struct {
	Metric string
	// Number counts the metric's measurements from 1, errors included.
	Number int32
}

// Task is a measurement to take, or to clean up after. It comes from a [Plan].
type Task struct {
	ID
	// Provider is the key under the metric's provider, such as "prometheus".
	Provider string
	// Secrets are those that the metric needs.
	Secrets []SecretKey

	source []byte
	args   arguments
	public [2]condition
}

// Reading is a provider's answer.
type Reading struct {
	// Value is what the conditions see as result: a float64, a []float64, or
	// decoded JSON. Text is how the status shows it.
	Value any
	Text  string
	// Phase, if it is set, is the provider's own verdict, and the conditions are
	// not used. Running notes only the Metadata of a measurement in flight.
	Phase    v1alpha1.AnalysisPhase
	Message  string
	Metadata map[string]string
}

// Result is a judged reading, which holds no Secret.
type Result struct {
	ID
	Phase          v1alpha1.AnalysisPhase
	Value, Message string
	Metadata       map[string]string
}

func (s *spec) task(m *metric, number int32) Task {
	return Task{ID: ID{m.written.Name, number}, Provider: m.provider, Secrets: m.secrets, source: m.source, args: s.args, public: m.written.conditions()}
}

func (t Task) resolve(secrets map[SecretKey]string) (writtenMetric, error) {
	values := map[string]string{}
	maps.Copy(values, t.args.values)
	for name, key := range t.args.secrets {
		values[name] = secrets[key]
	}
	return decodeMetric(t.source, values)
}

// Config returns the provider's settings with every argument in place. It holds
// the Secrets, so it must not be logged.
func (t Task) Config(secrets map[SecretKey]string) (json.RawMessage, error) {
	written, err := t.resolve(secrets)
	return written.Provider[t.Provider], err
}

// Judge applies the metric's conditions to a reading. For a provider's error,
// pass a reading with the phase Error and the error as its message.
func (t Task) Judge(reading Reading, secrets map[SecretKey]string, now time.Time) Result {
	if reading.Phase == "" {
		if written, err := t.resolve(secrets); err != nil {
			reading.Phase, reading.Message = v1alpha1.AnalysisError, err.Error()
		} else {
			reading.Phase, reading.Message = judge(reading.Value, written.conditions(), t.public, now)
		}
	}
	show := newMask(secrets).show
	result := Result{ID: t.ID, Phase: reading.Phase, Value: show(reading.Text), Message: show(reading.Message)}
	if len(reading.Metadata) > 0 {
		result.Metadata = map[string]string{}
		for key, value := range reading.Metadata {
			result.Metadata[key] = show(value)
		}
	}
	return result
}
