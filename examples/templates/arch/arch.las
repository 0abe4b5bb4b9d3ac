% Which rule says what an arch is? Here are twelve buildings, described in words.

ako(stable_poly,rectangle).   ako(stable_poly,triangle).   ako(stable_poly,trapezoid).
ako(unstable_poly,hexagon).   ako(unstable_poly,ellipse).  ako(unstable_poly,diamond).
stable(X) :- shape(X,S), ako(stable_poly,S).
rectangle(X) :- shape(X,rectangle).
triangle(X) :- shape(X,triangle).

#modeh(arch(var(block), var(block), var(block))).
#modeb(2, support(var(block), var(block)), (anti_reflexive)).
#modeb(1, touch(var(block), var(block)), (anti_reflexive)).
#modeb(1, wider(var(block), var(block)), (anti_reflexive)).
#modeb(1, stable(var(block))).
#modeb(1, rectangle(var(block))).
#modeb(1, triangle(var(block))).
#maxv(3).
#max_body(4).

#pos(door, {arch(a,b,c)}, {}, {
  shape(a,rectangle). shape(b,rectangle). shape(c,rectangle). support(a,c). support(b,c). wider(c,a). wider(c,b). }).
#pos(temple, {arch(a,b,c)}, {}, {
  shape(a,hourglass). shape(b,hourglass). shape(c,triangle). support(a,c). support(b,c). wider(c,a). wider(c,b). wider(a,b). }).
#pos(gate, {arch(a,b,c)}, {}, {
  shape(a,trapezoid). shape(b,rectangle). shape(c,trapezoid). support(a,c). support(b,c). wider(c,a). wider(c,b). wider(b,a). }).
#pos(dolmen, {arch(a,b,c)}, {}, {
  shape(a,ellipse). shape(b,ellipse). shape(c,rectangle). support(a,c). support(b,c). wider(c,a). wider(c,b). }).
#pos(porch, {arch(a,b,c)}, {}, {
  shape(a,rectangle). shape(b,trapezoid). shape(c,triangle). support(a,c). support(b,c). wider(c,a). wider(c,b). wider(a,b). }).

#pos(short_left, {}, {arch(a,b,c)}, {
  shape(a,rectangle). shape(b,rectangle). shape(c,rectangle). support(b,c). wider(c,a). wider(c,b). }).
#pos(short_right, {}, {arch(a,b,c)}, {
  shape(a,hourglass). shape(b,hourglass). shape(c,triangle). support(a,c). wider(c,a). wider(c,b). wider(a,b). }).
#pos(floating, {}, {arch(a,b,c)}, {
  shape(a,ellipse). shape(b,rectangle). shape(c,trapezoid). wider(c,a). wider(c,b). }).
#pos(wall, {}, {arch(a,b,c)}, {
  shape(a,rectangle). shape(b,rectangle). shape(c,rectangle). support(a,c). support(b,c). touch(a,b). wider(c,a). wider(c,b). }).
#pos(tower, {}, {arch(a,b,c)}, {
  shape(a,trapezoid). shape(b,rectangle). shape(c,triangle). support(a,c). support(b,c). touch(a,b). wider(c,a). wider(c,b). wider(b,a). }).
#pos(nut, {}, {arch(a,b,c)}, {
  shape(a,rectangle). shape(b,rectangle). shape(c,hexagon). support(a,c). support(b,c). wider(c,a). wider(c,b). }).
#pos(egg, {}, {arch(a,b,c)}, {
  shape(a,ellipse). shape(b,hourglass). shape(c,ellipse). support(a,c). support(b,c). wider(c,a). wider(c,b). wider(a,b). }).
