#modeh(next(const(size), const(size))).
