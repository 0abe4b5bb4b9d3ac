% Prints where SWI-Prolog reads a Popper folder otherwise than the facts on standard input say.
% It runs no directive but the one that loads clpfd's operators,
% and calls only predicates that abl found to be pure.
:- initialization(main, main).

main([Folder]) :-
    file_terms(Folder, 'bk.pl', Background),
    file_terms(Folder, 'exs.pl', Examples),
    terms(user_input, Ours),
    findall(clause(H,Gs), (member(C, Background), parts(C, H, Gs)), Clauses),
    findall(clause(H,Gs), member(clause(H,Gs), Ours), OurClauses),
    same(Clauses, OurClauses),
    findall(E, member(example(E), Ours), OurExamples),
    same(Examples, OurExamples),
    findall(P, member(derived(P), Ours), Derived),
    (   Derived == [] -> true ; same_model(Background, Derived, Ours) ).

same_model(Background, Derived, Ours) :-
    set_prolog_flag(task:unknown, fail),
    forall(member(P, Derived), table(task:P)),
    forall(member(C, Background), assertz(task:C)),
    findall(A, (member(N/K, Derived), functor(A, N, K), task:A), Atoms),
    findall(A, member(holds(A), Ours), OurAtoms),
    sort(Atoms, Theirs), sort(OurAtoms, Sorted),
    same(Theirs, Sorted).

file_terms(Folder, Name, Terms) :-
    directory_file_path(Folder, Name, Path),
    setup_call_cleanup(open(Path, read, In, [encoding(utf8)]), terms(In, Terms), close(In)).

terms(In, Terms) :-
    prompt(_, ''),
    read_term(In, Term, []),
    (   Term == end_of_file -> Terms = []
    ;   Term == (:- use_module(library(clpfd))) -> use_module(library(clpfd)), terms(In, Terms)
    ;   Term = (:- _) -> terms(In, Terms)
    ;   Terms = [Term|Rest], terms(In, Rest)
    ).

parts((Head :- Body), Head, Goals) :- !, comma_list(Body, Goals).
parts(Head, Head, []).

same([], []) :- !.
same([A|As], [B|Bs]) :- A =@= B, !, same(As, Bs).
same(As, Bs) :- format("it has ~W where we have ~W~n", [As, [max_depth(6)], Bs, [max_depth(6)]]).
