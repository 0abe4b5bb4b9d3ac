% The target may be the result of any of these operations. The types keep the rules few enough
% for all to be tried, as an untrained network's labels would suggest none.
#modeh(sum(var(result))).
#modeb(1, digit(a, var(first)), (positive)).
#modeb(1, digit(b, var(second)), (positive)).
#modeb(1, plus(var(first), var(second), var(result)), (positive)).
#modeb(1, minus(var(first), var(second), var(result)), (positive)).
#modeb(1, times(var(first), var(second), var(result)), (positive)).
#modeb(1, larger(var(first), var(second), var(result)), (positive)).
#modeb(1, smaller(var(first), var(second), var(result)), (positive)).
#maxv(3).
