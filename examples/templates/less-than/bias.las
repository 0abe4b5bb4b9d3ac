% Facts that put one digit directly after another. A concept's name is a type whose constants
% are its classes, found ones included.
#modeh(succ(const(digit), const(digit))).
