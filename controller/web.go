package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/internal/providers"
)

const defaultWebTimeout = 10 * time.Second

// webProvider measures with an HTTP request.
type webProvider struct {
	asksAServer
	connections connections
}

func (p webProvider) Measure(ctx context.Context, m Measurement) (analysis.Reading, error) {
	config, err := providers.Decode[providers.Web](m.Config)
	if err != nil {
		return analysis.Reading{}, err
	}
	ctx, cancel := withTimeout(ctx, seconds(config.TimeoutSeconds), defaultWebTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, config.Method, config.URL, strings.NewReader(cmp.Or(config.Body, string(config.JSONBody))))
	if err != nil {
		return analysis.Reading{}, explain(err)
	}
	if config.JSONBody != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	body, err := p.connections.fetch(request, &config.Access)
	if err != nil {
		return analysis.Reading{}, err
	}
	m.turn.toDecode()
	var document any
	if json.Unmarshal(body, &document) != nil {
		text := string(body)
		return analysis.Reading{Value: text, Text: text}, nil
	}
	value, err := config.Pick(document)
	if err != nil {
		return analysis.Reading{}, fmt.Errorf("jsonPath %q: %w", config.JSONPath, err)
	}
	text, err := json.Marshal(value)
	return analysis.Reading{Value: value, Text: string(text)}, err
}
