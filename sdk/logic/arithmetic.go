package logic

import "math"

// Apply computes a binary operation as clingo does, where division rounds towards zero. The
// result is undefined after a division by zero. One that does not fit a Number has overflowed,
// and may not be exact.
func (op Operator) Apply(left, right Number) (result int64, defined bool) {
	a, b := int64(left), int64(right)
	switch op {
	case Plus:
		return a + b, true
	case Minus:
		return a - b, true
	case Times:
		return a * b, true
	case Divide, Modulo:
		if b == 0 {
			return 0, false
		} else if op == Divide {
			return a / b, true
		}
		return a % b, true
	case Power:
		if b < 0 {
			return 0, a != 0
		}
		return int64(max(-1<<32, min(1<<32, math.Round(math.Pow(float64(a), float64(b)))))), true
	case BitAnd:
		return a & b, true
	case BitOr:
		return a | b, true
	default:
		return a ^ b, true
	}
}

// ApplyUnary is Apply for Minus, Complement and Absolute, which are always defined on numbers.
func (op Operator) ApplyUnary(operand Number) int64 {
	switch n := int64(operand); op {
	case Minus:
		return -n
	case Complement:
		return ^n
	default:
		return max(n, -n)
	}
}

// Fits reports whether an integer can be a Number.
func Fits(n int64) bool { return n == int64(int32(n)) }
