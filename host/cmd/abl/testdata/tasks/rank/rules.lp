% Nothing here knows of size 3.
next(0,1). next(1,2).
below(2,4).
below(A,B) :- next(A,B), class(size,A).
below(A,C) :- below(A,B), below(B,C).
rises :- size(a,A), size(b,B), below(A,B).
