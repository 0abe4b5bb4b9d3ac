% What every member of a group has, and what none has. Each row's context gives has/1.
always(mammal, (backbone; milk; breathes)).
always(bird, (backbone; feathers; eggs)).
always(reptile, (backbone; tail)).
always(fish, (backbone; fins; aquatic)).
always(amphibian, (backbone; aquatic; eggs; breathes)).
always(insect, (legs(6); breathes)).

never((reptile; amphibian), (milk; feathers; fins)).
never(fish, (milk; breathes)).
never((insect; invertebrate), backbone).

% The traits often leave two groups open, and then the network decides.
excluded(Group) :- always(Group,Trait), not has(Trait).
excluded(Group) :- never(Group,Trait), has(Trait).
plausible :- group(animal,Group), not excluded(Group).
