"""An adjustment set that holds a mediator and leaves a biasing trail open."""

import indep

study = """
    coffee -> blood_pressure -> heart_disease; age -> {coffee heart_disease}
    stress [latent]; stress -> {coffee smoking}; smoking -> heart_disease
    income -> {coffee exercise}; exercise -> heart_disease
    price -> coffee; cholesterol -> heart_disease; coffee -> clinic_visits <- smoking
"""
given = ["age", "smoking", "blood_pressure"]
verdict = indep.explain_adjustment(study, "coffee", "heart_disease", given=given)
indep.draw(verdict).save("adjustment.svg")
