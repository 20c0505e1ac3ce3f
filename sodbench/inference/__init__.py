"""Statistics over saved results: pairing their videos, and resampling them."""
