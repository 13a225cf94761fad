"""The grid for image denoising: hidden pixels, each with a noisy copy."""

import indep

indep.draw(indep.example("denoising")).save("denoising.svg")
