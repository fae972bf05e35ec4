package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/trafficshift/trafficshift/analysis"
)

const (
	defaultWebSeconds = 10
	wholeBody         = "{$}"
)

// webProvider measures with an HTTP request.
type webProvider struct {
	leavesNothing
	connections connections
}

type webConfig struct {
	access
	URL, Method, Body, JSONPath string
	JSONBody                    json.RawMessage
	TimeoutSeconds              int64
}

func (p webProvider) Measure(ctx context.Context, m Measurement) (analysis.Reading, error) {
	config, err := decodeConfig[webConfig](m)
	if err != nil {
		return analysis.Reading{}, err
	}
	ctx, cancel := withTimeout(ctx, config.TimeoutSeconds, defaultWebSeconds)
	defer cancel()
	body, err := p.fetch(ctx, &config)
	if err != nil {
		return analysis.Reading{}, explain(err)
	}
	return pick(body, cmp.Or(config.JSONPath, wholeBody))
}

func (p webProvider) fetch(ctx context.Context, config *webConfig) ([]byte, error) {
	method, body := cmp.Or(config.Method, http.MethodGet), cmp.Or(config.Body, string(config.JSONBody))
	switch {
	case !slices.Contains([]string{http.MethodGet, http.MethodPost, http.MethodPut}, method):
		return nil, fmt.Errorf("method is %q; use GET, POST or PUT", method)
	case config.Body != "" && config.JSONBody != nil:
		return nil, errors.New("body and jsonBody are both set; keep one")
	case body != "" && method == http.MethodGet:
		return nil, errors.New("a GET has no body; set method to POST or PUT")
	}
	request, err := http.NewRequestWithContext(ctx, method, config.URL, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	if config.JSONBody != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	client, err := p.connections.client(ctx, &config.access)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the server answered with the status %d", response.StatusCode)
	}
	return io.ReadAll(response.Body)
}

// pick returns the first value that a JSONPath finds.
func pick(body []byte, path string) (analysis.Reading, error) {
	var document any
	if json.Unmarshal(body, &document) != nil {
		if path != wholeBody {
			return analysis.Reading{}, fmt.Errorf("the answer is not JSON, so jsonPath %q finds nothing", path)
		}
		return analysis.Reading{Value: string(body), Text: string(body)}, nil
	}
	// Text outside braces is a literal, which would pass for the server's answer.
	if !strings.HasPrefix(path, "{") {
		return analysis.Reading{}, fmt.Errorf("jsonPath is %q; put it in braces, as in {$.data.rate}", path)
	}
	query := jsonpath.New("jsonPath")
	if err := query.Parse(path); err != nil {
		return analysis.Reading{}, fmt.Errorf("jsonPath %q: %w", path, err)
	}
	found, err := query.FindResults(document)
	if err != nil {
		return analysis.Reading{}, fmt.Errorf("jsonPath %q: %w", path, err)
	}
	values := slices.Concat(found...)
	if len(values) == 0 {
		return analysis.Reading{}, fmt.Errorf("jsonPath %q finds nothing in the answer", path)
	}
	var value any
	if values[0].IsValid() {
		value = values[0].Interface()
	}
	text, err := json.Marshal(value)
	return analysis.Reading{Value: value, Text: string(text)}, err
}
