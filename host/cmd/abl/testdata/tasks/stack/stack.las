on(p1,p2). on(q1,q2). on(s1,s2). round(q2). round(r1). red(p1). red(q1). red(r1).
#modeh(stack(var(part), var(part))).
#modeb(on(var(part), var(part)), (positive)).
#modeb(round(var(part))).
#modeb(red(var(part))).
#maxv(2).
#pos({stack(p1,p2), stack(s1,s2)}, {stack(q1,q2), stack(r1,r2), stack(p2,p1)}).
