"""SSA: saliency-guided stacked autoencoders (Li, Xia and Chen, IEEE TIP 27(1), 2018, section IV).

In the paper's order:

    IV-B   motion            optical flow and flicker
           pixel_cue         minimum barrier distance
           superpixel_cue    structured matrix decomposition
           proposals, fixations, object_cue    Eq. 4-5
           cues              the three together, for one frame
    IV-C   features          each pixel's spatial and temporal neighbours
           autoencoder       Eq. 6-8
           training, model   sampling pixels; the weights' file
           postprocess       the three last steps
           pipeline          all of it, streamed
    V-C    experiments, timing    Table V, Fig. 10 and Table VI
"""
