% Draws conclusions from facts that hold for one case only, and prints them in clingo's syntax.
% The driver includes this file.

% Each query is Atom-Goal. A scene is Facts-Cases, and a case is a list of further facts.
conclude(Inferences, Queries, Scenes, Line) :-
    (   trusted
    ->  true
    ;   forall(member(_-Goal, Queries), catch(sandbox:safe_goal(task:Goal), Error, unsafe(Error)))
    ),
    with_output_to(string(Line), conclude_all(Inferences, Queries, Scenes)).

unsafe(error(existence_error(procedure, _:Head), _)) :-
    callable(Head),
    Head \= _/_,
    !,
    functor(Head, Name, Arity),
    undefined(Name/Arity).
unsafe(Error) :-
    throw(Error).

undefined(Predicate) :-
    format(string(Text), "it calls ~q, which nothing defines; if only some contexts give it, declare it dynamic", [Predicate]),
    throw(said(Text)).

conclude_all(Inferences, Queries, Scenes) :-
    current_output(Reply),
    flag(case, _, 0),
    setup_call_cleanup(
        set_output(user_output),
        forall(member(Facts-Cases, Scenes),
               given(Facts, forall(member(Case, Cases), conclude_case(Inferences, Queries, Case, Reply)))),
        set_output(Reply)).

conclude_case(Inferences, Queries, Case, Reply) :-
    flag(case, Number, Number + 1),
    catch(( given(Case, within(Inferences, findall(Atom, (member(Atom-Goal, Queries), task:Goal), Found))),
            sort(Found, Atoms),
            few_enough(Atoms),
            forall(member(Atom, Atoms), (write_value(Reply, Atom) -> write(Reply, ',') ; no_value(Atom))),
            write(Reply, ';')
          ),
          Error,
          failed_on(Number, Error)).

given(Facts, Goal) :-
    setup_call_cleanup(
        findall(Reference, (member(Fact, Facts), assert_fact(Fact, Reference)), References),
        once(Goal),
        (forall(member(Reference, References), erase(Reference)), (keeping_shared -> abolish_private_tables ; abolish_all_tables))).

assert_fact(Fact, Reference) :-
    (   is_fact(Fact)
    ->  assertz(task:Fact, Reference)
    ;   throw(said("it is given a rule in place of a fact"))
    ).

within(Inferences, Goal) :-
    call_with_inference_limit(Goal, Inferences, Result),
    (   Result == inference_limit_exceeded
    ->  format(string(Text), "it takes more than ~D inferences; look for a loop, table the predicates that recur, or raise abduction.inferences", [Inferences]),
        throw(said(Text))
    ;   true
    ).

few_enough(Atoms) :-
    length(Atoms, Count),
    (   Count > 100_000
    ->  throw(said("it concludes more than 100,000 target atoms"))
    ;   true
    ).

no_value(Atom) :-
    format(string(Text), "it concludes ~W, but a target must be made of numbers, atoms, strings, lists and named terms, without variables",
           [Atom, [quoted(true), max_depth(10)]]),
    throw(said(Text)).

failed_on(Number, Error) :-
    (   Error = said(Reason)
    ->  true
    ;   Error = error(resource_error(_), _)
    ->  Reason = "it runs out of memory; look for a loop"
    ;   Error = error(_, _)
    ->  message_text(Error, Reason)
    ;   format(string(Reason), "it throws ~q", [Error])
    ),
    format(string(Text), "case ~d: ~w", [Number, Reason]),
    throw(said(Text)).

write_value(Out, Value) :-
    ground(Value),
    acyclic_term(Value),
    write_term_of(Value, Out).

% The logic has only integers, so any other number is a reduced fraction, as a pair.
write_term_of(Number, Out) :-
    number(Number),
    !,
    Exact is rationalize(Number),
    rational(Exact, Numerator, Denominator),
    (   Denominator =:= 1
    ->  write(Out, Numerator)
    ;   format(Out, "(~d,~d)", [Numerator, Denominator])
    ).
write_term_of(List, Out) :-
    is_list(List),
    !,
    write_tuple(List, Out).
write_term_of(Atom, Out) :-
    atom(Atom),
    !,
    (   Atom == ''
    ->  write(Out, '()')
    ;   (identifier(Atom) ; memberchk(Atom, ['#inf', '#sup', '#false']))
    ->  write(Out, Atom)
    ;   write_string(Atom, Out)
    ).
write_term_of(String, Out) :-
    string(String),
    !,
    write_string(String, Out).
write_term_of(-(Term), Out) :-
    !,
    write(Out, -),
    write_term_of(Term, Out).
write_term_of((First, Rest), Out) :-
    !,
    comma_list((First, Rest), Elements),
    write_tuple(Elements, Out).
write_term_of(Term, Out) :-
    compound_name_arguments(Term, Name, Arguments),
    (   Name == ''
    ->  write_tuple(Arguments, Out)
    ;   identifier(Name),
        write(Out, Name),
        write_arguments(Arguments, ')', Out)
    ).

write_tuple([Only], Out) :-
    !,
    write_arguments([Only], ',)', Out).
write_tuple(Elements, Out) :-
    write_arguments(Elements, ')', Out).

write_arguments(Arguments, Closing, Out) :-
    write(Out, '('),
    (   Arguments = [First|Rest]
    ->  write_term_of(First, Out),
        forall(member(Argument, Rest), (write(Out, ','), write_term_of(Argument, Out)))
    ;   true
    ),
    write(Out, Closing).

write_string(Text, Out) :-
    string_chars(Text, Characters),
    write(Out, '"'),
    forall(member(Character, Characters),
           (   memberchk(Character-Escape, ['"'-'\\"', (\)-'\\\\', '\n'-'\\n'])
           ->  write(Out, Escape)
           ;   write(Out, Character)
           )),
    write(Out, '"').

identifier(Name) :-
    atom(Name),
    Name \== not,
    atom_codes(Name, Codes),
    identifier_codes(Codes).

identifier_codes([0'_|Codes]) :-
    !,
    identifier_codes(Codes).
identifier_codes([First|Codes]) :-
    between(0'a, 0'z, First),
    forall(member(Code, Codes), (Code < 128, (code_type(Code, csym) ; Code =:= 39))).
