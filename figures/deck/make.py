"""Write the figures of deck.tex into the current folder: `python make.py && pdflatex deck`."""

import indep
from indep.figures import junction_card

student, asia = indep.example("student"), indep.example("asia")
autoencoder = r"""
    z -> x <- theta; phi -> z [decorative]; x -> z [decorative]; theta [fixed]; phi [fixed]
    z [plate=N, label="$\mathbf{z}_n$"]; x [observed, plate=N, label="$\mathbf{x}_n$"]
"""
causes = """
    Tariffs -> Prices -> Wages -> Hiring -> Migration -> Rents <- Zoning <- Elections <- Turnout
    Turnout <- Weather; Rents -> Evictions
"""
study = "Smoking -> Weight -> Death; Smoking <- Income -> Death"
STILL = {
    "tables": indep.example_model("student"),
    "hmm": indep.example("hmm"),
    "topics": indep.example("topic_model"),
    "long": indep.check(causes, "Tariffs _|_ Weather | Evictions"),
    "blanket": indep.explain_blanket(asia, "lung"),
    "adjustment": indep.explain_adjustment(study, "Smoking", "Death"),
}
IN_STEPS = {
    "junctions": junction_card(),
    "trail": indep.check(student, "D _|_ S | L"),
    "ball": indep.bayes_ball(student, "D", given="L"),
    "moral": indep.explain_moralization(student),
}

for name, thing in STILL.items():
    indep.draw(thing, width="slide").save(f"{name}.tikz")
for name, thing in IN_STEPS.items():
    indep.draw(thing, width="slide").save(f"{name}.tikz", frames="overlays")
indep.draw(autoencoder, width="6cm", height="6cm").save("autoencoder.tikz")
indep.draw(asia, direction="down").save("asia.tikz")  # at its natural size
