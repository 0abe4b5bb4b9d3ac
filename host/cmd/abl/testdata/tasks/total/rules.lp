% The sizes add up.
total(A+B) :- size(a,A), size(b,B).
