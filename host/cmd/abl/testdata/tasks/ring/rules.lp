% The distance round a ring fits every rotation of the classes. Only home tells them apart.
place(home) :- size(a,0), size(b,0).
place((A+4*B)\5) :- size(a,A), size(b,B), A+B > 0.
