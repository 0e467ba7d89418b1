"""A module per SDK. Chats mix dialects, so each message and each block is recognised by itself.

A module may have `rewrite`, which gives one of its messages a plain `role` and `content`, and `read_block`, which gives
the parts of one of its content blocks. Both return None for what is not theirs.
"""
