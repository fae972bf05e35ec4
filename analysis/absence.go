package analysis

import (
	"math"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// A condition such as result.status != "failed" also holds for an answer that says
// nothing. So what is absent passes only where a condition tests for that.

// noteAbsent has a space, so that no expression can call or hide it.
const noteAbsent = "note absent"

// absence notes whether an expression has used a field or an item that is not there.
type absence struct{ used bool }

func (a *absence) options() []expr.Option {
	return []expr.Option{expr.Patch(a), expr.Function(noteAbsent, func(args ...any) (any, error) {
		a.used = a.used || args[0] == nil
		return args[0], nil
	})}
}

// Visit implements ast.Visitor. It wraps each lookup, and its parent unwraps one that it tests.
func (*absence) Visit(node *ast.Node) {
	for _, tested := range testedForNil(*node) {
		unwrap(tested)
	}
	isLookup := false
	switch n := (*node).(type) {
	case *ast.MemberNode:
		unwrap(&n.Node)
		isLookup = !n.Method
	case *ast.ChainNode:
		unwrap(&n.Node)
		isLookup = true
	case *ast.BuiltinNode:
		isLookup = slices.Contains([]string{"get", "first", "last", "find", "findLast"}, n.Name)
	case *ast.PointerNode:
		isLookup = n.Name == ""
	}
	if isLookup {
		*node = call(noteAbsent, *node)
	}
}

func call(function string, operand ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: []ast.Node{operand}}
}

func unwrap(node *ast.Node) {
	if n, ok := (*node).(*ast.CallNode); ok && isNamed(n.Callee, noteAbsent) {
		*node = n.Arguments[0]
	}
}

func isNamed(node ast.Node, names ...string) bool {
	n, ok := node.(*ast.IdentifierNode)
	return ok && slices.Contains(names, n.Value)
}

// testedForNil returns the operands of which a node asks whether they are there.
func testedForNil(node ast.Node) []*ast.Node {
	switch n := node.(type) {
	case *ast.CallNode:
		if isNamed(n.Callee, "isNil", "default") && len(n.Arguments) > 0 {
			return []*ast.Node{&n.Arguments[0]}
		}
	case *ast.BinaryNode:
		_, leftIsNil := n.Left.(*ast.NilNode)
		_, rightIsNil := n.Right.(*ast.NilNode)
		if n.Operator == "??" {
			return []*ast.Node{&n.Left}
		} else if leftIsNil || rightIsNil {
			return []*ast.Node{&n.Left, &n.Right}
		}
	}
	return nil
}

// testsFor notes which results that say nothing some conditions test for.
type testsFor struct{ nan, empty bool }

func testsIn(sources ...string) (tests testsFor) {
	for _, source := range sources {
		if tree, err := parser.Parse(source); err == nil {
			ast.Walk(&tree.Node, &tests)
		}
	}
	return tests
}

// Visit implements ast.Visitor.
func (t *testsFor) Visit(node *ast.Node) {
	t.nan = t.nan || isNamed(*node, "isNaN")
	for _, tested := range testedForNil(*node) {
		t.empty = t.empty || isPartOfResult(*tested)
	}
	if n, ok := (*node).(*ast.BinaryNode); ok {
		t.empty = t.empty || asksIfEmpty(n.Left, n.Right, n.Operator == "<" || n.Operator == ">=") || asksIfEmpty(n.Right, n.Left, n.Operator == ">" || n.Operator == "<=")
	}
}

// isPartOfResult reports whether a node is result, or a field or an item of that.
func isPartOfResult(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.MemberNode:
		return isPartOfResult(n.Node)
	case *ast.ChainNode:
		return isPartOfResult(n.Node)
	case *ast.BuiltinNode:
		return slices.Contains([]string{"get", "first", "last"}, n.Name) && len(n.Arguments) > 0 && isPartOfResult(n.Arguments[0])
	}
	return isNamed(node, "result")
}

// asksIfEmpty reports whether two sides compare result with nothing, or its length
// with 0. With belowOne, 1 divides the lengths in the same way.
func asksIfEmpty(subject, other ast.Node, belowOne bool) bool {
	switch other := other.(type) {
	case *ast.StringNode:
		return isNamed(subject, "result") && other.Value == ""
	case *ast.ArrayNode:
		return isNamed(subject, "result") && len(other.Nodes) == 0
	case *ast.MapNode:
		return isNamed(subject, "result") && len(other.Pairs) == 0
	case *ast.IntegerNode:
		length, ok := subject.(*ast.BuiltinNode)
		return ok && length.Name == "len" && len(length.Arguments) == 1 && isNamed(length.Arguments[0], "result") && (other.Value == 0 || other.Value == 1 && belowOne)
	}
	return false
}

func hasNaN(result any) bool {
	switch result := result.(type) {
	case float64:
		return math.IsNaN(result)
	case []float64:
		return slices.ContainsFunc(result, math.IsNaN)
	case []any:
		return slices.ContainsFunc(result, hasNaN)
	}
	return false
}

// isEmpty counts a blank body only if a condition reads it: without one, a health
// check's answer is its status. An empty list in JSON is data, as of alerts.
func isEmpty(result any, isRead bool) bool {
	switch result := result.(type) {
	case []float64:
		return len(result) == 0
	case string:
		return isRead && result == ""
	case map[string]any:
		return isRead && len(result) == 0
	}
	return result == nil
}
