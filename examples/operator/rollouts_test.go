package main

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func TestWatchCarriesBadRolloutsAndExpiry(t *testing.T) {
	decoder := rolloutDecoder{lines: bufio.NewReader(strings.NewReader(`{"type": "ADDED", "object": {"metadata": {"name": "web"}, "spec": {"replicas": "two"}}}
		{"type": "ERROR", "object": {"kind": "Status", "status": "Failure", "reason": "Expired", "code": 410}}
`))}

	kind, object, err := decoder.Decode()
	if ro, ok := object.(*v1alpha1.Rollout); err != nil || kind != watch.Added || !ok || ro.Name != "web" || ro.SpecError == nil {
		t.Errorf("got %s %+v, %v; want the Rollout with its SpecError", kind, object, err)
	}
	kind, object, err = decoder.Decode()
	if err != nil || kind != watch.Error || !apierrors.IsResourceExpired(apierrors.FromObject(object)) {
		t.Errorf("got %s %+v, %v; want the expiry, on which the informer lists again", kind, object, err)
	}
	if _, _, err := decoder.Decode(); !errors.Is(err, io.EOF) {
		t.Errorf("got %v at the end, want EOF", err)
	}
}
