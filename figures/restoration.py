"""A noisy picture beside its restoration by Gibbs sampling on that grid."""

import numpy as np

import indep
from indep.examples.denoising import denoise
from indep.figures import images

y, x = np.mgrid[-1:1:48j, -1:1:48j]
stem, foot = (abs(x) < 0.16) & (abs(y) < 0.7), (abs(x) < 0.7) & (abs(y - 0.58) < 0.15)
clean = np.where(stem | foot, 1, -1)
noisy = np.where(np.random.default_rng(0).random(clean.shape) < 0.1, -clean, clean)
pictures = {"Original": clean, "With 10% of the pixels flipped": noisy, "Restored": denoise(noisy)}
indep.draw(images(pictures)).save("restoration.svg")
