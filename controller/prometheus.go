package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	prometheusv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/trafficshift/trafficshift/analysis"
)

const defaultPrometheusSeconds = 30

// prometheusProvider measures with a PromQL query.
type prometheusProvider struct {
	leavesNothing
	connections connections
	// address is for the metrics that have none.
	address string
}

type prometheusConfig struct {
	access
	Address, Query string
	Timeout        int64
	RangeQuery     *rangeQuery
}

type rangeQuery struct{ Start, End, Step string }

func (p prometheusProvider) Measure(ctx context.Context, m Measurement) (analysis.Reading, error) {
	config, err := decodeConfig[prometheusConfig](m)
	if err != nil {
		return analysis.Reading{}, err
	}
	ctx, cancel := withTimeout(ctx, config.Timeout, defaultPrometheusSeconds)
	defer cancel()
	value, warnings, err := p.query(ctx, &config)
	if err != nil {
		return analysis.Reading{}, explain(err)
	}
	reading, err := readingOf(value)
	if len(warnings) > 0 {
		reading.Metadata = map[string]string{"warnings": strings.Join(warnings, "; ")}
	}
	return reading, err
}

func (p prometheusProvider) query(ctx context.Context, config *prometheusConfig) (model.Value, prometheusv1.Warnings, error) {
	address := cmp.Or(config.Address, p.address)
	if address == "" {
		return nil, nil, errors.New("address is empty; give the metric one, or the controller a default")
	}
	httpClient, err := p.connections.client(ctx, &config.access)
	if err != nil {
		return nil, nil, err
	}
	client, err := api.NewClient(api.Config{Address: address, Client: httpClient})
	if err != nil {
		return nil, nil, err
	}
	if config.RangeQuery == nil {
		return prometheusv1.NewAPI(client).Query(ctx, config.Query, time.Now())
	}
	period, err := config.RangeQuery.at(time.Now())
	if err != nil {
		return nil, nil, err
	}
	return prometheusv1.NewAPI(client).QueryRange(ctx, config.Query, period)
}

func (q *rangeQuery) at(now time.Time) (period prometheusv1.Range, err error) {
	if period.Start, err = analysis.Time(q.Start, now); err != nil {
		return period, fmt.Errorf(`rangeQuery.start: %w; write a time such as now() - duration("5m")`, err)
	}
	if period.End, err = analysis.Time(q.End, now); err != nil {
		return period, fmt.Errorf("rangeQuery.end: %w; write a time such as now()", err)
	}
	if period.Step, err = time.ParseDuration(q.Step); err != nil {
		return period, fmt.Errorf("rangeQuery.step is %q; write a duration such as 1m", q.Step)
	}
	return period, nil
}

// readingOf makes a float of a scalar, and one list of the samples of a vector or a matrix.
func readingOf(value model.Value) (analysis.Reading, error) {
	// A native histogram has no float, and would be read as 0 or not at all.
	errHistogram := errors.New("the query gives histograms; make numbers of them, as with histogram_quantile")
	samples := []float64{}
	switch value := value.(type) {
	case *model.Scalar:
		return analysis.Reading{Value: float64(value.Value), Text: value.Value.String()}, nil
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
