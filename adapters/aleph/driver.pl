% Calls Aleph on the task that is loaded after this file, and prints lines of "abl KEY VALUE".

:- multifile abl_recall/2, abl_distinct/1, abl_single/1, abl_types/2, abl_open_heads/0.

abl_main :-
    aleph:aleph_version(Version),
    current_prolog_flag(version_data, swi(Major, Minor, Patch, _)),
    format("abl version ~w on SWI-Prolog ~d.~d.~d~n", [Version, Major, Minor, Patch]),
    abl_seconds(Seconds),
    set_random(seed(1)),
    open_null_stream(Nowhere),  % no setting silences the trace
    setup_call_cleanup(
        set_output(Nowhere),
        catch((call_with_time_limit(Seconds, induce(_)), Verdict = finished), time_limit_exceeded, Verdict = timeout),
        set_output(user_output)),
    % induce/1 leaves an empty theory unbound, and returns nothing when it is interrupted.
    findall(Number-Clause, ('$aleph_global'(theory, theory(Number, _, Clause, _, _)), Number > 0), Theory),
    keysort(Theory, Sorted),
    forall(member(_-Clause, Sorted), (numbervars(Clause, 0, _), format("abl clause ~q .~n", [Clause]))),
    format("abl verdict ~w~n", [Verdict]).

% A clause that breaks a limit of the bias, as its extensions then do too.
abl_excluded((_ :- Body)) :-
    comma_list(Body, Literals),
    (   abl_recall(Name, Most),
        aggregate_all(count, (member(Literal, Literals), functor(Literal, Name, _)), Count),
        Count > Most
    ;   member(Literal, Literals),
        Literal =.. [Name, A, B],
        A == B,
        abl_distinct(Name)
    ).
abl_excluded((Head :- Body)) :-
    abl_single(Type),
    abl_variables_of(Type, (Head, Body), [_, _|_]).

% A clause that may be extended, but not accepted as it is.
abl_unfinished(Head, Body) :-
    \+ abl_open_heads,
    term_variables(Body, Bound),
    term_variables(Bound-Head, All),
    All \== Bound.
abl_unfinished(Head, Body) :-
    abl_single(Type),
    abl_variables_of(Type, (Head, Body), []).

abl_variables_of(Type, Conjunction, Variables) :-
    comma_list(Conjunction, Literals),
    foldl(abl_arguments_of(Type), Literals, [], Arguments),
    term_variables(Arguments, Variables).

abl_arguments_of(Type, Literal, Before, [Chosen|Before]) :-
    Literal =.. [Name|Arguments],
    (   abl_types(Name, Types)
    ->  pairs_keys_values(Pairs, Types, Arguments),
        include(abl_has_key(Type), Pairs, Chosen)
    ;   Chosen = []
    ).

abl_has_key(Key, Key-_).
