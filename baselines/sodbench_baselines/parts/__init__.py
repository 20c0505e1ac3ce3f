"""The building blocks that SSA and the classic methods share.

Frames are 8-bit RGB, height x width x 3, already at the working size. Maps are float32,
height x width. Positions are fractions of the frame's width and height.
"""
