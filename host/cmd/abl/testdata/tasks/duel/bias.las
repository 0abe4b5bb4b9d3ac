#modeh(beats(const(sign), const(sign))).
