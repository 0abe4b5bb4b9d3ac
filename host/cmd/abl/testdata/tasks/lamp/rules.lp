blinks :- sign(a,dot), lit(b).
