% The target may be any of these operations on the two digits, or one of the digits itself.
#modeh(sum(var(number))).
#modeb(2, digit(const(slot), var(number)), (positive)).
#modeb(1, plus(var(number), var(number), var(number)), (positive)).
#modeb(1, minus(var(number), var(number), var(number)), (positive)).
#modeb(1, times(var(number), var(number), var(number)), (positive)).
#modeb(1, larger(var(number), var(number), var(number)), (positive)).
#modeb(1, smaller(var(number), var(number), var(number)), (positive)).

#constant(slot, a).
#constant(slot, b).
#maxv(3).
