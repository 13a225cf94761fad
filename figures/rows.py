"""Nodes put in a row, and an ellipsis that is no variable."""

import indep

tagger = """
    start -> tag_1 -> tag_2 -> dots -> tag_T; dots [ellipsis]
    tag_1 -> word_1; tag_2 -> word_2; tag_T -> word_T
    {rank=same; start tag_1 tag_2 tag_T}
"""
indep.draw(tagger).save("rows.svg")
