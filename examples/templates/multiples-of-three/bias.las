% mystery may be defined by any properties of the two digits, or by their negations.
#modeh(mystery).

#modeb(2, multiple(const(slot), const(divisor))).
#modeb(2, even_digit(const(slot))).
#modeb(2, odd_digit(const(slot))).
#modeb(2, prime(const(slot))).
#modeb(2, square(const(slot))).
#modeb(2, small(const(slot))).
#modeb(2, large(const(slot))).

#constant(slot, a).
#constant(slot, b).
#constant(divisor, 2).
#constant(divisor, 3).
#constant(divisor, 4).
#constant(divisor, 5).
