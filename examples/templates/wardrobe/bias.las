% Facts that say where a garment is worn. One garment may have several.
#modeh(worn(const(garment), const(part))).

#constant(part, head).
#constant(part, shoulder).
#constant(part, torso).
#constant(part, legs).
#constant(part, feet).
