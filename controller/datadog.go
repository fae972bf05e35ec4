package controller

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/providers"
)

// datadogProvider measures with a query of Datadog's metrics.
type datadogProvider struct {
	asksAServer
	connections connections
	secret      func(ctx context.Context, namespace, name string) (map[string][]byte, error)
	// namespace is the controller's own, if that is known.
	namespace string
}

// datadogAccount comes whole from one place, so no tenant can send another's keys to a server of its own.
type datadogAccount struct{ address, apiKey, appKey string }

func (p datadogProvider) Measure(ctx context.Context, m Measurement) (analysis.Reading, error) {
	config, err := providers.Decode[providers.Datadog](m.Config)
	if err != nil {
		return analysis.Reading{}, err
	}
	account, err := p.account(ctx, config, m.Run.Namespace)
	if err != nil {
		return analysis.Reading{}, err
	}
	m.hide(account.apiKey, account.appKey)
	timeout, _ := time.ParseDuration(config.RequestTimeout) // Both have been validated.
	window, _ := time.ParseDuration(config.Interval)
	ctx, cancel := withTimeout(ctx, timeout, defaultWebTimeout)
	defer cancel()

	now, ask, read := time.Now(), seriesRequest, readSeries
	if config.APIVersion == "v2" {
		ask, read = scalarRequest, readScalar
	}
	request, err := ask(ctx, strings.TrimSuffix(account.address, "/"), config, now.Add(-window), now)
	if err != nil {
		return analysis.Reading{}, explain(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("DD-API-KEY", account.apiKey)
	request.Header.Set("DD-APPLICATION-KEY", account.appKey)
	body, err := p.connections.fetch(request, &providers.Access{})
	if err != nil {
		return analysis.Reading{}, err
	}
	m.turn.toDecode()
	return read(body)
}

func (p datadogProvider) account(ctx context.Context, config *providers.Datadog, runNamespace string) (datadogAccount, error) {
	ref, namespace := config.SecretRef, p.namespace
	if env := (datadogAccount{os.Getenv("DD_ADDRESS"), os.Getenv("DD_API_KEY"), os.Getenv("DD_APP_KEY")}); ref.Name == "" && env.address != "" && env.apiKey != "" && env.appKey != "" {
		return env, nil
	}
	if ref.Namespaced {
		namespace = runNamespace
	} else if namespace == "" {
		return datadogAccount{}, errors.New("the controller does not know its own namespace; set secretRef.namespaced, or give it --secrets-namespace")
	}
	name := cmp.Or(ref.Name, "datadog")
	data, err := p.secret(ctx, namespace, name)
	value := func(key string) string { return strings.TrimSpace(string(data[key])) }
	account := datadogAccount{cmp.Or(value("address"), "https://api.datadoghq.com"), value("api-key"), value("app-key")}
	if err == nil && (account.apiKey == "" || account.appKey == "") {
		err = fmt.Errorf("there is no api-key or no app-key in Secret %s/%s; add both", namespace, name)
	}
	return account, err
}

func seriesRequest(ctx context.Context, address string, config *providers.Datadog, from, to time.Time) (*http.Request, error) {
	query := url.Values{"query": {config.Query}, "from": {strconv.FormatInt(from.Unix(), 10)}, "to": {strconv.FormatInt(to.Unix(), 10)}}
	return http.NewRequestWithContext(ctx, http.MethodGet, address+"/api/v1/query?"+query.Encode(), nil)
}

func scalarRequest(ctx context.Context, address string, config *providers.Datadog, from, to time.Time) (*http.Request, error) {
	named, queries, formulas := config.Queries, []map[string]string{}, []map[string]string{}
	if config.Query != "" {
		named = map[string]string{"query": config.Query}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		queries = append(queries, map[string]string{"data_source": "metrics", "name": name, "query": named[name], "aggregator": cmp.Or(config.Aggregator, "last")})
	}
	if config.Formula != "" {
		formulas = append(formulas, map[string]string{"formula": config.Formula})
	}
	body := edit.JSON(map[string]any{"data": map[string]any{
		"type": "scalar_request", "attributes": map[string]any{"from": from.UnixMilli(), "to": to.UnixMilli(), "queries": queries, "formulas": formulas},
	}})
	return http.NewRequestWithContext(ctx, http.MethodPost, address+"/api/v2/query/scalar", bytes.NewReader(body))
}

// noData is a result of nil, which passes only a condition that tests for it.
func noData() analysis.Reading { return analysis.Reading{Text: "[]"} }

func numberReading(value float64) analysis.Reading {
	return analysis.Reading{Value: value, Text: strconv.FormatFloat(value, 'f', -1, 64)}
}

// readSeries returns the first series' last point that has a value. A null is no 0.
func readSeries(body []byte) (analysis.Reading, error) {
	var answer struct {
		Status, Error string
		Series        []struct{ Pointlist [][2]*float64 }
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return noData(), fmt.Errorf("the answer is not Datadog's: %w", err)
	}
	if answer.Status == "error" || answer.Error != "" {
		return noData(), fmt.Errorf("the query failed: %s", answer.Error)
	}
	if len(answer.Series) > 0 {
		for _, point := range slices.Backward(answer.Series[0].Pointlist) {
			if point[1] != nil {
				return numberReading(*point[1]), nil
			}
		}
	}
	return noData(), nil
}

// readScalar returns the first number or, if the query has groups, all the numbers.
func readScalar(body []byte) (analysis.Reading, error) {
	var answer struct {
		Errors json.RawMessage
		Data   struct {
			Errors     json.RawMessage
			Attributes struct {
				Columns []struct {
					Type   string
					Values json.RawMessage
				}
			}
		}
	}
	err := json.Unmarshal(body, &answer)
	for _, failure := range []json.RawMessage{answer.Errors, answer.Data.Errors} {
		if !slices.Contains([]string{"", "null", `""`, "[]"}, string(failure)) {
			return noData(), fmt.Errorf("the query failed, at least in part: %s", failure)
		}
	}
	var numbers []*float64
	var tags [][]string
	grouped := false
	for _, column := range answer.Data.Attributes.Columns {
		var more [][]string
		switch {
		case column.Type == "group":
			err, grouped = errors.Join(err, json.Unmarshal(column.Values, &more)), true
			tags = append(tags, make([][]string, max(0, len(more)-len(tags)))...)
			for row := range more {
				tags[row] = append(tags[row], more[row]...)
			}
		case numbers == nil && (column.Type == "" || column.Type == "number"):
			err = errors.Join(err, json.Unmarshal(column.Values, &numbers))
		}
	}
	if err != nil {
		return noData(), fmt.Errorf("the answer is not Datadog's: %w", err)
	}
	return readingOfColumn(numbers, tags, grouped), nil
}

// readingOfColumn lists the groups highest first, as a status keeps only the start.
func readingOfColumn(numbers []*float64, tags [][]string, grouped bool) analysis.Reading {
	type group struct {
		Name  string  `json:"name"`
		Value float64 `json:"value"`
	}
	var values []float64
	var groups []group
	for row, number := range numbers {
		if number == nil {
			continue
		}
		if values = append(values, *number); row < len(tags) {
			groups = append(groups, group{strings.Join(tags[row], ","), *number})
		}
	}
	switch {
	case values == nil:
		return noData()
	case !grouped:
		return numberReading(values[0])
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.Value, a.Value) })
	for len(groups) > 0 && len(edit.JSON(groups[:min(len(groups), maxGroupsShown)])) > analysis.MaxShown {
		groups = groups[:min(len(groups), maxGroupsShown)-1]
	}
	return analysis.Reading{
		Value: values, Text: string(edit.JSON(values)),
		Metadata: map[string]string{"groups": string(edit.JSON(groups[:min(len(groups), maxGroupsShown)]))},
	}
}

const maxGroupsShown = 50
