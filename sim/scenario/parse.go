package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/object"
)

const (
	kind = "Scenario"
	// defaultNamespace is where manifests without one go, and what $NS means.
	defaultNamespace = "default"
)

// Limits, well above real use.
const (
	maxSteps     = 1000
	maxManifests = 2000
	maxRollouts  = 50
)

// Is reports whether the documents are meant as a scenario.
func Is(docs []manifest.Document) bool { return slices.ContainsFunc(docs, isScript) }

func isScript(doc manifest.Document) bool {
	return doc.Object.GetKind() == kind && doc.Object.GetAPIVersion() == ""
}

// Parse reads a Scenario document and the manifests beside it.
func Parse(docs []manifest.Document) (*Scenario, error) {
	s := &Scenario{}
	var script *manifest.Document
	for _, doc := range docs {
		data := bytes.ReplaceAll(object.Marshal(doc.Object.Object), []byte("$NS"), []byte(defaultNamespace))
		var err error
		switch {
		case !isScript(doc):
			err = s.add(doc, data)
		case script != nil:
			err = fmt.Errorf("there is already a Scenario in %s; play one at a time", script)
		default:
			script, err = &doc, s.readScript(data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", doc, err)
		}
	}
	if script == nil {
		return nil, errors.New("no document has kind: Scenario")
	}
	if err := s.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", script, err)
	}
	return s, nil
}

func (s *Scenario) readScript(data []byte) error {
	document := struct {
		Kind string `json:"kind"`
		*Settings
		Script []json.RawMessage `json:"script"`
	}{Settings: &s.Settings}
	if err := decodeStrictly(data, &document); err != nil {
		return err
	}
	if n := len(document.Script); n == 0 || n > maxSteps {
		return fmt.Errorf("script: found %d steps; a script has 1 to %d", n, maxSteps)
	}
	s.Script = make([]Step, len(document.Script))
	for i, step := range document.Script {
		if err := decodeStrictly(step, &s.Script[i]); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

// ParseStep reads one step of a script for the scenario's manifests.
func (s *Scenario) ParseStep(text string) (step Step, err error) {
	data, err := yaml.YAMLToJSONStrict([]byte(text))
	if err == nil {
		err = decodeStrictly(data, &step)
	}
	if err == nil {
		err = cmp.Or(s.validateShape(step), s.validateStep(step))
	}
	return step, err
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("%w; see docs/scenarios.md", fielderror.Error(data, err))
	}
	return nil
}

// add takes a manifest, less what a server would have put in it.
func (s *Scenario) add(doc manifest.Document, data []byte) error {
	var u unstructured.Unstructured
	if err := utiljson.Unmarshal(data, &u.Object); err != nil {
		return err
	}
	if u.GetAPIVersion() == "" || u.GetName() == "" {
		return fmt.Errorf("this %s needs an apiVersion and a metadata.name", u.GetKind())
	}
	for _, field := range []string{"resourceVersion", "uid", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(u.Object, "metadata", field)
	}
	m := Manifest{
		Key:    object.Key{Kind: u.GetKind(), Namespace: cmp.Or(u.GetNamespace(), defaultNamespace), Name: u.GetName()},
		Source: doc.String(), JSON: object.Marshal(u.Object), Held: object.Held(u.GroupVersionKind()),
	}
	if m.Held && object.TypeOf(m.Key.Kind).ClusterScoped {
		m.Key.Namespace = ""
	}
	if twin := s.Manifest(m.Key); twin != nil {
		return fmt.Errorf("%s is also in %s; keep one of the two", m.Key, twin.Source)
	}
	if len(s.Manifests) == maxManifests {
		return fmt.Errorf("a simulation takes at most %d manifests", maxManifests)
	}
	s.Manifests = append(s.Manifests, m)
	return nil
}
