package bounded_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/bounded"
)

func TestOnlyCostlyQuantitiesAreRefused(t *testing.T) {
	for value, refused := range map[string]bool{
		`"1e-999999999"`: true, `1e-999999999`: true, `"1E+999999999"`: true, "\"\u00a0-.5e0100 \"": true,
		`"1` + strings.Repeat("0", 1<<20) + `Ki"`: true,
		`"500m"`: false, `"1e99"`: false, `"1e-009"`: false, `"2E"`: false, `0.5`: false,
	} {
		var c corev1.Container
		_, err := bounded.Unmarshal([]byte(`{"name": "\"\\", "tty": true, "Resources": {"LIMITS": {"cpu": `+value+`}}}`), &c)
		if (err != nil) != refused || c.Name != `"\` {
			t.Errorf("%.20s: got %v and the name %q, want refused = %t", value, err, c.Name, refused)
		}
	}
}

func TestTextThatLooksLikeAQuantityStays(t *testing.T) {
	var pod corev1.PodSpec
	_, err := bounded.Unmarshal([]byte(`{"nodeSelector": {"1e23456": "1e-999999999"}}`), &pod)
	if err != nil || len(pod.NodeSelector) != 1 || pod.NodeSelector["1e23456"] != "1e-999999999" {
		t.Errorf("got %v, %v", pod.NodeSelector, err)
	}
}

func TestIsDeeper(t *testing.T) {
	for data, want := range map[string]bool{`[[1], {"a": 1}]`: false, `[[[1]]]`: true, `[["[[\"[["]]`: false, `["\\", [[1]]]`: true} {
		if got := bounded.IsDeeper([]byte(data), 2); got != want {
			t.Errorf("%s: got %t", data, got)
		}
	}
}
