high :- size(a,A), A > 2.
low :- size(a,A), A <= 2.
alike :- size(a,A), size(b,A).
