% clingo's arithmetic, order and aggregates, for translated programs. What is undefined fails.

binary(Op, A, B, Result) :- integer(A), integer(B), on_integers(Op, A, B, Result).

on_integers(+, A, B, R) :- R is A + B.
on_integers(-, A, B, R) :- R is A - B.
on_integers(*, A, B, R) :- R is A * B.
on_integers(/, A, B, R) :- B =\= 0, R is A // B.
on_integers(\, A, B, R) :- B =\= 0, R is A rem B.
on_integers(**, A, B, R) :- ( B >= 0 -> R is A ^ B ; A =\= 0, R = 0 ).
on_integers(&, A, B, R) :- R is A /\ B.
on_integers(?, A, B, R) :- R is A \/ B.
on_integers(^, A, B, R) :- R is A xor B.

unary(-, A, R) :-
    (   integer(A) -> R is -A
    ;   A = -(Positive) -> R = Positive
    ;   callable(A), A \== '#inf', A \== '#sup', R = -(A)
    ).
unary(~, A, R) :- integer(A), R is \ A.
unary('|', A, R) :- integer(A), R is abs(A).

% Slope * X + Offset is Value.
solved(Slope, Offset, Value, X) :-
    integer(Value),
    (Value - Offset) mod Slope =:= 0,
    X is (Value - Offset) // Slope.

in_range(Low, High, X) :-
    integer(Low), integer(High), ( var(X) -> true ; integer(X) ),
    between(Low, High, X).

related(=, A, B) :- A == B.
related('!=', A, B) :- A \== B.
related(<, A, B) :- before(A, B).
related('<=', A, B) :- \+ before(B, A).
related(>, A, B) :- before(B, A).
related(>=, A, B) :- \+ before(A, B).

before(A, B) :-
    (   integer(A), integer(B) -> A < B
    ;   sort_key(A, KeyA), sort_key(B, KeyB), KeyA @< KeyB
    ).

% The keys' standard order is clingo's order of the terms.
sort_key(Term, Key) :-
    (   Term == '#inf' -> Key = [0]
    ;   Term == '#sup' -> Key = [7]
    ;   integer(Term) -> Key = [1, Term]
    ;   atom(Term) -> Key = [2, Term]
    ;   string(Term) -> Key = [4, Term]
    ;   Term = -(Positive) -> sort_key(Positive, [Rank|Rest]), Next is Rank + 1, Key = [Next|Rest]
    ;   Term =.. [Name|Arguments], length(Arguments, Arity), sort_keys(Arguments, Keys), Key = [5, Arity, Name|Keys]
    ).

sort_keys([], []).
sort_keys([Term|Terms], [Key|Keys]) :- sort_key(Term, Key), sort_keys(Terms, Keys).

aggregated(Op, Tuples, Result) :-
    sort(Tuples, Distinct),
    empty_value(Op, Empty),
    folded(Distinct, Op, Empty, Result).

empty_value(Op, Value) :- ( Op == '#min' -> Value = '#sup' ; Op == '#max' -> Value = '#inf' ; Value = 0 ).

folded([], _, Value, Value).
folded([Tuple|Tuples], Op, SoFar, Result) :-
    ( with_tuple(Op, Tuple, SoFar, Next) -> true ; Next = SoFar ),
    folded(Tuples, Op, Next, Result).

with_tuple('#count', _, N, Next) :- Next is N + 1.
with_tuple('#sum', [W|_], N, Next) :- integer(W), Next is N + W.
with_tuple('#sum+', [W|_], N, Next) :- integer(W), W > 0, Next is N + W.
with_tuple('#min', [W|_], Least, W) :- before(W, Least).
with_tuple('#max', [W|_], Greatest, W) :- before(Greatest, W).

