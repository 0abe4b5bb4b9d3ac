% Confines a program that is not trusted. The driver includes this file.
%
% library(sandbox) works out all that a goal could call, but it passes some predicates that run their
% data (print_message/2, format's ~W) or change a goal once it was judged (setarg/3), and it does not
% judge the goal of ":- if". So the program may itself call only what is listed here, and the
% library then judges that.

:- use_module(library(occurs), [sub_term/2]).

confine :-
    use_module(library(sandbox), []),
    guard(sandbox:safe(Goal, Module, _, _, _), admit(Module, Goal)),
    guard('$expand':'$eval_if'(Condition), (reading_program -> sandbox:safe_goal(task:Condition) ; true)),
    guard(prolog:sandbox_allowed_expansion(Expansion), (Expansion = task:Hook -> forbid(Hook) ; true)).

% The first two are internal to SWI-Prolog, so a version without them must not pass for guarded.
guard(Head, Check) :-
    (   predicate_property(Head, defined)
    ->  wrap_predicate(Head, guard, Wrapped, (driver:Check, Wrapped))
    ;   throw(said("this version has no sandbox that abl knows"))
    ).

reading_program :-
    current_prolog_flag(sandboxed_load, true).

forbid(Term) :-
    (   callable(Term), Term \= _:_
    ->  functor(Term, Name, Arity),
        What = Name/Arity
    ;   What = Term
    ),
    format(string(Text), "the sandbox does not allow ~q", [What]),
    throw(said(Text)).

% The program's goals are those in its module, wherever a library has passed them.
admit(Context, Qualified) :-
    strip_module(Context:Qualified, Module, Goal),
    (   (Context == task ; Module == task), callable(Goal)
    ->  forall(names_module(Qualified, Part), forbid(Part)),
        (allowed(Goal) -> true ; forbid(Goal))
    ;   true
    ).

names_module(Goal, Module:Inner) :-
    sub_term(Part, Goal),
    compound(Part),
    Part = Module:Inner,
    atom(Module),
    Module \== task,
    callable(Inner),
    functor(Inner, Name, _),
    \+ may_qualify(Module, Name).

may_qualify(clpfd, Name) :-
    sub_atom(Name, 0, _, _, clpfd_).  % as that library rewrites its constraints
may_qualify(lists, Name) :-  % but not one that takes a goal, which would then be that module's
    module_property(lists, exports(Exported)),
    memberchk(Name/_, Exported),
    \+ (member(Name/Arity, Exported), functor(Head, Name, Arity), predicate_property(lists:Head, meta_predicate(_))).

allowed(Goal) :-
    (Goal = assert(Clause) ; Goal = asserta(Clause) ; Goal = assertz(Clause)),
    !,
    is_fact(Clause).
allowed(Goal) :-
    (Goal = format(Format) ; Goal = format(Format, _) ; Goal = format(_, Format, _)),
    \+ predicate_property(task:Goal, implementation_module(task)),
    !,
    ground(Format),
    text_to_string(Format, Text),
    \+ sub_string(Text, _, _, _, "W").
allowed(Goal) :-
    predicate_property(task:Goal, implementation_module(Module)),
    functor(Goal, Name, _),
    (   Module == task
    ;   common_library(_, Module)
    ;   predicate_property(task:Goal, iso)
    ;   Goal = term_string(_, _)
    ;   pure(Names), memberchk(Name, Names)
    ;   memberchk(Name, ['$wrap_tabled', '$moded_wrap_tabled'])  % from a table directive, as no program may write them
    ).

common_library(dcg/basics, dcg_basics).
common_library(Name, Name) :-
    member(Name, [aggregate, apply, assoc, clpb, clpfd, dif, error, heaps, lists, occurs, ordsets, pairs, random,
                  rbtrees, solution_sequences, sort, ugraphs, when, yall]).

% What ISO lacks.
pure([ (*->), (=@=), (\=@=), (?=), (^), not, ignore, forall, findall, findnsols, call, freeze, call_cleanup,
       setup_call_cleanup, call_with_depth_limit, call_with_inference_limit, phrase, call_dcg, tnot, abolish_all_tables,
       between, succ, plus, divmod, rational, length, msort, sort, memberchk, is_list, string, blob, attvar, cyclic_term,
       compound_name_arity, compound_name_arguments, duplicate_term, numbervars, term_variables, term_hash, unifiable,
       name, atom_number, atom_string, atom_to_term, term_to_atom, atomic_concat, atomic_list_concat, char_type, code_type,
       downcase_atom, upcase_atom, normalize_space, number_string, split_string, string_chars, string_code, string_codes,
       string_concat, string_length, string_lower, string_upper, sub_string, text_concat, with_output_to, writeln,
       copy_term_nat, float_class, functor, nonground, nth_integer_root_and_remainder, sub_atom_icasechk, term_size,
       % older names, which programs still use
       atom_prefix, concat_atom, otherwise, string_to_atom, string_to_list, subsumes_chk, sumlist, variant
     ]).

is_fact(Term) :-
    nonvar(Term),
    \+ memberchk(Term, [_:_, (_ :- _), (_ => _), ?=>(_, _), (_ --> _), ==>(_, _), (:- _), (?- _)]),
    \+ is_reserved(Term).

% SWI-Prolog calls some predicates of such names itself, unjudged.
is_reserved(Term) :-
    callable(Term),
    functor(Term, Name, _, _),
    atom(Name),
    Name \== '$',
    sub_atom(Name, 0, _, _, '$').

:- multifile user:term_expansion/2.
user:term_expansion(Term, []) :-
    reading_program,
    \+ (is_fact(Term), Term \= [_|_]),
    forall(reaches_out(Term, Part), throw(error(permission_error(load, sandboxed, Part), _))),
    Term = (:- module(_, _)).  % the program stays in its own module, away from any that holds hooks

% Part of a rule or directive names another module, another library or a reserved predicate, or makes a table
% call one unjudged.
reaches_out(Term, Term) :-
    (var(Term) ; Term = _:_ ; Term = [_|_]),
    !.
reaches_out(Term, Part) :-
    sub_term(Part, Term),
    is_reserved(Part).
reaches_out(Term, Part) :-
    (Term = (:- Directive) ; Term = (?- Directive)),
    !,
    sub_term(Part, Directive),
    compound(Part),
    (memberchk(Part, [lattice(_), po(_), _:_, module(_, _, _)]) ; Part = library(Library), \+ common_library(Library, _)).
reaches_out(Term, Part) :-
    compound(Term),
    compound_name_arguments(Term, Neck, [Head, _]),
    memberchk(Neck, [:-, =>, ?=>, -->, ==>, ',']),
    reaches_out(Head, Part).

% A message is printed by the formats that it holds, and a format can call a goal.
could_run(Message) :-
    (   cyclic_term(Message)
    ->  true
    ;   sub_term(Part, Message),
        (   Part == 0'~
        ;   (atom(Part) ; string(Part)), sub_string(Part, _, _, _, "~")
        )
    ).
