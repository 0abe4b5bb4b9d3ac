% Facts that put one animal directly after another.
#modeh(next(const(animal), const(animal))).
