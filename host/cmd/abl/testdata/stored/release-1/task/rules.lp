% Nothing here knows of a size between medium and huge.
next(small,medium).
below(medium,huge).
below(A,B) :- next(A,B).
below(A,C) :- below(A,B), below(B,C).
rises :- size(a,A), size(b,B), below(A,B).
