"""From a prediction and its mask to a Result.

`frame.measure` reduces one pair's pixels to a `Measurement`, in whichever process read them. A
`Tally` turns measurements, in order, into statistics and averages them.
"""
