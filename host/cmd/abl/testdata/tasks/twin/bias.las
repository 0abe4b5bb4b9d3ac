#modeh(same).
#modeb(alike).
