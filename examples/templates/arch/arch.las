% Which rule says what an arch is? Here are five arches and seven other buildings.
% In building 1 the left pillar is a1, the right pillar b1 and the top c1.

ako(stable_poly,(rectangle;triangle;trapezoid)).
ako(unstable_poly,(hexagon;ellipse;diamond)).
stable(X) :- shape(X,S), ako(stable_poly,S).
rectangle(X) :- shape(X,rectangle).
triangle(X) :- shape(X,triangle).

shape(a1,rectangle).  shape(b1,rectangle).  shape(c1,rectangle).  support(a1,c1).   support(b1,c1).
shape(a2,hourglass).  shape(b2,hourglass).  shape(c2,triangle).   support(a2,c2).   support(b2,c2).   wider(a2,b2).
shape(a3,trapezoid).  shape(b3,rectangle).  shape(c3,trapezoid).  support(a3,c3).   support(b3,c3).   wider(b3,a3).
shape(a4,ellipse).    shape(b4,ellipse).    shape(c4,rectangle).  support(a4,c4).   support(b4,c4).
shape(a5,rectangle).  shape(b5,trapezoid).  shape(c5,triangle).   support(a5,c5).   support(b5,c5).   wider(a5,b5).
#pos({arch(a1,b1,c1), arch(a2,b2,c2), arch(a3,b3,c3), arch(a4,b4,c4), arch(a5,b5,c5)}, {}).

shape(a6,rectangle).  shape(b6,rectangle).  shape(c6,rectangle).                    support(b6,c6).
shape(a7,hourglass).  shape(b7,hourglass).  shape(c7,triangle).   support(a7,c7).                     wider(a7,b7).
shape(a8,ellipse).    shape(b8,rectangle).  shape(c8,trapezoid).
shape(a9,rectangle).  shape(b9,rectangle).  shape(c9,rectangle).  support(a9,c9).   support(b9,c9).   touch(a9,b9).
shape(a10,trapezoid). shape(b10,rectangle). shape(c10,triangle).  support(a10,c10). support(b10,c10). touch(a10,b10).
shape(a11,rectangle). shape(b11,rectangle). shape(c11,hexagon).   support(a11,c11). support(b11,c11).
shape(a12,ellipse).   shape(b12,hourglass). shape(c12,ellipse).   support(a12,c12). support(b12,c12). wider(a12,b12).
#pos({}, {arch(a6,b6,c6), arch(a7,b7,c7), arch(a8,b8,c8), arch(a9,b9,c9),
          arch(a10,b10,c10), arch(a11,b11,c11), arch(a12,b12,c12)}).

#modeh(arch(var(block), var(block), var(block))).
#modeb(2, support(var(block), var(block)), (anti_reflexive)).
#modeb(1, touch(var(block), var(block)), (anti_reflexive)).
#modeb(1, wider(var(block), var(block)), (anti_reflexive)).
#modeb(1, stable(var(block))).
#modeb(1, rectangle(var(block))).
#modeb(1, triangle(var(block))).
#maxv(3).
#max_body(4).
#max_clauses(1).
