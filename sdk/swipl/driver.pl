% Answers questions about a user's program. A request is a term on standard input. The reply is
% one line, which starts with "!" if it refuses the request.
:- module(driver, [serve/0]).

:- dynamic trusted/0, loading/0, load_error/1, checked/1, keeping_shared/0.

:- include(conclude).
:- include(guard).

serve :-
    stream_property(In, alias(user_input)),
    stream_property(Out, alias(user_output)),
    set_stream(In, encoding(utf8)),
    set_stream(Out, encoding(utf8)),
    prompt(_, ''),
    isolate_streams,
    nb_setval(replies, Out),
    repeat,
    read_term(In, Request, []),
    (   Request == end_of_file
    ->  !
    ;   catch(answer(Request, Line), Error, refusal(Error, Line)),
        reply(Out, Line),
        fail
    ).

reply(Out, Line) :-
    format(Out, "~w~n", [Line]),
    flush_output(Out).

% Arithmetic on a huge integer is one inference, which nothing can interrupt, and only versions after
% 9.0 have a flag to bound it. So another thread refuses the request once inferences all but stop.
watch(Seconds, Out) :-
    thread_statistics(main, inferences, Before),
    thread_statistics(main, cputime, Since),
    repeat,
    sleep(0.2),
    thread_statistics(main, cputime, Now),
    thread_statistics(main, inferences, After),
    (   After - Before > 1000
    ->  !,
        watch(Seconds, Out)
    ;   Now - Since > Seconds,
        !,
        format(string(Line), "!stalled: ~w", [Seconds]),
        reply(Out, Line)
    ).

% What the program reads and writes must not touch the conversation.
isolate_streams :-
    open_string("", Nothing),
    open_null_stream(Nowhere),
    set_stream(Nothing, alias(user_input)),
    set_stream(Nowhere, alias(user_output)),
    set_input(Nothing),
    set_output(Nowhere).

refusal(Error, Line) :-
    message_text(Error, Text),
    split_string(Text, "\n", " \t", Parts),
    atomic_list_concat([!|Parts], ' ', Line).

message_text(Error, Text) :-
    (Error = said(Text) ; Error = unhandled_exception(said(Text)) ; Error = initialization_error(_, said(Text), _)),
    !.
message_text(Error, Text) :-
    could_run(Error),
    !,
    format(string(Text), "~W", [Error, [quoted(true), max_depth(10)]]).
message_text(Error, Text) :-
    '$messages':translate_message(Error, Lines, []),
    with_output_to(string(Text), print_message_lines(current_output, '', Lines)).

answer(trust, ok) :-
    assertz(trusted).
answer(watch(Seconds), ok) :-
    nb_getval(replies, Out),
    thread_create(watch(Seconds, Out), _, [detached(true)]).
answer(confine, ok) :-
    confine.
answer(load(File, Name), ok) :-
    (   trusted
    ->  Load = load_stream(Stream, Name, [])
    ;   preload(File),
        size_file(File, Bytes),
        Inferences is 50_000_000 + 1000 * Bytes,
        Load = load_within(Inferences, Stream, Name)
    ),
    setup_call_cleanup(
        (open(File, read, Stream, [encoding(utf8)]), assertz(loading)),
        catch(Load, Error, unloadable(Name, Error)),
        (retractall(loading), close(Stream))),
    forall(load_error(Text), throw(said(Text))).
answer(defines(Predicate), Truth) :-
    (   current_predicate(task:Predicate)
    ->  Truth = true
    ;   Truth = false
    ).
answer(declare(Predicates), ok) :-
    forall(member(Predicate, Predicates), dynamic(task:Predicate)).
answer(keep_shared(true), ok) :-
    (keeping_shared -> true ; assertz(keeping_shared)).
answer(keep_shared(false), ok) :-
    retractall(keeping_shared),
    abolish_all_tables.
answer(conclude(Inferences, Queries, Scenes), Line) :-
    conclude(Inferences, Queries, Scenes, Line).
answer(solve(Inferences, Most, Goal), Line) :-
    solve(Goal, Inferences, Most, Line).
answer(prove(Inferences, Learned, Clauses, Goals), Line) :-
    forall(member(Predicate, Learned), dynamic(task:Predicate)),
    setup_call_cleanup(
        findall(Reference, (member(Clause, Clauses), assertz(task:Clause, Reference)), References),
        prove_all(Goals, Inferences, Verdicts),
        (forall(member(Reference, References), erase(Reference)), abolish_all_tables)),
    atomic_list_concat(Verdicts, Line).

load_within(Inferences, Stream, Name) :-
    call_with_inference_limit(load_stream(Stream, Name, [sandboxed(true)]), Inferences, Result),
    (   Result == inference_limit_exceeded
    ->  throw(said("a directive takes more inferences than the sandbox allows, and may loop"))
    ;   true
    ).

unloadable(Name, Error) :-
    message_text(Error, Reason),
    format(string(Text), "in ~w, ~w", [Name, Reason]),
    throw(said(Text)).

% load_files/2 leaves out the initialization goals of a stream.
load_stream(Stream, Name, Options) :-
    set_stream(Stream, file_name(Name)),
    load_files(task:Name, [stream(Stream), silent(true)|Options]),
    '$run_initialization'(Name, Options).

% A sandboxed program may use a common library, but could not load it.
preload(File) :-
    read_file_to_string(File, Text, [encoding(utf8)]),
    forall(( sub_string(Text, Start, _, _, "library("),
             common_library(Library, _),
             format(string(Mention), "library(~w)", [Library]),
             sub_string(Text, Start, _, _, Mention)
           ),
           use_module(library(Library), [])).

% Prolog would skip a clause that it cannot load, and carry on.
:- multifile user:message_hook/3.
user:message_hook(Message, Kind, _) :-
    loading,
    (   Kind == error
    ;   Message = goal_failed(_, directive)
    ),
    message_text(Message, Text),
    (   source_location(File, Line)
    ->  format(string(Located), "~w:~w: ~w", [File, Line, Text])
    ;   Located = Text
    ),
    assertz(load_error(Located)).
user:message_hook(_, warning, _).

% The sandbox judges a predicate by all that it could call, whatever its arguments.
check(Goal) :-
    functor(Goal, Name, Arity),
    functor(General, Name, Arity),
    (   (trusted ; checked(General) ; \+ predicate_property(task:General, visible))
    ->  true
    ;   sandbox:safe_goal(task:General),
        assertz(checked(General))
    ).

solve(Goal, Inferences, Most, Line) :-
    check(Goal),
    once(findnsols(Most, Found, (attempt(Goal, Inferences, Ending), found(Ending, Goal, Found)), All)),
    (   (length(All, Most) ; memberchk([], All))
    ->  Complete = partial
    ;   Complete = complete
    ),
    findall(Arguments, member([Arguments], All), Repeated),
    sort(Repeated, Tuples),
    format(string(Line), "~w(~W)", [Complete, Tuples, [quoted(true), ignore_ops(true)]]).

found(true, Goal, [Arguments]) :-
    ground(Goal),
    acyclic_term(Goal),
    !,
    Goal =.. [_|Arguments].
found(_, _, []).

prove_all(Goals, Inferences, Verdicts) :-
    retractall(checked(_)),
    findall(Verdict, (member(Goal, Goals), check(Goal), verdict(Goal, Inferences, Verdict)), Verdicts).

verdict(Goal, Inferences, Verdict) :-
    (   attempt(Goal, Inferences, Ending)
    ->  sub_atom(Ending, 0, 1, _, Verdict)
    ;   Verdict = f
    ).

% An error, such as arithmetic on a list, is failure: a learner tries many calls that make no sense.
attempt(Goal, Inferences, Ending) :-
    catch(call_with_inference_limit(task:Goal, Inferences, Result), Error, true),
    (   nonvar(Error)
    ->  Error = error(resource_error(_), _),
        Ending = undecided
    ;   Result == inference_limit_exceeded
    ->  Ending = undecided
    ;   Ending = true
    ).
