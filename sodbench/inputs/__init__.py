"""Files and arrays, as users have them, brought to one form. Pixels are decoded only here.

`files` lists folders and zips, `images` decodes, and `masks` and `predictions` decide what the
pixels mean.
"""
