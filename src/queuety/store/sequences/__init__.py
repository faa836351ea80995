"""Jobs that run one at a time, in order.

Each job that has a place in a sequence is a row of `sequence_members`. A dispatch only adds that
row, and locks nothing. The claim decides (`claiming.py`): the first member becomes the sequence's
head, and any other is held, at no gate. A member that leaves wakes the next (`waking.py`).
"""
