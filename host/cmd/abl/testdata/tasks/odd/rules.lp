odd :- lit(a), not lit(b).
odd :- not lit(a), lit(b).
