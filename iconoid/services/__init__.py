"""Use cases that join the other packages; the API, the command line and the workers all call these."""
