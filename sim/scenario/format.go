package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/sim/object"
)

// String returns the step as a script has it: "images: {web:v1: {never: true}}".
func (s Step) String() string {
	if s.Rollout != "" || s.Cascade != "" {
		return flow(s)
	}
	return strings.TrimSuffix(strings.TrimPrefix(flow(s), "{"), "}")
}

// File returns the scenario as a file that [Parse] reads.
func (s *Scenario) File() ([]byte, error) {
	file := bytes.NewBufferString("kind: " + kind + "\n")
	settings, err := yaml.Marshal(s.Settings)
	if err != nil {
		return nil, err
	}
	file.Write(bytes.TrimPrefix(settings, []byte("{}\n")))
	file.WriteString("script:\n")
	for _, step := range s.Script {
		fmt.Fprintf(file, "  - %s\n", step)
	}
	for _, m := range s.Manifests {
		document, err := yaml.JSONToYAML(m.JSON)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(file, "---\n%s", document)
	}
	return file.Bytes(), nil
}

var (
	jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[:,]`)
	// A word needs no quotes in YAML, unless it reads as another type.
	word = regexp.MustCompile(`^[\w./]([\w./:-]*[\w./])?$`)
)

// flow returns a value as YAML on one line, in the order of its fields.
func flow(value any) string {
	return jsonToken.ReplaceAllStringFunc(string(object.Marshal(value)), func(token string) string {
		var text string
		if json.Unmarshal([]byte(token), &text) != nil {
			return token + " "
		}
		if !word.MatchString(text) {
			return strconv.Quote(text)
		}
		if read, err := yaml.YAMLToJSON([]byte(text)); err == nil && string(read) == token {
			return text
		}
		return token
	})
}
