% Five signs, each of which beats the next two. Nothing here knows of 3 and 4.
beats(0,1). beats(0,2). beats(1,2).
wins :- sign(a,A), sign(b,B), beats(A,B).
