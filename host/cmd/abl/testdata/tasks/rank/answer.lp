rises :- size(a,A), size(b,B), A < B.
