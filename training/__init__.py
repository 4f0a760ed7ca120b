"""Makes the arrays in iconoid/vision/learned, from a labelled folder's collection and never from its queries."""
