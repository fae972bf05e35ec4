package jsonpath

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/client-go/util/jsonpath"
)

const (
	// maxRepeats bounds how often a path can find one value, since client-go
	// bounds neither its time nor its memory.
	maxRepeats = 4096
	// depth is about how many ancestors a value has, from each of which ".." finds it.
	depth = 16
)

var operators = []string{"exists", "==", "!=", "<", "<=", ">", ">="}

// check refuses what client-go parses but is no path. It would find nothing or a
// constant, and a scenario's condition could hold by mistake.
func check(braced string) error {
	parser, err := jsonpath.Parse("", braced)
	if err != nil {
		return err
	}
	repeats := 1
	return checkNodes(parser.Root.Nodes, false, &repeats)
}

func checkNodes(nodes []jsonpath.Node, inFilter bool, repeats *int) error {
	for _, node := range nodes {
		var err error
		switch node := node.(type) {
		case *jsonpath.FieldNode, *jsonpath.WildcardNode:
		case *jsonpath.ListNode:
			err = checkNodes(node.Nodes, inFilter, repeats)
		case *jsonpath.RecursiveNode:
			*repeats *= depth
		case *jsonpath.UnionNode:
			*repeats *= len(node.Nodes)
			for _, choice := range node.Nodes {
				err = cmp.Or(err, checkNodes(choice.Nodes, inFilter, repeats))
			}
		case *jsonpath.ArrayNode:
			if !node.Params[0].Known && node.Params[1].Derived {
				err = errors.New("[] is no index, slice, quoted name or filter")
			}
		case *jsonpath.FilterNode:
			if !slices.Contains(operators, node.Operator) {
				return fmt.Errorf("a filter has no operator %s", node.Operator)
			}
			err = checkNodes([]jsonpath.Node{node.Left, node.Right}, true, repeats)
		default:
			if !inFilter || node.Type() == jsonpath.NodeIdentifier {
				err = errors.New("it has a keyword or bare text, and templates are not supported")
			}
		}
		if err != nil {
			return err
		}
		if *repeats > maxRepeats {
			return errors.New("it has too many unions and recursive descents")
		}
	}
	return nil
}
