package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// The bounds on an expression's size. Those on its work are in cost.go.
const (
	maxExpressionBytes = 4096
	maxExpressionNodes = 500
)

// evaluator runs the expressions of one measurement.
type evaluator struct {
	now time.Time
	// parsedNaN is set once asFloat has made a NaN of some text.
	parsedNaN bool
	absence   absence
}

// variables are those of an expression, by name.
type variables = map[string]any

func (e *evaluator) compile(source string, options ...expr.Option) (*vm.Program, error) {
	if len(source) > maxExpressionBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(source), maxExpressionBytes)
	}
	program, err := expr.Compile(source, append(slices.Concat(boundedBuiltins(), options),
		expr.MaxNodes(maxExpressionNodes), expr.Optimize(false),
		expr.Function("now", func(...any) (any, error) { return e.now, nil }, new(func() time.Time)),
		expr.Function("asInt", asInt, new(func(any) int)),
		expr.Function("asFloat", e.asFloat, new(func(any) float64)),
		expr.Function("isNaN", numberTest(math.IsNaN), new(func(any) bool)),
		expr.Function("isInf", numberTest(func(x float64) bool { return math.IsInf(x, 0) }), new(func(any) bool)),
		expr.Function("isNil", func(args ...any) (any, error) { return args[0] == nil, nil }, new(func(any) bool)),
		expr.Function("default", orDefault, new(func(any, any) any)),
	)...)
	return program, inOneLine(err)
}

func (e *evaluator) evaluate(source string, env variables) (any, error) {
	// Metering hides the operands' types, so those are checked without it.
	if _, err := e.compile(source, expr.Env(env)); err != nil {
		return nil, err
	}
	program, err := e.compile(source, slices.Concat(e.absence.options(), newMeter().options(), []expr.Option{expr.Env(env)})...)
	if err != nil {
		return nil, err
	}
	value, err := expr.Run(program, env)
	return value, inOneLine(err)
}

// checkCondition compiles a condition for a result of any type.
func checkCondition(source string) error {
	type anyResult struct {
		Result any `expr:"result"`
	}
	_, err := new(evaluator).compile(source, expr.Env(anyResult{}), expr.AsBool())
	return err
}

// Time evaluates an expression that gives a time, such as now() - duration("5m").
// It has the bounds of a condition.
func Time(expression string, now time.Time) (time.Time, error) {
	value, err := (&evaluator{now: now}).evaluate(expression, variables{})
	at, isTime := value.(time.Time)
	if err == nil && !isTime {
		err = fmt.Errorf("it gives a %T and not a time", value)
	}
	return at, err
}

// inOneLine drops the copy of the source that expr puts under its messages.
func inOneLine(err error) error {
	if at, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s (column %d)", at.Message, at.Column+1)
	}
	return err
}

func number(value any) (float64, error) {
	switch value := value.(type) {
	case float64:
		return value, nil
	case int:
		return float64(value), nil
	case int64:
		return float64(value), nil
	}
	return 0, fmt.Errorf("a %T is not a number", value)
}

func numberTest(test func(float64) bool) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		x, err := number(args[0])
		return test(x), err
	}
}

func asInt(args ...any) (any, error) {
	if text, ok := args[0].(string); ok {
		return strconv.Atoi(text)
	}
	x, err := number(args[0])
	if math.IsNaN(x) || math.Abs(x) >= math.MaxInt64 {
		return nil, fmt.Errorf("%v is not an integer", x)
	}
	return int(x), err
}

func (e *evaluator) asFloat(args ...any) (any, error) {
	text, ok := args[0].(string)
	if !ok {
		return number(args[0])
	}
	x, err := strconv.ParseFloat(text, 64)
	e.parsedNaN = e.parsedNaN || math.IsNaN(x)
	return x, err
}

func orDefault(args ...any) (any, error) {
	if args[0] == nil {
		return args[1], nil
	}
	return args[0], nil
}
