"""SSA and the classic salient object detectors, registered with sodbench through `methods`."""
