package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	prometheusv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/providers"
)

const defaultPrometheusTimeout = 30 * time.Second

// prometheusProvider measures with a PromQL query.
type prometheusProvider struct {
	asksAServer
	connections connections
	// address is for the metrics that have none.
	address string
}

func (p prometheusProvider) Measure(ctx context.Context, m Measurement) (analysis.Reading, error) {
	config, err := providers.Decode[providers.Prometheus](m.Config)
	if err != nil {
		return analysis.Reading{}, err
	}
	if config.Authentication.SigV4 != (SigV4{}) && p.connections.sign == nil {
		// An Error would abort an update that nothing has found bad.
		return analysis.Reading{Phase: v1alpha1.AnalysisInconclusive, Message: "this controller lacks authentication.sigv4; use a signing proxy, or give it a signer"}, nil
	}
	ctx, cancel := withTimeout(ctx, seconds(config.Timeout), defaultPrometheusTimeout)
	defer cancel()
	value, warnings, err := p.query(ctx, config, m.turn)
	if err != nil {
		return analysis.Reading{}, explain(err)
	}
	reading, err := readingOf(value)
	if len(warnings) > 0 {
		reading.Metadata = map[string]string{"warnings": strings.Join(warnings, "; ")}
	}
	// A warning says that a store or some samples were left out. Older servers put advice there too.
	if i := slices.IndexFunc(warnings, func(warning string) bool { return !strings.HasPrefix(warning, "PromQL info") }); i >= 0 {
		err = fmt.Errorf("%w: %s", errPartial, warnings[i])
	}
	return reading, err
}

var errPartial = errors.New("the answer is partial")

func (p prometheusProvider) query(ctx context.Context, config *providers.Prometheus, turn *turn) (model.Value, prometheusv1.Warnings, error) {
	address := cmp.Or(config.Address, p.address)
	if address == "" {
		return nil, nil, errors.New("address is empty; give the metric one, or the controller a default")
	}
	httpClient, err := p.connections.client(ctx, &config.Access)
	if err != nil {
		return nil, nil, err
	}
	client, err := api.NewClient(api.Config{Address: address, Client: httpClient})
	if err != nil {
		return nil, nil, err
	}
	queries, now, q := prometheusv1.NewAPI(wholeAnswers{client, turn}), time.Now(), config.RangeQuery
	if q == nil {
		return queries.Query(ctx, config.Query, now)
	}
	start, startErr := analysis.Time(q.Start, now)
	end, endErr := analysis.Time(q.End, now)
	step, stepErr := time.ParseDuration(q.Step)
	if err := errors.Join(startErr, endErr, stepErr); err != nil {
		return nil, nil, fmt.Errorf("rangeQuery: %w", err)
	}
	return queries.QueryRange(ctx, config.Query, prometheusv1.Range{Start: start, End: end, Step: step})
}

// wholeAnswers has an answer wait for its turn to be decoded, and refuses one that
// VictoriaMetrics marks as partial.
type wholeAnswers struct {
	api.Client
	turn *turn
}

func (c wholeAnswers) Do(ctx context.Context, request *http.Request) (*http.Response, []byte, error) {
	response, body, err := c.Client.Do(ctx, request)
	// After some other statuses the request is sent again, as a GET.
	if err != nil || response.StatusCode/100 != 2 {
		return response, body, err
	}
	c.turn.toDecode()
	var answer struct{ IsPartial bool }
	if json.Unmarshal(body, &answer) == nil && answer.IsPartial {
		err = errPartial
	}
	return response, body, err
}

// readingOf makes a float of a scalar, and one list of the samples of a vector or a matrix.
func readingOf(value model.Value) (analysis.Reading, error) {
	// A native histogram has no float, and would be read as 0 or not at all.
	errHistogram := errors.New("the query gives histograms; make numbers of them, as with histogram_quantile")
	samples := []float64{}
	switch value := value.(type) {
	case *model.Scalar:
		return numberReading(float64(value.Value)), nil
	case model.Vector:
		for _, sample := range value {
			if sample.Histogram != nil {
				return analysis.Reading{}, errHistogram
			}
			samples = append(samples, float64(sample.Value))
		}
	case model.Matrix:
		for _, series := range value {
			if len(series.Histograms) > 0 {
				return analysis.Reading{}, errHistogram
			}
			for _, sample := range series.Values {
				samples = append(samples, float64(sample.Value))
			}
		}
	default:
		return analysis.Reading{}, errors.New("the query gives no scalar, vector or matrix")
	}
	texts := make([]string, len(samples))
	for i, sample := range samples {
		texts[i] = strconv.FormatFloat(sample, 'f', -1, 64)
	}
	return analysis.Reading{Value: samples, Text: "[" + strings.Join(texts, ",") + "]"}, nil
}
