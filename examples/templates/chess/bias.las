% A move is a step, a line, or a chain of them through a third square. The bias is the same
% whichever piece is new.
#modeh(moves(const(piece), var(square), var(square))).
#maxv(3).

#modeb(2, up(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, down(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, left(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, right(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, up_left(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, up_right(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, down_left(var(square), var(square)), (positive, anti_reflexive)).
#modeb(2, down_right(var(square), var(square)), (positive, anti_reflexive)).

#modeb(1, same_row(var(square), var(square)), (positive, anti_reflexive, symmetric)).
#modeb(1, same_column(var(square), var(square)), (positive, anti_reflexive, symmetric)).
#modeb(1, diagonal(var(square), var(square)), (positive, anti_reflexive, symmetric)).
