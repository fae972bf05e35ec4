package analysis

import (
	"errors"
	"reflect"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

const (
	// maxCost is how many values an expression may pass to its operators and
	// functions. Eight bytes of text count as one.
	maxCost = 1_000_000
	// maxDepth is how deeply those values may nest.
	maxDepth = 100
	// The names have a space, so that no expression can call or hide them.
	chargeOperand = "charge operand"
	chargeText    = "charge text"
	chargePattern = "charge pattern"
)

var errTooCostly = errors.New("it does too much work; simplify it, or ask for a smaller result")

// boundedBuiltins leaves an expression those of expr's functions whose work and result
// the meter bounds. One that a later expr adds is off until it is listed.
func boundedBuiltins() []expr.Option {
	options := []expr.Option{expr.DisableAllBuiltins()}
	for name := range strings.FieldsSeq(`
		all none any one filter map find findIndex findLast findLastIndex count sum groupBy sortBy reduce
		len type abs ceil floor round int float string max min mean median duration date
		trim trimPrefix trimSuffix upper lower split splitAfter replace join indexOf lastIndexOf hasPrefix hasSuffix
		fromJSON toBase64 fromBase64 first last get take keys values toPairs fromPairs reverse concat flatten sort
		bitand bitor bitxor bitnand bitshl bitshr bitushr bitnot`) {
		options = append(options, expr.EnableBuiltin(name))
	}
	return options
}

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
			m.charge(reflect.ValueOf(args[0]), 0)
			m.subject = before - m.left
			return args[0], m.err()
		}),
		// Taking the length or a part of a list is free, but not of a text.
		expr.Function(chargeText, func(args ...any) (any, error) {
			text, _ := args[0].(string)
			m.charge(reflect.ValueOf(text), 0)
			return args[0], m.err()
		}),
		// A match, a join or a replacement costs the last operand times this text.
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
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if n.Operator == "matches" {
			n.Left, n.Right = call(chargeOperand, n.Left), call(chargePattern, n.Right)
		} else {
			n.Left, n.Right = call(chargeOperand, n.Left), call(chargeOperand, n.Right)
		}
	case *ast.BuiltinNode:
		for i, argument := range n.Arguments {
			switch _, isPredicate := argument.(*ast.PredicateNode); {
			case n.Name == "len", n.Name == "replace" && i == 1:
				n.Arguments[i] = call(chargeText, argument)
			case n.Name == "join" && i == 1, n.Name == "replace" && i == 2:
				n.Arguments[i] = call(chargePattern, argument)
			case !isPredicate:
				n.Arguments[i] = call(chargeOperand, argument)
			}
		}
		// It makes a value of every few bytes.
		if n.Name == "fromJSON" {
			*node = call(chargeOperand, n)
		}
	case *ast.CallNode:
		for i, argument := range n.Arguments {
			if !isNamed(n.Callee, noteAbsent) {
				n.Arguments[i] = call(chargeText, argument)
			}
		}
	case *ast.MemberNode:
		if _, isName := n.Property.(*ast.StringNode); !isName {
			n.Property = call(chargeText, n.Property)
		}
	case *ast.SliceNode:
		n.Node = call(chargeText, n.Node)
	case *ast.PairNode:
		n.Key = call(chargeText, n.Key)
	}
}

func (m *meter) charge(value reflect.Value, depth int) {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if m.left--; depth > maxDepth {
		m.left = -1
	}
	switch value.Kind() {
	case reflect.String:
		m.left -= value.Len() / 8
	case reflect.Slice:
		for i := 0; i < value.Len() && m.left >= 0; i++ {
			m.charge(value.Index(i), depth+1)
		}
	case reflect.Map:
		for entry := value.MapRange(); m.left >= 0 && entry.Next(); {
			m.charge(entry.Key(), depth+1)
			m.charge(entry.Value(), depth+1)
		}
	}
}
