package manifest

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Braces alone prove nothing: analyses have "{{args.name}}", and annotations
// carry the templates of other programs.
var (
	// goAction is enough to explain a file that does not parse.
	goAction = regexp.MustCompile(`(?m)^[^#\n]*?(\{\{-?\s*(?:[.$]|/\*|(?:if|range|with|include|template|define|toYaml|tpl|default|required|printf)\s).*)`)
	// helmAction is Helm's beyond doubt, even inside a string.
	helmAction = regexp.MustCompile(`\{\{-?\s*(?:include\s+"|[^{}]*\.(?:Values|Release|Chart)\.)[^{}]*\}\}`)
)

func unrendered(action string) string {
	return fmt.Sprintf(`found %.60q, so this is an unrendered Helm template; pass the output of "helm template" instead`, action)
}

// findAction returns an error that names the first template action, if any.
func findAction(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !bytes.Contains(line, []byte("{{")) {
			continue
		}
		if match := goAction.FindSubmatch(line); match != nil {
			return fmt.Errorf("line %d: %s", number, unrendered(string(bytes.TrimSpace(match[1]))))
		}
	}
	return nil
}

// checkRendered finds the templates that happen to be valid YAML.
func checkRendered(path *fieldPath, object *unstructured.Unstructured) error {
	if object.GetKind() == "ConfigMap" {
		return nil // These hold templates on purpose: Istio's injector has one.
	}
	return checkStrings(path, object.Object)
}

func checkStrings(path *fieldPath, value any) error {
	switch value := value.(type) {
	case string:
		if action := helmAction.FindString(value); action != "" {
			return path.error(unrendered(action))
		}
	case []any:
		for i, item := range value {
			if err := checkStrings(path.item(i), item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if err := checkStrings(path.member(key), value[key]); err != nil {
				return err
			}
		}
	}
	return nil
}
