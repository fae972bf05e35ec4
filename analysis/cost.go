package analysis

import (
	"errors"
	"reflect"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

const (
	// maxCost is how many values an expression may pass to its operators and
	// functions. Eight bytes of text count as one.
	maxCost = 1_000_000
	// The names have a space, so that no expression can call or hide them.
	chargeOperand = "charge operand"
	chargeText    = "charge text"
	chargePattern = "charge pattern"
)

var errTooCostly = errors.New("it does too much work; simplify it, or ask for a smaller result")

// meter bounds an expression's work, as expr bounds only its memory. A loop
// pays for its list each time that it starts, so nested loops pay the product.
type meter struct {
	left int
	// subject is what the last operand cost.
	subject int
}

func newMeter() *meter { return &meter{left: maxCost} }

func (m *meter) options() []expr.Option {
	return []expr.Option{
		expr.Patch(m),
		expr.Function(chargeOperand, func(args ...any) (any, error) {
			before := m.left
			m.charge(reflect.ValueOf(args[0]))
			m.subject = before - m.left
			return args[0], m.err()
		}),
		// Taking the length or a part of a list is free, but not of a text.
		expr.Function(chargeText, func(args ...any) (any, error) {
			text, _ := args[0].(string)
			m.charge(reflect.ValueOf(text))
			return args[0], m.err()
		}),
		// A match takes as long as the text times the pattern.
		expr.Function(chargePattern, func(args ...any) (any, error) {
			pattern, _ := args[0].(string)
			m.left -= max(m.subject, len(pattern)/8) * len(pattern)
			return args[0], m.err()
		}),
	}
}

func (m *meter) err() error {
	if m.left < 0 {
		return errTooCostly
	}
	return nil
}

// Visit implements ast.Visitor. It sends operands through the meter.
func (*meter) Visit(node *ast.Node) {
	through := func(function string, operand ast.Node) ast.Node {
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: []ast.Node{operand}}
	}
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if n.Operator == "matches" {
			n.Left, n.Right = through(chargeOperand, n.Left), through(chargePattern, n.Right)
		} else {
			n.Left, n.Right = through(chargeOperand, n.Left), through(chargeOperand, n.Right)
		}
	case *ast.BuiltinNode:
		for i, argument := range n.Arguments {
			if _, isPredicate := argument.(*ast.PredicateNode); n.Name == "len" {
				n.Arguments[i] = through(chargeText, argument)
			} else if !isPredicate {
				n.Arguments[i] = through(chargeOperand, argument)
			}
		}
	case *ast.CallNode:
		for i, argument := range n.Arguments {
			n.Arguments[i] = through(chargeText, argument)
		}
	case *ast.MemberNode:
		if _, isName := n.Property.(*ast.StringNode); !isName {
			n.Property = through(chargeText, n.Property)
		}
	case *ast.SliceNode:
		n.Node = through(chargeText, n.Node)
	case *ast.PairNode:
		n.Key = through(chargeText, n.Key)
	}
}

func (m *meter) charge(value reflect.Value) {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	m.left--
	switch value.Kind() {
	case reflect.String:
		m.left -= value.Len() / 8
	case reflect.Slice:
		for i := 0; i < value.Len() && m.left >= 0; i++ {
			m.charge(value.Index(i))
		}
	case reflect.Map:
		for entry := value.MapRange(); m.left >= 0 && entry.Next(); {
			m.charge(entry.Value())
		}
	}
}
