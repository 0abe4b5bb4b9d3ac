% Calls Metagol on the task that is loaded after this file, and prints lines of "abl KEY VALUE".

:- multifile abl_positive/1, abl_negative/1, abl_member/2, abl_recall/2, abl_stage/2.

abl_main :-
    current_prolog_flag(version_data, swi(Major, Minor, Patch, _)),
    format("abl version on SWI-Prolog ~d.~d.~d~n", [Major, Minor, Patch]),
    findall(Atom, abl_positive(Atom), Positives),
    findall(Atom, abl_negative(Atom), Negatives),
    (   abl_stage(Clauses, Literals),
        metagol:set_option(min_clauses(Clauses)),
        metagol:set_option(max_clauses(Clauses)),
        nb_setval(abl_literals, Literals),
        learn(Positives, Negatives, Program)
    ->  reverse(Program, InOrder),
        forall(member(Instance, InOrder), abl_print(Instance)),
        format("abl verdict found~n")
    ;   format("abl verdict exhausted~n")
    ).

abl_print(Instance) :-
    metagol:metasub_to_clause(Instance, Clause),
    numbervars(Clause, 0, _),
    format("abl clause ~q .~n", [Clause]).

% A body of this length is within the stage.
abl_allows(Length) :-
    nb_getval(abl_literals, Most),
    Length =< Most.

% No predicate occurs in a body more often than the bias allows.
abl_within_recall(Names) :-
    \+ ( member(Name, Names),
         abl_recall(Name, Most),
         include(==(Name), Names, Uses),
         length(Uses, Count),
         Count > Most
       ).

% A clause that calls no other covers no negative. Metagol would find that out only after it had
% proved every positive, and then once more for each way to prove the rest.
:- table abl_consistent/2.
abl_consistent(Metarule, Choices) :-
    once(metagol:metasub_to_clause(sub(Metarule, _, _, Choices), Clause)),
    (   Clause = (Head :- Body)
    ->  \+ (abl_negative(Head), call(Body))
    ;   \+ abl_negative(Clause)
    ).
